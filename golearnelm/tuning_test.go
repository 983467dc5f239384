package golearnelm_test

import (
	"cmp"
	"slices"
	"testing"

	"github.com/golearnelm/elm/golearnelm"
)

// TestReportRepeatsTheFit sets what Auto chose.
func TestReportRepeatsTheFit(t *testing.T) {
	forEach(t, named("ELM", "GRELM", "GRELM/Gaussian", "KernelELM", "ELMRegressor", "GRRegressor", "KernelRegressor"), func(t *testing.T, k kind) {
		g := k.sample(200, 1).grid()
		r := fit(t, k.new(), g).Report()
		again := fit(t, k.new(fields{"WeightScale?": r.WeightScale, "Gamma?": r.Gamma, "C?": r.C, "Lambda1?": r.Lambda1}), g).Report()
		wantClose(t, "the objective", again.Objective, r.Objective, 2e-4)
		if r.ScoredRows != 200 || again.ScoredRows != 0 {
			t.Errorf("the search scored %d rows, and the fixed fit %d", r.ScoredRows, again.ScoredRows)
		}
	})
}

func TestGivenValuesAreKept(t *testing.T) {
	g := sample(150, 1, true).grid()
	for name, values := range map[string][]float64{"C": {0.37, 3.7}, "Lambda1": {0.011, 0.11}, "WeightScale": {0.31, 1.3}} {
		chosen := func(given fields) float64 {
			r := fit(t, set(golearnelm.NewGRELM(), fields{"Neurons": 30}, given), g).Report()
			return map[string]float64{"C": r.C, "Lambda1": r.Lambda1, "WeightScale": r.WeightScale}[name]
		}
		if got := chosen(fields{name: values[0], name + "Grid": values[1:]}); got != values[0] {
			t.Errorf("%s is %v, want %v", name, got, values[0])
		}
		if got := chosen(fields{name + "Grid": values}); !slices.Contains(values, got) {
			t.Errorf("%s is %v, want one of %v", name, got, values)
		}
	}
}

func TestPath(t *testing.T) {
	train, test := sample(400, 1, true).grid(), sample(400, 2, true).grid()
	e := fit(t, set(golearnelm.NewGRELM(), fields{"Neurons": 80}), train)
	path, r := e.Path(), e.Report()
	points := path.Points()
	for i, p := range points {
		m, err := path.Model(i)
		check(t, err)
		alone := fit(t, set(golearnelm.NewGRELM(), fields{"Neurons": 80, "WeightScale": r.WeightScale, "C": p.C, "Lambda1": p.Lambda1}), train)
		wantClose(t, "the objective", p.Objective, alone.Report().Objective, 2e-4)
		if m.Neurons() != p.Neurons || i > 0 && p.Lambda1 >= points[i-1].Lambda1 {
			t.Errorf("point %d is %+v, with a model of %d neurons", i, p, m.Neurons())
		}
	}
	if p := points[path.Chosen()]; p.Lambda1 != r.Lambda1 || p.Neurons != r.Neurons || p.Score != r.Score || 2*points[0].Neurons > points[len(points)-1].Neurons {
		t.Errorf("the path %+v does not suit the report %+v", points, r)
	}
	wantClose(t, "the validation score", r.Score, quality(t, e, test), 0.06)
	_, err := path.Model(len(points))
	wantError(t, err, "none with the index")

	best := slices.MinFunc(points, func(a, b golearnelm.PathPoint) int { return cmp.Compare(a.Loss, b.Loss) })
	if got := fit(t, set(e, fields{"Parsimony": 0}), train).Report(); got.Lambda1 != best.Lambda1 || got.Neurons < r.Neurons {
		t.Errorf("Parsimony 0 chose %+v, want the point %+v", got, best)
	}
	if got := fit(t, set(e, fields{"Parsimony": 30}), train).Report().Neurons; got >= r.Neurons {
		t.Errorf("Parsimony 30 keeps %d neurons, and 1 keeps %d", got, r.Neurons)
	}
	if fit(t, set(e, fixed), train).Path().Points() != nil {
		t.Error("a fit at fixed settings has a path")
	}
}

