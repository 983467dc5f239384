package golearnelm_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/golearnelm/elm/golearnelm"
)

func TestBadSettingsAreNamed(t *testing.T) {
	nan, inf := math.NaN(), math.Inf(1)
	bad := map[string][]any{
		"Neurons": {0, -1, 100001}, "Activation": {-1, 6}, "Scaling": {4}, "Folds": {1, -1}, "MaxMemory": {0},
		"WeightScale": {0, -1, nan, inf}, "C": {0, -1, nan, -inf}, "Gamma": {0, nan}, "Degree": {0, 21}, "Kernel": {3},
		"Lambda1": {-1, nan, inf}, "Lambda2": {-1, nan}, "Rho": {0, inf}, "Parsimony": {-1}, "MaxNeurons": {-1},
		"Tolerance": {0, 1, nan}, "MaxIterations": {0, -5}, "Loss": {6}, "Shards": {0, 1025},
		"Holdout": {-0.1, 0.6, nan}, "Patience": {0}, "Step": {0, nan}, "Mu": {-1, inf},
		"CGrid": {[]float64{1, -1}}, "Lambda1Grid": {[]float64{nan}}, "WeightScaleGrid": {[]float64{golearnelm.Auto}},
	}
	forEach(t, func(k kind) bool { return k.settings == nil || k.name == "GDRegressor" }, func(t *testing.T, k kind) {
		g := k.sample(10, 1).grid()
		for name, values := range bad {
			for _, value := range values {
				if e := set(k.bare(), fields{name + "?": value}); has(e, name) {
					wantError(t, e.Fit(g), name+" is ")
				}
			}
		}
	})
	wantError(t, set(golearnelm.NewGRELM(), fields{"C": inf}).Fit(sample(10, 1, true).grid()), "Moore-Penrose")
}

// TestExtremeSettings accepts an error, but neither a panic nor a broken model.
func TestExtremeSettings(t *testing.T) {
	forEach(t, nil, func(t *testing.T, k kind) {
		g := k.sample(40, 1).grid()
		for _, name := range []string{"C", "WeightScale", "Gamma", "Lambda1", "Lambda2", "Rho", "Step", "Mu"} {
			for _, value := range []float64{1e-50, 1e50} {
				e := k.new(fixed, fields{name + "?": value, "MaxIterations?": 50})
				if has(e, name) && e.Fit(g) == nil && math.IsNaN(mat.Sum(scores(t, e, g))+e.Report().Objective) {
					t.Errorf("%s = %v gives NaN", name, value)
				}
			}
		}
	})
}

func TestSizeLimits(t *testing.T) {
	noWork := golearnelm.WithProgress(func(p golearnelm.Progress) { t.Errorf("got to the stage %q", p.Stage) })
	x := mat.NewDense(50000, 1, nil)
	data := golearnelm.FromMatrix(x, x)
	for want, e := range map[string]estimator{
		"over the limit of 1 MiB":  set(golearnelm.NewELM(), fields{"MaxMemory": 1 << 20}),
		"40000 neurons":            set(golearnelm.NewGRELM(), fields{"Neurons": 40000}),
		"raise MaxMemory":          set(golearnelm.NewLMRegressor(), fields{"AllWeights": true, "Neurons": 5000}),
		"at most 10000 rows":       golearnelm.NewKernelELM(),
		"with Gaussian neurons":    golearnelm.NewKernelRegressor(),
		"MiB of memory, over the ": set(golearnelm.NewDGRELM(), fields{"Neurons": 4000, "Shards": 1000}),
	} {
		wantError(t, e.FitContext(t.Context(), data, noWork), want)
	}
	wantError(t, golearnelm.NewELM().FitContext(t.Context(), golearnelm.FromMatrix(normal(2000, 1, 1), normal(2000, 1, 2))), "more than 1000 values", "regressor")
}

func TestRepeatedColumnName(t *testing.T) {
	f := sample(20, 1, true)
	f = append(f, column{name: "a", texts: slices.Repeat([]string{"x"}, 20)})
	wantError(t, golearnelm.NewELM().Fit(f.grid()), `"a"`)
}
