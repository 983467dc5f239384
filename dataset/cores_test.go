package dataset_test

import (
	"fmt"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"github.com/golearnelm/elm/dataset"
)

// awkwardRows fill several blocks of the reader.
const awkwardRows = 14000

// awkwardRow returns a row of two lines, and how show prints it. Every eleventh has no target.
func awkwardRow(i int) (line, shown string) {
	number, value := fmt.Sprintf(" %d.5", i%977), fmt.Sprintf("%d.5", i%977)
	if i%13 == 5 {
		number, value = "NA", "NaN"
	}
	line = fmt.Sprintf("%s,\"a,\r\n\"\"%d\"\"\",k%d,", number, i%7, i%3)
	if i%11 == 3 {
		return line, ""
	}
	return line + fmt.Sprint(i%89, ".25"), fmt.Sprintf("%s,<a, \"%d\">,<k%d>,%d.25", value, i%7, i%3, i%89)
}

// awkwardFile has the given text in place of one row.
func awkwardFile(row int, text string) (file, shown string) {
	lines, rows := []string{"x,note,kind,y"}, []string{"x,note,kind,y*"}
	for i := range awkwardRows {
		line, want := awkwardRow(i)
		if i == row {
			line = text
		}
		lines = append(lines, line)
		if want != "" {
			rows = append(rows, want)
		}
	}
	return strings.Join(lines, "\r\n") + "\r\n", strings.Join(rows, " | ")
}

func onAnyCores(t *testing.T, test func(t *testing.T)) {
	t.Helper()
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, cores := range []int{1, 2, 16} {
		runtime.GOMAXPROCS(cores)
		t.Run(fmt.Sprint(cores), test)
	}
}

func TestRowsAreTheSameOnAnyCores(t *testing.T) {
	file, want := awkwardFile(-1, "")
	for name, opts := range map[string]options{
		"one pass": {dataset.Whole()}, "two passes": nil, "text": {dataset.AsText("note")},
	} {
		summary := open(t, file, opts...).Summary()
		onAnyCores(t, func(t *testing.T) {
			f := open(t, file, opts...)
			if got := f.Summary(); !reflect.DeepEqual(got, summary) || got.Rows != awkwardRows {
				t.Errorf("%s: the summary is %+v, but was %+v", name, got, summary)
			}
			grid, err := f.Grid(t.Context())
			if err != nil {
				t.Fatal(err)
			}
			if got := strings.ReplaceAll(show(grid), "\n", " "); got != want {
				t.Errorf("%s: got %.200s, want %.200s", name, got, want)
			}
		})
	}
}

func TestErrorsAreTheSameOnAnyCores(t *testing.T) {
	// With four columns the first block ends with row 6553, from 0, and each row before it has two lines.
	for _, row := range []int{6553, 6554} {
		for text, complaint := range map[string]string{
			"1.5,a,k1":      " has 3 cells",
			"1.5x,a,k1,1":   `, column 1 ("x"): "1.5x"`,
			`1.5,"a"b,k1,1`: ", column 2: the quote that opens here closes before",
		} {
			file, _ := awkwardFile(row, text)
			want := fmt.Sprint("line ", 2+2*row, complaint)
			onAnyCores(t, func(t *testing.T) {
				if _, err := dataset.Read(strings.NewReader(file)); err == nil || !strings.Contains(err.Error(), want) {
					t.Errorf("got %v, want %q", err, want)
				}
			})
		}
	}
}
