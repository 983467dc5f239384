package dataset

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// quote makes text from a file safe and short enough for a message.
func quote[T string | []byte](text T) string {
	const longest = 60
	characters := 0
	for i := range string(text) {
		if characters++; characters > longest {
			return strconv.Quote(string(text[:i])) + "..."
		}
	}
	return strconv.Quote(string(text))
}

// count gives "1 row" or "2 rows".
func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

// A sample is a cell that is kept in case a message needs it. The zero value
// means that there is none.
type sample struct {
	line int
	text string
}

func (s *sample) found() bool { return s.line > 0 }

// keep stores the cell, unless an earlier one is there.
func (s *sample) keep(line int, cell []byte) {
	if !s.found() {
		*s = sample{line, string(cell)}
	}
}

// String names the column for a message.
func (c *column) String() string {
	if c.name == positionName(c.index) {
		return fmt.Sprint("column ", c.index+1)
	}
	return fmt.Sprintf("column %d (%s)", c.index+1, quote(c.name))
}

// cellError reports a cell; complaint continues the sentence that the cell's
// text begins.
func (c *column) cellError(cell sample, complaint string) error {
	return fmt.Errorf("line %d, %v: %s %s", cell.line, c, quote(cell.text), complaint)
}

// inFile puts the file's name before an error.
func inFile(name string, err error) error {
	if name == "" || strings.ContainsFunc(name, isUnprintable) {
		name = strconv.Quote(name)
	}
	return fmt.Errorf("%s: %w", name, err)
}

func isUnprintable(r rune) bool { return r == utf8.RuneError || !strconv.IsPrint(r) }
