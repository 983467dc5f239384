package dataset_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/sjwhitworth/golearn/base"

	"github.com/golearnelm/elm/dataset"
)

// sparseARFF has flags whose omitted value is not their least, a date, and weights.
var sparseARFF = "@relation r\n@attribute class {b,a}\n@attribute flag {yes,no}\n@attribute day date\n" +
	repeat(120, func(i int) string { return fmt.Sprintf("@attribute x%d numeric", i) }) +
	"@attribute y numeric\n@data\n{0 a, 5 2.5, 123 1.125}\n{1 no, 2 2024-02-29, 70 ?, 123 2}, {3}\n{9 0, 8 1, 123 ?}\n{}\n"

func TestCompactGridsHaveTheCellsOfDenseOnes(t *testing.T) {
	libsvm := "1 3:0.5 150:2\n-1 7:NaN 2:1\n1\n"
	model := dataset.Schema{
		Features: []dataset.Field{{Name: "flag", Categorical: true, Categories: []string{"no", "yes"}}},
		Targets:  []dataset.Field{{Name: "y"}},
	}
	for i := range 120 {
		model.Features = append(model.Features, dataset.Field{Name: fmt.Sprint("x", i)})
	}
	for name, f := range map[string]*dataset.File{
		"LIBSVM": open(t, libsvm), "ARFF": open(t, sparseARFF),
		"ARFF with options": open(t, sparseARFF, dataset.Target("class"), dataset.Ignore("x2"), dataset.AsCategorical("x5")),
		"ARFF for a model":  open(t, sparseARFF, dataset.ForModel(model)),
	} {
		whole, err := f.Grid(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		compact, err := f.Compact(t.Context())
		if _, isDense := compact.(*base.DenseInstances); err != nil || isDense || !f.Summary().Sparse {
			t.Fatalf("%s: the grid is a %T, with the error %v", name, compact, err)
		}
		if got, want := show(compact), show(whole); got != want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, want)
		}
		if got, want := base.GetClass(compact, 0), base.GetClass(whole, 0); got != want {
			t.Errorf("%s: the first class is %s, want %s", name, got, want)
		}
		if got, want := show(base.NewDenseCopy(compact)), show(base.NewDenseCopy(whole)); len(got) != len(want) {
			t.Errorf("%s: golearn's copy is %s, want %s", name, got, want)
		}
	}
}

func TestOnlyWideAndEmptyFilesAreSparse(t *testing.T) {
	full := "1" + strings.ReplaceAll(repeat(120, func(i int) string { return fmt.Sprintf(" %d:1", i+1) }), "\n", "") + "\n"
	for _, text := range []string{"1 90:1\n2 1:1\n", full + "2 1:1\n", strings.Repeat(strings.Repeat("0,", 200)+"1\n", 3)} {
		f := open(t, text)
		g, err := f.Compact(t.Context())
		if _, isDense := g.(*base.DenseInstances); err != nil || !isDense || f.Summary().Sparse {
			t.Errorf("%.20q gives a %T, with the error %v", text, g, err)
		}
	}
}

func TestSparseBatchesHaveEveryRow(t *testing.T) {
	const rows = 9000
	f, next := open(t, repeat(rows, func(i int) string { return fmt.Sprintf("%d.5 %d:1", i, 1+i%500) })), 0
	for g, err := range f.CompactBatches(t.Context()) {
		if err != nil {
			t.Fatal(err)
		}
		_, n := g.Size()
		if got := base.GetClass(g, n-1); n > 8192 || got != fmt.Sprintf("%d.5", next+n-1) {
			t.Errorf("a batch of %d rows after %d ends with %s", n, next, got)
		}
		next += n
	}
	if next != rows {
		t.Errorf("the batches have %d rows, want %d", next, rows)
	}
}

func TestWrittenZerosAreAsUnwrittenOnes(t *testing.T) {
	header := "@relation r\n" + repeat(120, func(i int) string { return fmt.Sprintf("@attribute x%d numeric", i) }) + "@attribute y {a,b}\n@data\n"
	var libsvm, arff string
	for j := 1; j < 120; j++ {
		zero := []string{"0", "0.0", "-0", "0e0"}[j%4]
		libsvm, arff = libsvm+fmt.Sprintf(" %d:%s", j, zero), arff+zero+","
	}
	for written, unwritten := range map[string]string{
		"1" + libsvm + " 120:2\n0" + libsvm + " 120:0\n": "1 120:2\n0\n",
		header + arff + "2,b\n" + arff + "0,a\n":         header + "{119 2, 120 b}\n{}\n",
	} {
		a, b := open(t, written), open(t, unwritten)
		if !a.Summary().Sparse || !b.Summary().Sparse || a.Memory() > b.Memory() {
			t.Errorf("with its zeros written, a file is sparse: %t, in %d bytes; without, in %d", a.Summary().Sparse, a.Memory(), b.Memory())
		}
	}
}
