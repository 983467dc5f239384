package dataset_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/golearnelm/elm/dataset"
)

func TestTargets(t *testing.T) {
	const text = "a,b,c\n1,2,3\n4,,6\n"
	checkReadings(t, []reading{
		{name: "last", text: text, want: "a,b,c* | 1,2,3 | 4,NaN,6"},
		{name: "named", text: text, options: options{dataset.Target("b")}, want: "a,b*,c | 1,2,3", notice: "skipped 1 row without a target"},
		{name: "several", text: text, options: options{dataset.Target("A"), dataset.Target("#3")}, want: "a*,b,c* | 1,2,3 | 4,NaN,6"},
		{name: "last not ignored", text: text, options: options{dataset.Ignore("3")}, want: "a,b* | 1,2"},
		{name: "name before number", text: "x,1,y\n5,6,7\n", options: options{dataset.Target("1")}, want: "x,1*,y | 5,6,7"},
		{name: "not the weights", text: "x,y,(weight)\n1,2,3\n", want: "x,y*,(weight) | 1,2,3"},
	})
	ids := "x,y\n" + repeat(2000, func(i int) string { return fmt.Sprint("1,id", i) })
	checkRefusals(t, []refusal{
		{name: "unknown", text: text, options: options{dataset.Target("d")}, want: `target option names "d"...1 to 3..."a", "b", "c"`},
		{name: "zero", text: text, options: options{dataset.Ignore("0")}, want: `ignore option names "0"`},
		{name: "ignored", text: text, options: options{dataset.Target("a"), dataset.Ignore("1")}, want: "both the target and the ignore option"},
		{name: "two types", text: text, options: options{dataset.AsNumeric("a"), dataset.AsCategorical("a")}, want: "both the numeric and the categorical"},
		{name: "all ignored", text: text, options: options{dataset.Ignore("a", "b", "c")}, want: "no column is left"},
		{name: "all missing", text: "x,y\n1,\n2,?\n", want: `no row has a value for the target, "y"`},
		{name: "note in the margin", text: "x,y,\n1,2,\n3,4,check\n5,6,\n", want: "no name and is mostly empty"},
		{name: "IDs", text: ids, want: "looks like IDs...target option"},
		{name: "words to regress", text: "x,y\n1,a\n", options: options{dataset.Task("regress")}, want: `"a" is not a number`},
		{name: "two to classify", text: text, options: options{dataset.Target("a", "c"), dataset.Task("classify")}, want: "needs one target"},
	})
}

func TestTaskInference(t *testing.T) {
	for _, test := range []struct {
		name    string
		rows    int
		target  func(i int) float64
		options options
		classes int
	}{
		{"grades", 100, func(i int) float64 { return float64(3 + i%6) }, nil, 6},
		{"numbered letters", 520, func(i int) float64 { return float64(i % 26) }, nil, 26},
		{"counts with a rare end", 900, func(i int) float64 { return math.Floor(math.Sqrt(float64(i))) }, nil, 0},
		{"a few prices", 10, func(i int) float64 { return float64(100 * i) }, nil, 0},
		{"fractions", 100, func(i int) float64 { return float64(i%4) / 2 }, nil, 0},
		{"more values than are tracked", 3000, func(i int) float64 { return float64(3000 - 2*i) }, nil, 0},
		{"told to classify", 3000, func(i int) float64 { return float64(i) / 2 }, options{dataset.Task("classify")}, 3000},
		{"told to regress", 100, func(i int) float64 { return float64(i % 2) }, options{dataset.Task("regress")}, 0},
		{"two targets", 100, func(i int) float64 { return float64(i % 2) }, options{dataset.Target("x", "y")}, 0},
	} {
		text := "x,y\n" + repeat(test.rows, func(i int) string { return fmt.Sprint("1,", test.target(i)) })
		if got := len(open(t, text, test.options...).Summary().Classes); got != test.classes {
			t.Errorf("%s: got %d classes, want %d", test.name, got, test.classes)
		}
	}
}

func TestNumericClassesAreKeyedByValue(t *testing.T) {
	got := open(t, "x,y\n0,+1\n0,1.0\n0,-1\n0,10\n0,-0\n0,0\n0,1\n0,1\n").Summary().Classes
	want := []dataset.Class{{Label: "-1", Rows: 1}, {Label: "0", Rows: 2}, {Label: "1", Rows: 4}, {Label: "10", Rows: 1}}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestInvalidOptions(t *testing.T) {
	var refusals []refusal
	for name, option := range map[string]dataset.Option{
		"format": dataset.Format("xml"), "encoding": dataset.Encoding("morse"), "separator": dataset.Separator('"'),
		"decimal": dataset.Decimal(';'), "skip": dataset.Skip(-1), "indexes": dataset.Indexes(0),
		"date-format": dataset.DateFormat("%Y-%m"), "task": dataset.Task("cluster"),
	} {
		refusals = append(refusals, refusal{name, cleanCSV, "the " + name + " option must be", options{option}})
	}
	checkRefusals(t, refusals)
}
