package arff

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"strconv"
	"unicode/utf8"

	"github.com/golearnelm/elm/dataset/internal/layout"
	"github.com/golearnelm/elm/dataset/internal/source"
	"github.com/golearnelm/elm/internal/data/cell"
)

// A lexer cuts one line of an ARFF file into tokens.
type lexer struct {
	rest     []byte
	unquoted []byte // holds the tokens that had quotes
	err      error  // the first failure, after which the line counts as ended
}

func (l *lexer) reset(line []byte) { *l = lexer{rest: cell.Trim(line), unquoted: l.unquoted[:0]} }

func (l *lexer) fail(format string, args ...any) {
	l.rest, l.err = nil, cmp.Or(l.err, fmt.Errorf(format, args...))
}

// atEnd reports whether only blanks and a comment are left.
func (l *lexer) atEnd() bool {
	for len(l.rest) > 0 && source.IsBlank(l.rest[0]) {
		l.rest = l.rest[1:]
	}
	return len(l.rest) == 0 || l.rest[0] == '%'
}

// atBrace reports whether a brace or the end comes next.
func (l *lexer) atBrace() bool { return l.atEnd() || l.rest[0] == '{' || l.rest[0] == '}' }

// accept consumes the next character if it is b.
func (l *lexer) accept(b byte) bool {
	if l.atEnd() || l.rest[0] != b {
		return false
	}
	l.rest = l.rest[1:]
	return true
}

// token reads a word, which may be empty, or a quoted string.
func (l *lexer) token() []byte {
	if l.atEnd() {
		return nil
	}
	if mark := l.rest[0]; mark == '\'' || mark == '"' {
		return l.quoted(mark)
	}
	end := 0
	for end < len(l.rest) && !endsWord(l.rest[end]) {
		end++
	}
	word := l.rest[:end]
	l.rest = l.rest[end:]
	return word
}

func endsWord(b byte) bool { return source.IsBlank(b) || b == ',' || b == '{' || b == '}' || b == '%' }

func (l *lexer) quoted(mark byte) []byte {
	start := len(l.unquoted)
	for i := 1; i < len(l.rest); i++ {
		switch b := l.rest[i]; {
		case b == mark:
			l.rest = l.rest[i+1:]
			if string(l.unquoted[start:]) == cell.Unknown {
				return []byte(cell.QuestionMark)
			}
			return l.unquoted[start:]
		case b == '\\' && i+1 < len(l.rest):
			r, size := unescape(l.rest[i+1:])
			l.unquoted = utf8.AppendRune(l.unquoted, r)
			i += size
		default:
			l.unquoted = append(l.unquoted, b)
		}
	}
	l.fail("the quote in %s is never closed", cell.Quote(l.rest))
	return nil
}

// unescape reads what follows a backslash, as Java's StreamTokenizer does for Weka.
func unescape(text []byte) (r rune, size int) {
	if i := bytes.IndexByte([]byte("abfnrtv"), text[0]); i >= 0 {
		return rune("\a\b\f\n\r\t\v"[i]), 1
	}
	for digits := min(3, len(text)); digits > 0; digits-- {
		if code, err := strconv.ParseUint(string(text[:digits]), 8, 8); err == nil {
			return rune(code), digits
		}
	}
	if text[0] == 'u' && len(text) >= 5 {
		if code, err := strconv.ParseUint(string(text[1:5]), 16, 16); err == nil {
			return rune(code), 5
		}
	}
	return utf8.DecodeRune(text)
}

// expect fails unless what is wanted has been found.
func (l *lexer) expect(found bool, want string) {
	switch {
	case found:
	case l.atEnd():
		l.fail("the line ends where %s should be; the file may be truncated", want)
	default:
		l.fail("found %s where %s should be", cell.Quote(l.rest), want)
	}
}

// A parser reads dense and sparse rows. A row's weight is the cell of one column
// more.
type parser struct {
	lexer
	lines   *source.Lines
	width   int
	weights bool // there is such a column
}

func (p *parser) Next(r *layout.Row) error {
	for p.reset(nil); p.atEnd() || source.IsFence(p.rest); {
		line, err := p.lines.Next()
		if err != nil {
			return err
		}
		p.reset(line)
	}
	r.Reset(p.lines.Number, p.accept('{'))
	if r.Sparse {
		p.readSparse(r)
	} else {
		p.readDense(r)
	}
	if p.err == nil && !r.Sparse && len(r.Cells) != p.width {
		return layout.WrongWidth(r, p.width, p.lines.Unterminated)
	}
	if p.accept('{') {
		p.readWeight(r)
	}
	p.expect(p.atEnd(), "the end of the row")
	if p.err != nil {
		return fmt.Errorf("line %d: %w", r.Line, p.err)
	}
	return nil
}

// readDense reads values separated by commas or blanks.
func (p *parser) readDense(r *layout.Row) {
	for !p.atBrace() && len(r.Cells) <= layout.MaxColumns {
		r.Cells = append(r.Cells, p.token())
		p.accept(',')
	}
}

// readSparse reads pairs of index and value.
func (p *parser) readSparse(r *layout.Row) {
	for !p.atBrace() {
		word := p.token()
		index, err := strconv.Atoi(string(word))
		if err != nil || index < 0 || index >= p.width {
			p.fail("%s is not an attribute index from 0 to %d", cell.Quote(word), p.width-1)
		}
		p.expect(!p.atEnd() && !endsWord(p.rest[0]), "a value")
		r.Add(index, p.token())
		p.accept(',')
	}
	p.expect(p.accept('}'), `"}"`)
	if index, ok := r.RepeatedColumn(); ok {
		p.fail("index %d comes twice", index)
	}
	p.accept(',')
}

func (p *parser) readWeight(r *layout.Row) {
	if !p.weights {
		p.fail("the row has a weight, but %q is an attribute", layout.WeightColumn)
	}
	text := p.token()
	if weight, ok := cell.ParsePlain(text, '.'); !ok || weight < 0 || math.IsInf(weight, 0) {
		p.fail("the weight %s is not a number of 0 or more", cell.Quote(text))
	}
	p.expect(p.accept('}'), `"}"`)
	r.Add(p.width, text)
}
