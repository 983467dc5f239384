package golearnelm_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"sync"
	"testing"

	"github.com/sjwhitworth/golearn/base"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/golearnelm/elm/golearnelm"
	"github.com/golearnelm/elm/sparsemodel"
)

// TestConformance is the suite that every estimator passes.
func TestConformance(t *testing.T) {
	for _, c := range []struct {
		name   string
		accept func(kind) bool
		test   func(*testing.T, kind)
	}{
		{"learns", nil, testLearns},
		{"not fitted", nil, testNotFitted},
		{"refit", nil, testRefit},
		{"failure keeps the model", nil, testFailureKeepsModel},
		{"cancel", nil, testCancel},
		{"any number of cores", nil, testCores},
		{"concurrent Predict", nil, testConcurrentPredict},
		{"save and load", nil, testSaveAndLoad},
		{"probabilities", kind.classifies, testProbabilities},

		{"column and category order", nil, testOrder},
		{"unlabelled rows", nil, testUnlabelled},
		{"zero rows", nil, testZeroRows},
		{"no rows by any way in", kind.isPlain, testNoRowsByAnyWayIn},
		{"few rows", nil, testFewRows},
		{"one class or value", nil, testConstantTarget},
		{"constant columns", nil, testConstantColumns},
		{"missing values", nil, testMissing},
		{"infinity", nil, testInfinity},
		{"numeric classes", kind.classifies, testNumericClasses},
		{"every neuron pruned", kind.prunes, testAllPruned},

		{"zero weights", nil, testZeroWeights},
		{"integer weights", kind.ignoresRowOrder, testIntegerWeights},
		{"bad weights", nil, testBadWeights},
		{"class weights", kind.classifies, testClassWeights},

		{"cross-validation", nil, testCrossValidate},
		{"views", kind.isPlain, testViews},
		{"filters", kind.isPlain, testFilters},
		{"golearn cross-validation", kind.isPlainClassifier, testGolearnCrossValidation},
		{"bagging", kind.isPlainClassifier, testBagging},
		{"one versus all", kind.isPlain, testOneVersusAll},
	} {
		t.Run(c.name, func(t *testing.T) { forEach(t, c.accept, c.test) })
	}
}

func testLearns(t *testing.T, k kind) {
	e := fit(t, k.new(), k.sample(300, 1).grid())
	wantAtLeast(t, "the quality on new rows", quality(t, e, k.sample(300, 2).grid()), 0.8)
	r, m := e.Report(), e.Model()
	if rows, _ := m.OutputWeights().Dims(); r.Rows != 300 || r.Neurons != m.Neurons() || rows != r.Neurons || r.Neurons > r.HiddenNeurons || !(r.Objective > 0) {
		t.Errorf("the report %+v does not describe %v", r, e)
	}
}

func testNotFitted(t *testing.T, k kind) {
	e, g := k.new(), k.sample(5, 1).grid()
	p, err := e.Predict(g)
	if p == nil || e.Model() != nil {
		t.Error("want an empty grid, and no model")
	}
	_, errScores := e.Scores(g)
	_, errStatistics := e.Statistics()
	for _, err := range []error{err, errScores, errStatistics, e.Save(filepath.Join(t.TempDir(), "m"))} {
		if !errors.Is(err, golearnelm.ErrNotFitted) {
			t.Errorf("got %v, want ErrNotFitted", err)
		}
	}
	zero := reflect.New(reflect.TypeOf(e).Elem()).Interface().(estimator)
	wantError(t, zero.Fit(g), "constructor")
	wantError(t, e.Fit(nil), "nil")
	wantError(t, e.Fit((*base.DenseInstances)(nil)), "nil")
}

// settings returns the exported fields of an estimator as text.
func settings(e estimator) (text string) {
	for field, value := range reflect.ValueOf(e).Elem().Fields() {
		if field.IsExported() {
			text += fmt.Sprintln(value)
		}
	}
	return text
}

func testRefit(t *testing.T, k kind) {
	g := k.sample(60, 2).grid()
	before := g.String()
	e := fit(t, fit(t, k.new(), k.sample(40, 1).without("colour").grid()), g)
	wantSameModel(t, e, fit(t, k.new(), g))
	predict(t, e, g)
	if settings(e) != settings(k.new()) || g.String() != before {
		t.Error("the settings or the grid changed")
	}
}

