package survey_test

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/data/table"
	"github.com/golearnelm/elm/internal/encode"
	"github.com/golearnelm/elm/internal/survey"
	. "github.com/golearnelm/elm/internal/survey/surveytest" //nolint:revive // the tests' own words
	"github.com/golearnelm/elm/parallel"
)

// with returns an input of the listed rows of another, whose first column has a new name and new values.
func with(in survey.Input, rows []int, name string, value func(i int) float64) survey.Input {
	t := in.Table.(table.Memory)
	t.Header, t.Cells = slices.Clone(t.Header), dense.PickRows(t.Cells, rows)
	t.Header[0].Name = name
	for i := range rows {
		dense.Row(t.Cells, i)[0] = value(i)
	}
	in.Table, in.Source = t, table.One(t)
	return in
}

func upTo(n int) []int {
	rows := make([]int, n)
	for i := range rows {
		rows[i] = i
	}
	return rows
}

func byTarget(in survey.Input) []int {
	cells, rows := in.Table.(table.Memory).Cells, upTo(in.Table.Rows())
	slices.SortStableFunc(rows, func(a, b int) int { return cmp.Compare(dense.Row(cells, a)[4], dense.Row(cells, b)[4]) })
	return rows
}

// onRanks runs a test on each of so many ranks, which have every so many rows of the input.
func onRanks(t *testing.T, in survey.Input, ranks int, test func(survey.Input)) {
	t.Helper()
	Must(0, parallel.Run(t.Context(), ranks, func(_ context.Context, group parallel.Reducer) error {
		own := in
		own.Group, own.Weights = group, make([]float64, in.Table.Rows())
		for i := group.Rank(); i < len(own.Weights); i += ranks {
			own.Weights[i] = 1
		}
		test(own)
		return nil
	}))
}

func TestCounters(t *testing.T) {
	const n = 300
	classes, numbers, shuffled := Input(n, true), Input(n, false), rand.New(rand.NewPCG(1, 1)).Perm(n)
	from := func(first, step float64) func(int) float64 {
		return func(i int) float64 { return first + step*float64(i) }
	}
	slip := func(wrong float64) func(int) float64 {
		values := floats.Span(make([]float64, n), 1, n)
		values[4] = wrong
		return func(i int) float64 { return values[i] }
	}
	for what, c := range map[string]struct {
		in   survey.Input
		want bool
	}{
		"an ID":                          {with(classes, upTo(n), "customerID", from(5000, 37)), true},
		"a shuffled row number":          {with(classes, upTo(n), "Row No.", func(i int) float64 { return float64(shuffled[i]) }), true},
		"any name, sorted by class":      {with(classes, byTarget(classes), "ref", from(1, 1)), true},
		"any name, sorted by quantity":   {with(numbers, byTarget(numbers), "ref", from(100, 2)), true},
		"in tens":                        {with(classes, byTarget(classes), "row", from(10, 10)), true},
		"with a blank":                   {with(classes, byTarget(classes), "ref", slip(math.NaN())), true},
		"with a number twice":            {with(classes, byTarget(classes), "ref", slip(8)), true},
		"copied with its rows":           {with(classes, slices.Repeat(upTo(n/2), 2), "id", func(i int) float64 { return float64(i % (n / 2)) }), true},
		"a dose":                         {with(numbers, upTo(n), "dose", from(1, 1)), false},
		"a time that the target follows": {with(numbers, byTarget(numbers), "day_number", from(1, 1)), false},
		"an ID that repeats":             {with(classes, upTo(n), "store id", func(i int) float64 { return float64(2 * (i / 2)) }), false},
		"fractions":                      {with(classes, upTo(n), "index", func(i int) float64 { return float64(i) + 0.5*float64(1-i%2)*float64(min(i, 1)) }), false},
	} {
		for _, ranks := range []int{1, 3} {
			onRanks(t, c.in, ranks, func(in survey.Input) {
				s := Must(survey.New(t.Context(), in, nil, func(int) int { return 200 }))
				x := Must(s.Set(t.Context(), Must(s.Schema(t.Context(), Rules)))).Sample.X
				unused := floats.Norm(dense.Clone(dense.Columns(x, 0, 1)).Data, 2) == 0
				if (len(s.Counters) > 0) != c.want || unused != c.want {
					t.Errorf("%s on %d ranks: the counters are %q, and the input is unused: %t", what, ranks, s.Counters, unused)
				}
			})
		}
	}
}

