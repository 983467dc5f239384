package csv

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math/bits"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/golearnelm/elm/dataset/internal/layout"
	"github.com/golearnelm/elm/dataset/internal/source"
	"github.com/golearnelm/elm/internal/data/advice"
	"github.com/golearnelm/elm/internal/data/cell"
)

// A splitter cuts separated text into rows of cells without padding, and
// passes over blank rows. Unlike encoding/csv it takes runs of spaces as a
// separator, padding around quotes and lone CRs, and does not allocate.
type splitter struct {
	lines     *source.Lines
	separator byte // a space stands for a run of blanks
	width     int  // of the table, or else of the last row
	emptyRows int  // of nothing but separators, which have been passed over

	text []byte // the cells of a row with quotes, end to end
	ends []int  // where each of them ends in text
}

func (s *splitter) Next(r *layout.Row) error {
	for {
		line, err := s.lines.Next()
		if err != nil {
			return err
		}
		r.Reset(s.lines.Number, false)
		if source.IsFence(line) {
			continue
		}
		quoted := bytes.IndexByte(line, '"') >= 0
		if quoted || s.separator == ' ' {
			err = s.splitQuoted(line, r, false)
		} else {
			s.splitPlain(line, r)
		}
		// An apostrophe is text, unless the row would then be too long.
		if err == nil && layout.UsedWidth(r.Cells) > s.width && s.lines.Number == r.Line && bytes.IndexByte(line, '\'') >= 0 {
			r.Reset(r.Line, false)
			err = s.splitQuoted(line, r, true)
		}
		if err != nil {
			return err
		}
		if len(r.Cells) > layout.MaxColumns {
			return fmt.Errorf("line %d has more than the limit of %d columns", r.Line, layout.MaxColumns)
		}
		// A lone "" is how a file of one column writes a missing cell.
		if layout.UsedWidth(r.Cells) > 0 || quoted && len(r.Cells) == 1 {
			return nil
		}
		if len(r.Cells) > 1 || s.width == 1 {
			s.emptyRows++
		}
	}
}

// splitPlain splits a line without double quotes.
func (s *splitter) splitPlain(line []byte, r *layout.Row) {
	cells, start := r.Cells, 0
	for at := 0; at < len(line) && len(cells) <= layout.MaxColumns; at += 8 {
		for found := matches(line[at:], s.separator); found != 0; found &= found - 1 {
			end := at + bits.TrailingZeros64(found)/8
			cells, start = append(cells, line[start:end]), end+1
		}
	}
	cells = append(cells, line[start:])
	for i, text := range cells {
		if len(text) > 0 && (mayBeCleaned(text[0]) || mayBeCleaned(text[len(text)-1])) {
			cells[i] = cleanCell(text)
		}
	}
	r.Cells = cells
}

// matches compares the first eight bytes of a text with a separator, and sets the top bit of each
// byte of the result where they are equal. Most cells are too short to pay for a call of bytes.IndexByte.
func matches(text []byte, separator byte) uint64 {
	const ones, low = 0x0101010101010101, 0x7f7f7f7f7f7f7f7f
	var word uint64
	if len(text) >= 8 {
		word = binary.LittleEndian.Uint64(text)
	} else {
		for i, b := range text {
			word |= uint64(b) << (8 * i)
		}
	}
	word ^= ones * uint64(separator)
	return ^(word&low + low | word | low)
}

// mayBeCleaned reports whether cleanCell could remove a byte from the end of a cell. It spares most cells that call.
func mayBeCleaned(b byte) bool { return b <= '\'' || b >= utf8.RuneSelf }

// cleanCell removes padding, and the single quotes that Weka writes.
func cleanCell(text []byte) []byte {
	text = cell.Trim(text)
	if n := len(text); n <= 2 || text[0] != '\'' || text[n-1] != '\'' || string(text) == cell.QuestionMark {
		return text
	}
	text = cell.Trim(text[1 : len(text)-1])
	if bytes.IndexByte(text, '\\') >= 0 {
		return []byte(wekaEscapes.Replace(string(text)))
	}
	return text
}

