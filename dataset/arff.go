package dataset

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"strconv"
	"unicode/utf8"
)

// An arffLexer cuts one line of an ARFF file into tokens.
type arffLexer struct {
	rest     []byte
	unquoted []byte // holds the tokens that had quotes
}

func (l *arffLexer) reset(line []byte) { l.rest, l.unquoted = trim(line), l.unquoted[:0] }

// atEnd reports whether only blanks and a comment are left.
func (l *arffLexer) atEnd() bool {
	l.rest = skipBlanks(l.rest)
	return len(l.rest) == 0 || l.rest[0] == '%'
}

// accept consumes the next character if it is b.
func (l *arffLexer) accept(b byte) bool {
	if l.atEnd() || l.rest[0] != b {
		return false
	}
	l.rest = l.rest[1:]
	return true
}

// token reads a word, which may be empty, or a quoted string.
func (l *arffLexer) token() ([]byte, error) {
	if l.atEnd() {
		return nil, nil
	}
	if mark := l.rest[0]; mark == '\'' || mark == '"' {
		return l.quoted(mark)
	}
	end := 0
	for end < len(l.rest) && !endsARFFWord(l.rest[end]) {
		end++
	}
	word := l.rest[:end]
	l.rest = l.rest[end:]
	return word, nil
}

func endsARFFWord(b byte) bool { return isBlank(b) || b == ',' || b == '{' || b == '}' || b == '%' }

func (l *arffLexer) quoted(mark byte) ([]byte, error) {
	start := len(l.unquoted)
	for i := 1; i < len(l.rest); i++ {
		switch b := l.rest[i]; {
		case b == mark:
			l.rest = l.rest[i+1:]
			return l.unquoted[start:], nil
		case b == '\\' && i+1 < len(l.rest):
			r, size := unescape(l.rest[i+1:])
			l.unquoted = utf8.AppendRune(l.unquoted, r)
			i += size
		default:
			l.unquoted = append(l.unquoted, b)
		}
	}
	return nil, fmt.Errorf("the quote in %s is never closed", quote(l.rest))
}

// unescape reads what follows a backslash.
func unescape(text []byte) (r rune, size int) {
	if i := bytes.IndexByte([]byte("nrt"), text[0]); i >= 0 {
		return rune("\n\r\t"[i]), 1
	}
	if text[0] == 'u' && len(text) >= 5 {
		if code, err := strconv.ParseUint(string(text[1:5]), 16, 16); err == nil {
			return rune(code), 5
		}
	}
	return utf8.DecodeRune(text)
}

func (l *arffLexer) unexpected(want string) error {
	if l.atEnd() {
		return fmt.Errorf("the line ends where %s should be; the file may be truncated", want)
	}
	return fmt.Errorf("found %s where %s should be", quote(l.rest), want)
}

// An arffParser reads dense and sparse rows. A row's weight is the cell of one
// column more.
type arffParser struct {
	lines   *lineReader
	lexer   arffLexer
	width   int
	weights bool // there is such a column
}

func (p *arffParser) next(r *record) error {
	for {
		line, err := p.lines.next()
		if err != nil {
			return err
		}
		if p.lexer.reset(line); p.lexer.atEnd() || isFence(line) {
			continue
		}
		r.reset(p.lines.number, p.lexer.accept('{'))
		weighted := false
		if r.sparse {
			weighted, err = p.readSparse(r)
		} else {
			weighted, err = p.readDense(r)
		}
		if err == nil && !r.sparse && len(r.cells) != p.width {
			return wrongWidth(r, p.width, p.lines.unterminated)
		}
		if err == nil && weighted {
			err = p.readWeight(r)
		}
		if err == nil && !p.lexer.atEnd() {
			err = p.lexer.unexpected("the end of the row")
		}
		if err != nil {
			return fmt.Errorf("line %d: %w", r.line, err)
		}
		return nil
	}
}

// readDense reads values separated by commas or blanks, up to the brace that
// opens a weight.
func (p *arffParser) readDense(r *record) (weighted bool, err error) {
	for !p.lexer.atEnd() && p.lexer.rest[0] != '}' && len(r.cells) <= maxColumns {
		if p.lexer.accept('{') {
			return true, nil
		}
		cell, err := p.lexer.token()
		if err != nil {
			return false, err
		}
		r.cells = append(r.cells, cell)
		p.lexer.accept(',')
	}
	return false, nil
}

// readSparse reads pairs of index and value, up to the brace that opens a weight.
func (p *arffParser) readSparse(r *record) (weighted bool, err error) {
	for !p.lexer.accept('}') {
		if p.lexer.atEnd() {
			return false, p.lexer.unexpected(`"}"`)
		}
		word, err := p.lexer.token()
		if err != nil {
			return false, err
		}
		index, err := strconv.Atoi(string(word))
		if err != nil || index < 0 || index >= p.width {
			return false, fmt.Errorf("%s is not an attribute index from 0 to %d", quote(word), p.width-1)
		}
		if p.lexer.atEnd() || endsARFFWord(p.lexer.rest[0]) {
			return false, p.lexer.unexpected("a value")
		}
		cell, err := p.lexer.token()
		if err != nil {
			return false, err
		}
		r.add(index, cell)
		p.lexer.accept(',')
	}
	if index, ok := r.repeatedColumn(); ok {
		return false, fmt.Errorf("index %d comes twice", index)
	}
	p.lexer.accept(',')
	return p.lexer.accept('{'), nil
}

func (p *arffParser) readWeight(r *record) error {
	if !p.weights {
		return fmt.Errorf("the row has a weight, but %q is an attribute", WeightColumn)
	}
	cell, err := p.lexer.token()
	if err != nil {
		return err
	}
	if weight, ok := parsePlain(cell, '.'); !ok || weight < 0 || math.IsInf(weight, 0) {
		return errors.New("the weight " + quote(cell) + " is not a number of 0 or more")
	}
	if !p.lexer.accept('}') {
		return p.lexer.unexpected(`"}"`)
	}
	r.add(p.width, cell)
	return nil
}
