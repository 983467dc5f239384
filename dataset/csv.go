package dataset

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math/bits"
	"slices"
	"unicode/utf8"
)

// A splitter cuts separated text into rows of cells without padding, and
// passes over blank rows. Unlike encoding/csv it takes runs of spaces as a
// separator, padding around quotes and lone CRs, and does not allocate.
type splitter struct {
	lines     *lineReader
	separator byte // a space stands for a run of blanks
	width     int  // of the table, or else of the last row

	text []byte // the cells of a row with quotes, end to end
	ends []int  // where each of them ends in text
}

func (s *splitter) next(r *record) error {
	for {
		line, err := s.lines.next()
		if err != nil {
			return err
		}
		r.reset(s.lines.number, false)
		if isFence(line) {
			continue
		}
		quoted := bytes.IndexByte(line, '"') >= 0
		if quoted || s.separator == ' ' {
			err = s.splitQuoted(line, r)
		} else {
			s.splitPlain(line, r)
		}
		if err != nil {
			return err
		}
		if len(r.cells) > maxColumns {
			return fmt.Errorf("line %d has more than the limit of %d columns", r.line, maxColumns)
		}
		// A lone "" is how a file of one column writes a missing cell.
		if usedWidth(r.cells) > 0 || quoted && len(r.cells) == 1 {
			return nil
		}
		if len(r.cells) > 1 {
			s.lines.emptyRows++
		}
	}
}

// splitPlain splits a line without double quotes. Most of a file's time is
// spent here, so it looks for separators in eight bytes at once.
func (s *splitter) splitPlain(line []byte, r *record) {
	const ones, low7 = 0x0101010101010101, 0x7f7f7f7f7f7f7f7f
	cells, separators, start, i := r.cells, ones*uint64(s.separator), 0, 0
	for ; i+8 <= len(line) && len(cells) <= maxColumns; i += 8 {
		// A separator gives a zero byte in x, and so a high bit in found.
		x := binary.LittleEndian.Uint64(line[i:]) ^ separators
		for found := ^(x&low7 + low7 | x | low7); found != 0; found &= found - 1 {
			end := i + bits.TrailingZeros64(found)/8
			cells, start = append(cells, line[start:end]), end+1
		}
	}
	for ; i < len(line) && len(cells) <= maxColumns; i++ {
		if line[i] == s.separator {
			cells, start = append(cells, line[start:i]), i+1
		}
	}
	cells = append(cells, line[start:])
	for i, cell := range cells {
		if !isClean(cell) {
			cells[i] = cleanCell(cell)
		}
	}
	r.cells = cells
}

// isClean is a quick test for a cell that cleanCell would not change.
func isClean(cell []byte) bool {
	return len(cell) == 0 || '\'' < cell[0] && cell[0] < utf8.RuneSelf && isGraphicASCII(cell[len(cell)-1])
}

// cleanCell removes padding, and the single quotes that Weka writes.
func cleanCell(cell []byte) []byte {
	cell = trim(cell)
	if n := len(cell); n > 2 && cell[0] == '\'' && cell[n-1] == '\'' {
		return trim(cell[1 : n-1])
	}
	return cell
}

func (s *splitter) splitQuoted(line []byte, r *record) error {
	s.text, s.ends = s.text[:0], s.ends[:0]
	// Many programs write tab-separated text without quoting it.
	maybeRaw := s.separator == '\t' && bytes.Count(line, []byte("\t"))+1 == s.width
	for len(s.ends) <= maxColumns {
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
		r.cells = append(r.cells, cleanCell(s.text[start:end]))
		start = end
	}
	return nil
}

// startsWithLiteralQuote reports whether the quote at the start of a line, in
// which every tab is a separator, fails to enclose its cell.
func startsWithLiteralQuote(line []byte) bool {
	cell, _, more := bytes.Cut(line[1:], []byte("\t"))
	inside, closed := bytes.CutSuffix(trim(cell), []byte(`"`))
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
	for len(text) > 0 && (isBlank(text[0]) || text[0] == 0) && (text[0] != s.separator || s.separator == ' ') {
		text = text[1:]
	}
	return text
}

