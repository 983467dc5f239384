package dataset_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/sjwhitworth/golearn/base"

	"github.com/golearnelm/elm/dataset"
)

type options = []dataset.Option

// show prints a grid as its names and then its rows, with "|" between them. A
// target's name has a star, and a category is in angle brackets.
func show(grid base.FixedDataGrid) string {
	attributes := grid.AllAttributes()
	_, rows := grid.Size()
	lines := make([][]string, rows+1)
	for _, a := range attributes {
		name := a.GetName()
		if slices.Contains(grid.AllClassAttributes(), a) {
			name += "*"
		}
		lines[0] = append(lines[0], name)
		spec, _ := grid.GetAttribute(a)
		for i := range rows {
			var cell string
			if a.GetType() == base.CategoricalType {
				cell = "<" + a.GetStringFromSysVal(grid.Get(spec, i)) + ">"
			} else {
				cell = strconv.FormatFloat(base.UnpackBytesToFloat(grid.Get(spec, i)), 'f', -1, 64)
			}
			lines[i+1] = append(lines[i+1], cell)
		}
	}
	joined := make([]string, len(lines))
	for i, line := range lines {
		joined[i] = strings.Join(line, ",")
	}
	return strings.Join(joined, " | ")
}

func open(t testing.TB, text string, opts ...dataset.Option) *dataset.File {
	t.Helper()
	f, err := dataset.OpenReader(t.Context(), strings.NewReader(text), opts...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { f.Close() })
	return f
}

// A reading is a file and the grid that it must give, as show prints it.
type reading struct {
	name, text, want string
	options          options
	notice           string // part of a notice that must be given
}

func checkReadings(t *testing.T, readings []reading) {
	t.Helper()
	for _, r := range readings {
		t.Run(r.name, func(t *testing.T) {
			f := open(t, r.text, r.options...)
			grid, err := f.Grid(t.Context())
			if err != nil {
				t.Fatal(err)
			}
			if got := show(grid); got != r.want {
				t.Errorf("got  %s\nwant %s", got, r.want)
			}
			checkReadAgrees(t, grid, r.text, r.options...)
			if notices := strings.Join(f.Summary().Notices, "\n"); !strings.Contains(notices, r.notice) {
				t.Errorf("the notices %q lack %q", notices, r.notice)
			}
		})
	}
}

// checkReadAgrees compares Read, which may take one pass, with a File's grid.
func checkReadAgrees(t *testing.T, want base.FixedDataGrid, text string, opts ...dataset.Option) {
	t.Helper()
	got, err := dataset.Read(strings.NewReader(text), opts...)
	if err != nil {
		t.Fatal(err)
	}
	if show(got) != show(want) {
		t.Errorf("Read gives %.300s\nGrid gives %.300s", show(got), show(want))
	}
}

// A refusal is a file and its error, in which "..." stands for any text.
type refusal struct {
	name, text, want string
	options          options
}

func checkRefusals(t *testing.T, refusals []refusal) {
	t.Helper()
	for _, r := range refusals {
		t.Run(r.name, func(t *testing.T) {
			grid, err := dataset.Read(strings.NewReader(r.text), r.options...)
			if err == nil {
				t.Fatalf("got %.200s, want an error", show(grid))
			}
			rest := err.Error()
			for part := range strings.SplitSeq(r.want, "...") {
				var found bool
				if _, rest, found = strings.Cut(rest, part); !found {
					t.Fatalf("got  %v\nwant %s", err, r.want)
				}
			}
		})
	}
}

// repeat joins the lines that row gives for 0 to n-1.
func repeat(n int, row func(i int) string) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintln(&b, row(i))
	}
	return b.String()
}

func gzipped(text string) string {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	w.Write([]byte(text)) //nolint:errcheck // A bytes.Buffer does not fail.
	w.Close()
	return b.String()
}
