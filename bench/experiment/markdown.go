package experiment

import (
	"fmt"
	"io"
	"math"
	"strings"
)

// Heading starts a section of a report, with a paragraph that explains it.
func Heading(w io.Writer, title, text string) {
	fmt.Fprintf(w, "\n## %s\n\n%s\n", title, text)
}

// A Table writes a Markdown table a row at a time, so that a long run shows its
// results as they come.
type Table struct {
	w io.Writer
}

// NewTable writes a table's header. The columns' names are separated by " | ".
// All columns but the first are aligned to the right.
func NewTable(w io.Writer, header string) Table {
	fmt.Fprintf(w, "\n| %s |\n|---|%s\n", header, strings.Repeat("--:|", strings.Count(header, "|")))
	return Table{w}
}

// Row writes a row. Its format separates the cells by " | ".
func (t Table) Row(format string, args ...any) {
	fmt.Fprintf(t.w, "| %s |\n", fmt.Sprintf(format, args...))
}

// Digits formats a number without an exponent, to at least three significant
// digits.
func Digits(v float64) string {
	if v == 0 || math.IsNaN(v) || math.IsInf(v, 0) {
		return fmt.Sprint(v)
	}
	return fmt.Sprintf("%.*f", max(0, 2-int(math.Floor(math.Log10(math.Abs(v))))), v)
}