// readQuoted appends a cell to s.text, from after its opening quote and over as
// many lines as it takes. It returns the rest of the line from the separator on.
func (s *splitter) readQuoted(line []byte) ([]byte, error) {
	opened := s.lines.number
	fail := func(complaint string) error {
		return fmt.Errorf("line %d, column %d: the quote that opens here %s", opened, len(s.ends)+1, complaint)
	}
	backslashes := false // This cell writes a quote as \", as R does.
	for {
		inside, rest, found := bytes.Cut(line, []byte(`"`))
		s.text = append(s.text, inside...)
		if !found {
			var err error
			if line, err = s.lines.next(); errors.Is(err, io.EOF) {
				return nil, fail("is never closed; the file may be truncated")
			} else if err != nil {
				return nil, err
			}
			if s.text = append(s.text, '\n'); len(s.text) > maxLineBytes {
				return nil, fail(fmt.Sprintf("is not closed within the limit of %d MiB", maxLineBytes>>20))
			}
			continue
		}
		after := rest
		if s.separator != ' ' {
			after = s.skipPadding(rest)
		}
		closes := len(after) == 0 || s.separates(after[0])
		doubled := len(rest) > 0 && rest[0] == '"'
		switch {
		case bytes.HasSuffix(inside, []byte(`\`)) && (backslashes || !closes && !doubled):
			s.text[len(s.text)-1], line, backslashes = '"', rest, true
		case doubled:
			s.text, line = append(s.text, '"'), rest[1:]
		case closes:
			return after, nil
		default:
			return nil, fail(fmt.Sprintf("closes before %s, which is not a separator; write a quote inside a cell twice, or set the separator option", quote(rest)))
		}
	}
}

// usedWidth returns the number of cells up to the last one that is not blank.
func usedWidth(cells [][]byte) int {
	n := len(cells)
	for n > 0 && len(cells[n-1]) == 0 {
		n--
	}
	return n
}

// fits reports whether a row has width cells, apart from blank ones after them.
func fits(cells [][]byte, width int) bool {
	return len(cells) >= width && usedWidth(cells) <= width
}

func sameCells(a, b [][]byte) bool {
	return slices.EqualFunc(a[:usedWidth(a)], b[:usedWidth(b)], bytes.Equal)
}

func isComment(cells [][]byte) bool { return bytes.HasPrefix(cells[0], []byte("#")) }

// A csvParser reads the rows of a table of known width.
type csvParser struct {
	splitter
	header [][]byte // if it cannot be a row of data; joined files repeat it
}

func (p *csvParser) next(r *record) error {
	for {
		if err := p.splitter.next(r); err != nil {
			return err
		}
		switch {
		case p.header != nil && sameCells(r.cells, p.header):
			p.lines.headers++
		case fits(r.cells, p.width):
			r.cells = r.cells[:p.width]
			return nil
		case !isRemark(r.cells):
			return wrongWidth(r, p.width, p.lines.unterminated)
		}
	}
}

// A gapParser also gives the rows of nothing but separators that come before
// another row, so that predictions stay in line with their rows.
type gapParser struct {
	csvParser
	ahead   record
	waiting bool // ahead has not been given yet
}

func (p *gapParser) next(r *record) error {
	if !p.waiting {
		if err := p.csvParser.next(&p.ahead); err != nil {
			return err
		}
	}
	r.reset(p.ahead.line-p.lines.emptyRows, false)
	if p.waiting = p.lines.emptyRows > 0; p.waiting {
		p.lines.emptyRows--
		r.cells = append(r.cells, make([][]byte, p.width)...)
	} else {
		r.cells = append(r.cells, p.ahead.cells...)
	}
	return nil
}

// isRemark is isComment for a row among the data, where "#12" may be an ID.
func isRemark(cells [][]byte) bool {
	return isComment(cells) && (len(cells) == 1 || len(cells[0]) == 1 || isBlank(cells[0][1]))
}

// wrongWidth reports a ragged row. It is cutOff if the file ends inside it.
func wrongWidth(r *record, width int, cutOff bool) error {
	var advice string
	switch {
	case cutOff && len(r.cells) < width:
		advice = "; the file may be truncated"
	case len(r.cells) > width:
		advice = "; a cell that holds the separator needs quotes"
	case usedWidth(r.cells) == 1 && bytes.IndexByte(r.cells[0], ' ') >= 0:
		advice = "; if it is a footnote, remove it or start it with #"
	}
	return fmt.Errorf("line %d has %s, but the table has %s%s", r.line, count(len(r.cells), "cell"), count(width, "column"), advice)
}