var wekaEscapes = strings.NewReplacer(`\\`, `\`, `\'`, `'`, `\"`, `"`, `\%`, `%`, `\t`, "\t", `\n`, "\n", `\r`, "\r")

// singleQuoted returns the length of the text in single quotes at the start of a
// line, if a separator or the end follows it, or else 0.
func (s *splitter) singleQuoted(line []byte) int {
	for i := 1; i < len(line) && line[0] == '\''; i++ {
		switch line[i] {
		case '\\':
			i++
		case '\'':
			if s.endsCell(line[i+1:]) {
				return i + 1
			}
			return 0
		}
	}
	return 0
}

// endsCell reports whether only padding comes before the next separator or the end.
func (s *splitter) endsCell(rest []byte) bool {
	if s.separator != ' ' {
		rest = s.skipPadding(rest)
	}
	return len(rest) == 0 || s.separates(rest[0])
}

func (s *splitter) splitQuoted(line []byte, r *layout.Row, singleQuotes bool) error {
	s.text, s.ends = s.text[:0], s.ends[:0]
	// Many programs write tab-separated text without quoting it.
	maybeRaw := s.separator == '\t' && bytes.Count(line, []byte("\t"))+1 == s.width
	for len(s.ends) <= layout.MaxColumns {
		line = s.skipPadding(line)
		if s.separator == ' ' && len(line) == 0 {
			break
		}
		if len(line) > 0 && line[0] == '"' && (!maybeRaw || !startsWithLiteralQuote(line)) {
			var err error
			if line, err = s.readQuoted(line[1:]); err != nil {
				return err
			}
		} else {
			end := 0
			if singleQuotes {
				end = s.singleQuoted(line)
			}
			for end < len(line) && !s.separates(line[end]) {
				end++
			}
			s.text, line = append(s.text, line[:end]...), line[end:]
		}
		s.ends = append(s.ends, len(s.text))
		if len(line) == 0 {
			break
		}
		line = line[1:]
	}
	start := 0
	for _, end := range s.ends {
		r.Cells = append(r.Cells, cleanCell(s.text[start:end]))
		start = end
	}
	return nil
}

// startsWithLiteralQuote reports whether the quote at the start of a line, in
// which every tab is a separator, fails to enclose its cell.
func startsWithLiteralQuote(line []byte) bool {
	first, _, more := bytes.Cut(line[1:], []byte("\t"))
	inside, closed := bytes.CutSuffix(cell.Trim(first), []byte(`"`))
	for _, escape := range []string{`""`, `\"`} {
		inside = bytes.ReplaceAll(inside, []byte(escape), nil)
	}
	if closed { // The last quote may be the second of a pair, in a cell that goes on below.
		inside = bytes.TrimSuffix(inside, []byte(`"`))
	}
	return bytes.Contains(inside, []byte(`"`)) || more && !closed
}

func (s *splitter) separates(b byte) bool {
	return b == s.separator || b == '\t' && s.separator == ' '
}

func (s *splitter) skipPadding(text []byte) []byte {
	for len(text) > 0 && (source.IsBlank(text[0]) || text[0] == 0) && (text[0] != s.separator || s.separator == ' ') {
		text = text[1:]
	}
	return text
}

// readQuoted appends a cell to s.text, from after its opening quote and over as
// many lines as it takes. It returns the rest of the line from the separator on.
func (s *splitter) readQuoted(line []byte) ([]byte, error) {
	opened := s.lines.Number
	fail := func(complaint string, args ...any) error {
		return fmt.Errorf("line %d, column %d: the quote that opens here %w", opened, len(s.ends)+1, advice.Errorf(complaint, args...))
	}
	backslashes := false // This cell writes a quote as \", as R does.
	doubling := false    // It writes one as "".
	for {
		inside, rest, found := bytes.Cut(line, []byte(`"`))
		s.text = append(s.text, inside...)
		if !found {
			var err error
			if line, err = s.lines.Next(); errors.Is(err, io.EOF) {
				return nil, fail("is never closed; the file may be truncated")
			} else if err != nil {
				return nil, err
			}
			s.text = append(s.text, '\n')
			if len(s.text) > source.MaxLineBytes {
				return nil, fail("is not closed within the limit of %d MiB", source.MaxLineBytes>>20)
			}
			continue
		}
		closes := s.endsCell(rest)
		doubled := len(rest) > 0 && rest[0] == '"'
		// In "5\"" the second quote closes the cell, if no other is left to do that.
		last := doubled && !doubling && bytes.HasSuffix(inside, []byte(`\`)) && s.endsCell(rest[1:]) &&
			(bytes.Count(rest[1:], []byte(`"`))-bytes.Count(rest[1:], []byte(`\"`)))%2 == 0
		switch {
		case bytes.HasSuffix(inside, []byte(`\`)) && (backslashes || last || !closes && !doubled):
			s.text[len(s.text)-1], line, backslashes = '"', rest, true
		case doubled:
			s.text, line, doubling = append(s.text, '"'), rest[1:], true
		case closes && s.separator == ' ':
			return rest, nil
		case closes:
			return s.skipPadding(rest), nil
		default:
			return nil, fail("closes before %s, which is not a separator; write a quote inside a cell twice, or set %v", cell.Quote(rest), advice.Option("separator"))
		}
	}
}

// fits reports whether a row has width cells, apart from blank ones after them.
func fits(cells [][]byte, width int) bool {
	return len(cells) >= width && layout.UsedWidth(cells) <= width
}

func sameCells(a, b [][]byte) bool {
	return slices.EqualFunc(a[:layout.UsedWidth(a)], b[:layout.UsedWidth(b)], bytes.Equal)
}

func isComment(cells [][]byte) bool { return bytes.HasPrefix(cells[0], []byte("#")) }
