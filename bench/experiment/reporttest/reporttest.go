// Package reporttest runs commands in tests, and reads the numbers that they print.
package reporttest

import (
	"io"
	"strconv"
	"strings"
	"testing"
)

// A Command is the body of a program.
type Command func(args []string, w io.Writer) error

// A Report is a command's output, or a part of it.
type Report struct {
	t    *testing.T
	Text string
}

// Run runs a command that must succeed.
func Run(t *testing.T, run Command, args ...string) Report {
	t.Helper()
	var out strings.Builder
	if err := run(args, &out); err != nil {
		t.Fatalf("%q: %v\n%s", args, err, &out)
	}
	return Report{t, out.String()}
}

// Output runs a function that must succeed, and returns what it writes.
func Output(t *testing.T, run func(io.Writer) error) Report {
	t.Helper()
	return Run(t, func(_ []string, w io.Writer) error { return run(w) })
}

// Fails runs a command that must fail with the given words in its error.
func Fails(t *testing.T, run Command, words string, args ...string) {
	t.Helper()
	if err := run(args, io.Discard); err == nil || !strings.Contains(err.Error(), words) {
		t.Errorf("%q: got error %v, want one with %q", args, err, words)
	}
}

// Section returns the first section whose title starts as given.
func (r Report) Section(title string) Report {
	r.t.Helper()
	_, rest, found := strings.Cut(r.Text, "\n## "+title)
	if !found {
		r.t.Fatalf("no section %q in\n%s", title, r.Text)
	}
	r.Text, _, _ = strings.Cut(rest, "\n## ")
	return r
}

// Row returns the numbers in the first row that starts with the given cells,
// which are separated by " | ". It reads each word of the later cells that is one.
func (r Report) Row(start string) []float64 {
	r.t.Helper()
	return r.Line("| " + start + " |")
}

// Line returns the numbers in the rest of the first line that starts as given.
func (r Report) Line(start string) []float64 {
	r.t.Helper()
	_, rest, found := strings.Cut("\n"+r.Text, "\n"+start)
	if !found {
		r.t.Fatalf("no line starts with %q in\n%s", start, r.Text)
	}
	line, _, _ := strings.Cut(rest, "\n")
	var numbers []float64
	for word := range strings.FieldsSeq(line) {
		if v, err := strconv.ParseFloat(strings.Trim(word, "*%()"), 64); err == nil {
			numbers = append(numbers, v)
		}
	}
	return numbers
}

// Between checks that a number of a [Report.Row], counted from 0, is from lo to hi.
func (r Report) Between(start string, index int, lo, hi float64) {
	r.t.Helper()
	if row := r.Row(start); index >= len(row) || !(lo <= row[index] && row[index] <= hi) {
		r.t.Errorf("number %d of row %q is not from %g to %g in\n%s", index, start, lo, hi, r.Text)
	}
}

// Contains checks that the report has the given text.
func (r Report) Contains(text string) {
	r.t.Helper()
	if !strings.Contains(r.Text, text) {
		r.t.Errorf("no %q in\n%s", text, r.Text)
	}
}
