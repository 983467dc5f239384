package golearnelm_test

import (
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"github.com/james-bowman/sparse"
	"gonum.org/v1/gonum/mat"

	"github.com/golearnelm/elm/dataset"
	"github.com/golearnelm/elm/golearnelm"
)

// These tests give updates rows that the first fit was no guide to.

func TestSparseRowsWarmUp(t *testing.T) {
	const rows, columns = 64, 100
	random := rand.New(rand.NewPCG(1, 2))
	x, y := mat.NewDense(rows, columns, nil), mat.NewDense(rows, 1, nil)
	for i := range rows {
		word := random.IntN(6)
		x.Set(i, word, 1)
		x.Set(i, 6+random.IntN(columns-6), 1)
		y.Set(i, 0, float64(word%3))
	}
	part := func(lo, hi int) golearnelm.Data {
		var filled sparse.CSR
		filled.Clone(x.Slice(lo, hi, 0, columns))
		return golearnelm.FromMatrix(&filled, y.Slice(lo, hi, 0, 1))
	}
	var e estimator = set(golearnelm.NewELMRegressor(), fields{"Neurons": 12})
	var weights []float64
	for _, end := range []int{1, 3, 4, rows} {
		check(t, e.(golearnelm.Updater).Update(t.Context(), part(len(weights), end), golearnelm.WithForgetting(0.5)))
		e = reloaded(t, e)
		for i := range weights {
			weights[i] /= 2
		}
		for len(weights) < end {
			weights = append(weights, 1)
		}
	}
	whole := set(golearnelm.NewELMRegressor(), fields{"Neurons": 12})
	check(t, whole.FitContext(t.Context(), part(0, rows), golearnelm.WithWeights(weights)))
	got, err := e.Model().BatchScores(x)
	check(t, err)
	want, err := whole.Model().BatchScores(x)
	check(t, err)
	wantScores(t, got, want, 1e-5) // the search runs in single precision
}

// TestSavedSparseWarmUp goes on from a file that every release must read.
func TestSavedSparseWarmUp(t *testing.T) {
	s, err := golearnelm.LoadStatistics(filepath.Join("..", "testdata", "sparse.elmstats"))
	check(t, err)
	e, want := set(golearnelm.NewELM(), fields{"Neurons": 4}), set(golearnelm.NewELM(), fields{"Neurons": 4})
	check(t, e.FitContext(t.Context(), golearnelm.FromStatistics(s)))
	read := func(text string) golearnelm.Data {
		f, err := dataset.OpenReader(t.Context(), strings.NewReader(text))
		check(t, err)
		defer f.Close()
		g, err := f.Compact(t.Context())
		check(t, err)
		return golearnelm.FromGrid(g)
	}
	const saved, later = "0 1:1 40:2\n1 2:1 100:0.5\n0 1:1 7:3\n", "1 2:1 100:1\n0 1:2\n1 2:2 9:1\n"
	check(t, e.Update(t.Context(), read(later)))
	check(t, want.FitContext(t.Context(), read(saved+later)))
	wantClose(t, "the objective", e.Report().Objective, want.Report().Objective, 1e-6)
}

func TestAFirstBatchOfOneClassWarmsUp(t *testing.T) {
	f, small := sample(450, 1, true).sorted(), fields{"Neurons": 12}
	e := fit(t, set(golearnelm.NewELM(), small), f.slice(0, 100).grid())
	if classes := e.Model().Classes(); len(classes) != 1 {
		t.Fatalf("the first batch has the classes %v", classes)
	}
	update(t, e, f.slice(100, 450))
	wantClose(t, "C", e.Report().C, fit(t, set(golearnelm.NewELM(), small), f.grid()).Report().C, 1e-6)
}

func TestAThresholdWaitsForItsRows(t *testing.T) {
	f := rareRows(260, 1)
	for _, threshold := range []float64{0.2, golearnelm.Auto} {
		e := set(golearnelm.NewELM(), fixed, fields{"Neurons": 6, "Positive": "1", "Threshold": threshold})
		update(t, e, f.slice(0, 1))
		wantNote(t, e, "only one class")
		for i := 1; i < 60; i++ {
			update(t, e, f.slice(i, i+1))
		}
		update(t, e, f.slice(60, 260))
		if spec := e.Model().Spec(); spec.Positive != "1" || spec.Threshold == 0 || threshold > 0 && spec.Threshold != threshold {
			t.Errorf("for a threshold of %v, %q is predicted from %v", threshold, spec.Positive, spec.Threshold)
		}
	}
}

func TestIntervalsFollowATargetBelowZero(t *testing.T) {
	before, after := sample(200, 1, false), sample(20, 2, false)
	for i := range after.rows() {
		after.column("y").numbers[i] *= -1
	}
	first := func() estimator {
		return fit(t, set(golearnelm.NewELMRegressor(), fields{"Neurons": 6}), before.grid())
	}
	updated, merged := first(), first()
	update(t, updated, after)
	part, err := merged.Statistics()
	check(t, err)
	part.Reset()
	check(t, part.Add(t.Context(), golearnelm.FromGrid(after.grid())))
	check(t, merged.(golearnelm.Updater).Update(t.Context(), golearnelm.FromStatistics(part)))
	for e, stops := range map[estimator]bool{first(): true, updated: false, merged: false} {
		lower, upper := []float64{0}, []float64{0}
		check(t, e.Model().Intervals(lower, upper, []float64{0}, 0.9))
		if (lower[0] == 0) != stops {
			t.Errorf("the interval about 0 starts at %v", lower[0])
		}
	}
}