func testFailureKeepsModel(t *testing.T, k kind) {
	f := k.sample(40, 1)
	e := fit(t, k.new(fixed), f.grid())
	model, path := e.Model(), filepath.Join(t.TempDir(), "model")
	f.column("a").numbers[39] = math.Inf(1)
	check(t, os.WriteFile(path, file(t, e)[:100], 0o600))
	wantError(t, e.Fit(f.grid()), "row 40")
	wantError(t, e.Load(path), "truncated")
	if e.Model() != model || e.Report().Rows != 40 {
		t.Error("the earlier model is gone")
	}
}

// testCancel cancels at reports of progress throughout a fit, which must then stop
// within a few more.
func testCancel(t *testing.T, k kind) {
	g, total := k.sample(100, 1).grid(), 0
	fit(t, k.new(), g, golearnelm.WithProgress(func(p golearnelm.Progress) {
		if total++; p.Stage == "" || p.Total > 0 && p.Done > p.Total {
			t.Errorf("got the progress %+v", p)
		}
	}))
	for _, at := range []int{1, 2, total / 3, 2 * total / 3} {
		ctx, cancel := context.WithCancel(t.Context())
		e, reports := k.new(), 0
		err := e.FitContext(ctx, golearnelm.FromGrid(g), golearnelm.WithProgress(func(golearnelm.Progress) {
			if reports++; reports == at {
				cancel()
			}
		}))
		cancel()
		if !errors.Is(err, context.Canceled) || e.Model() != nil || reports > at+runtime.GOMAXPROCS(0)+1 {
			t.Errorf("cancelled at report %d of %d: got %v after %d", at, total, err, reports)
		}
	}
}

func testCores(t *testing.T, k kind) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	g := k.sample(500, 1).grid()
	on := func(cores int) (estimator, *mat.Dense) {
		runtime.GOMAXPROCS(cores)
		e := fit(t, k.new(fields{"Neurons?": 100, "Gamma?": 0.1}), g)
		return e, scores(t, e, g)
	}
	one, want := on(1)
	four, got := on(4)
	wantSameModel(t, four, one)
	wantScores(t, got, want, 0)
}

func testConcurrentPredict(t *testing.T, k kind) {
	e, g := fit(t, k.new(fixed), k.sample(60, 1).grid()), k.sample(500, 2).grid()
	want := labels(predict(t, e, g))
	var callers sync.WaitGroup
	for range 4 {
		callers.Go(func() {
			if p, err := e.Predict(g); err != nil || !slices.Equal(labels(p), want) {
				t.Errorf("the predictions differ, with the error %v", err)
			}
		})
	}
	callers.Wait()
}

func testSaveAndLoad(t *testing.T, k kind) {
	e, path := fit(t, k.new(), k.sample(60, 1).grid()), filepath.Join(t.TempDir(), "model.elm")
	check(t, e.Save(path))
	loaded, g := k.bare(), k.sample(50, 2).grid()
	check(t, loaded.Load(path))
	wantSameModel(t, loaded, e)
	wantScores(t, scores(t, loaded, g), scores(t, e, g), 0)

	served, err := sparsemodel.Load(path)
	check(t, err)
	f, row, got := k.sample(50, 2), []float64{}, make([]float64, served.Outputs())
	for j, feature := range served.Features() {
		if c := f.column(feature.Name); c.texts != nil {
			row = append(row, served.Category(j, c.texts[7]))
		} else {
			row = append(row, c.numbers[7])
		}
	}
	if check(t, served.Scores(got, row)); !slices.Equal(got, scores(t, e, g).RawRowView(7)) {
		t.Error("the served model scores a row differently")
	}

	var other estimator = golearnelm.NewELM()
	if k.classifies() {
		other = golearnelm.NewELMRegressor()
	}
	wantError(t, other.Load(path), "cannot load")
}

func testProbabilities(t *testing.T, k kind) {
	e, f := fit(t, k.new(), k.sample(400, 1).grid()).(classifier), k.sample(2000, 2)
	p, err := e.Probabilities(f.grid())
	check(t, err)
	classes := e.Model().Classes()
	var confidence float64
	for i, label := range labels(predict(t, e, f.grid())) {
		row := p.RawRowView(i)
		if classes[floats.MaxIdx(row)] != label || math.Abs(floats.Sum(row)-1) > 1e-12 || floats.Min(row) < 0 {
			t.Fatalf("row %d has the probabilities %v, and the class %s of %v", i, row, label, classes)
		}
		confidence += floats.Max(row) / float64(f.rows())
	}
	wantClose(t, "the mean confidence", confidence, quality(t, e, f.grid()), 0.08)
}