// TestGivenFolds checks a path's score against separate fits of the folds.
func TestGivenFolds(t *testing.T) {
	f, folds := sample(120, 1, false).without("b"), make([]int, 120)
	for i := range folds {
		folds[i] = i / 40
	}
	settings := fields{"Neurons": 20, "WeightScale": 0.5, "C": 1, "Lambda1Grid": []float64{1, 5}}
	e := fit(t, set(golearnelm.NewGRRegressor(), unscaled, settings), f.grid(), golearnelm.WithFolds(folds))
	for _, p := range e.Path().Points() {
		var loss float64
		for fold := range 3 {
			rest := f.pick(f.where(func(i int) bool { return folds[i] != fold })).grid()
			held := f.slice(40*fold, 40*fold+40).grid()
			one := fit(t, set(golearnelm.NewGRRegressor(), unscaled, settings, fields{"Lambda1": p.Lambda1}), rest)
			rmse, err := golearnelm.RMSE(held, predict(t, one, held))
			check(t, err)
			loss += rmse * rmse / 3
		}
		wantClose(t, "the cross-validated loss", p.Loss, loss, 0.02)
	}
	data := golearnelm.FromGrid(f.grid())
	wantError(t, e.FitContext(t.Context(), data, golearnelm.WithFolds(folds[:100])), "one for each row")
	wantError(t, e.FitContext(t.Context(), data, golearnelm.WithFolds(make([]int, 120))), "two folds")
}

func TestPaperGrid(t *testing.T) {
	e := set(golearnelm.NewGRELM(), fields{"Neurons": 20, "WeightScale": 1})
	e.CGrid, e.Lambda1Grid = golearnelm.PaperGrid(150, 4)
	g := load(t, "iris.csv")
	r := fit(t, e, g).Report()
	if len(e.CGrid)*len(e.Lambda1Grid) != 1400 || !slices.Contains(e.CGrid, r.C) || !slices.Contains(e.Lambda1Grid, r.Lambda1) {
		t.Errorf("chose C = %v and λ₁ = %v", r.C, r.Lambda1)
	}
	wantAtLeast(t, "the accuracy", quality(t, e, g), 0.95)
	// The paper's Table 6 has the λ₁ 0.163 and 0.0145, to four decimals.
	_, wide := golearnelm.PaperGrid(30, 2000)
	wantClose(t, "a λ₁", e.Lambda1Grid[46], 0.163, 1e-3)
	wantClose(t, "a λ₁ for wide data", wide[95], 0.0145, 1e-3)
}

func TestBudgetBeatsASmallLayer(t *testing.T) {
	train, test := sample(500, 1, false).grid(), sample(500, 2, false).grid()
	small := quality(t, fit(t, set(golearnelm.NewELMRegressor(), fields{"Neurons": 5}), train), test)
	for _, more := range []fields{nil, fixed, {"Lambda1": 0}, {"Loss": golearnelm.AbsoluteLoss}} {
		estimators := []estimator{golearnelm.NewGRRegressor()}
		if more["Loss"] == nil {
			estimators = append(estimators, golearnelm.NewDGRRegressor())
		}
		for _, e := range estimators {
			fit(t, set(e, fields{"Neurons": 100, "MaxNeurons": 5}, more), train)
			if got := quality(t, e, test); e.Model().Neurons() > 5 || got < max(small, 0.9) {
				t.Errorf("%v with %v has an R² of %v, and 5 random neurons %v", e, more, got, small)
			}
		}
	}
}

func TestTuningOnAwkwardRows(t *testing.T) {
	forEach(t, kind.classifies, func(t *testing.T, k kind) {
		f := k.sample(300, 1).sorted()
		f.column("y").texts[299] = "lonely"
		e := fit(t, k.new(), f.grid())
		wantAtLeast(t, "the accuracy", quality(t, e, k.sample(300, 2).grid()), 0.75)
		if got := e.Model().Classes(); len(got) != 4 {
			t.Errorf("the classes are %v", got)
		}
	})
	iris := frameOf(load(t, "iris.csv"))
	ten := iris.pick(iris.where(func(i int) bool { return i%15 == 0 })).grid()
	for _, e := range []estimator{golearnelm.NewELM(), golearnelm.NewGRELM(), golearnelm.NewDGRELM()} {
		wantAtLeast(t, "the accuracy from ten rows", quality(t, fit(t, set(e, fields{"Neurons": 150}), ten), iris.grid()), 0.75)
	}
}

// TestTuningWithoutNoise has data on which ever closer fits validate better.
func TestTuningWithoutNoise(t *testing.T) {
	forEach(t, kind.prunes, func(t *testing.T, k kind) {
		f := k.sample(200, 1)[3:]
		f[1] = column{name: "y", numbers: f[0].numbers, target: true}
		for _, more := range []fields{nil, {"C": 1e9}, {"Lambda1": 1}} {
			wantAtLeast(t, "the quality", quality(t, fit(t, k.new(more), f.grid()), f.grid()), 0.99)
		}
	})
}