// copied returns an input whose row i is a copy of the original[i]'th of some rows, under a new ID.
func copied() (in survey.Input, original []int) {
	random := rand.New(rand.NewPCG(2, 2))
	for range 600 {
		original = append(original, random.IntN(200))
	}
	return with(Input(200, true), original, "id", func(i int) float64 { return float64(i + 1) }), original
}

func TestCopiesShareAFoldOnEveryRank(t *testing.T) {
	in, original := copied()
	var folds sync.Map
	onRanks(t, in, 3, func(in survey.Input) {
		set := Must(Set(t, in, 150).WithoutCopies(t.Context()))
		for i, fold := range set.Plan(5, 5).Folds {
			if first, _ := folds.LoadOrStore(original[set.Sample.Index[i]], fold); first != fold {
				t.Errorf("copies are in the folds %v and %d", first, fold)
			}
		}
	})
}

func TestCopiesShareATestFold(t *testing.T) {
	in, original := copied()
	folds, sizes := make(map[int]int), make([]int, 5)
	for i, fold := range Must(in.TestFolds(t.Context(), len(sizes), nil)) {
		if first, seen := folds[original[i]]; seen && first != fold {
			t.Fatalf("copies are in the folds %d and %d", first, fold)
		}
		folds[original[i]] = fold
		sizes[fold]++
	}
	if slices.Min(sizes) < 115 {
		t.Errorf("the folds have %v rows", sizes)
	}
}

func TestAClassOfOneGroupIsOnBothSides(t *testing.T) {
	in := Input(200, true)
	cells := in.Table.(table.Memory).Cells
	in = with(in, upTo(200), "site", func(i int) float64 { return (1 - dense.Row(cells, i)[4]) * float64(i%8) })
	in.Split.Group = "site"
	folds, count, err := in.Divide(4)
	lone := Must(in.SpreadLoneClasses(Must(folds, err), count))
	apart := with(in, upTo(200), "site", func(i int) float64 { return float64(i % 8) })
	if unlucky := Must(apart.SpreadLoneClasses(make([]int, 200), count)); unlucky != nil {
		t.Errorf("the classes %q have several groups", unlucky)
	}
	ones := make([]float64, count)
	for i, fold := range folds {
		ones[fold] += dense.Row(cells, i)[4]
	}
	if !slices.Equal(lone, []string{"1"}) || floats.Max(ones)-floats.Min(ones) > 1 {
		t.Errorf("the lone classes are %q, and the folds have %v rows of the class 1", lone, ones)
	}
}

func TestAPoolIsThatOfOneProcess(t *testing.T) {
	in := Input(200, false)
	cells := in.Table.(table.Memory).Cells
	column := func(j int) []float64 {
		return slices.Sorted(slices.Values(dense.Clone(dense.Columns(cells, j, j+1)).Data))
	}
	onRanks(t, in, 3, func(in survey.Input) {
		s := Must(survey.New(t.Context(), in, nil, func(int) int { return 200 }))
		pool := Must(Must(s.Cells(t.Context(), Must(s.Schema(t.Context(), survey.Rules{Scaling: encode.Unscaled})))).Pool(t.Context()))
		if got := Must(pool.Distributions(make([]int, 4)))[2].Sorted; !slices.Equal(got, column(2)) {
			t.Errorf("the pooled values are %v, want %v", got, column(2))
		}
		got := Must(pool.Means(func(_ int, y float64) float64 { return y }))[0]
		if want := stat.Mean(column(4), nil); math.Abs(got-want) > 1e-12 {
			t.Errorf("the pooled mean is %v, want %v", got, want)
		}
	})
}
