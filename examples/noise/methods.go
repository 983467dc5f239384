package main

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/golearnelm/elm/bench/experiment"
	"github.com/golearnelm/elm/golearnelm"
	"github.com/golearnelm/elm/sparsemodel"
)

// A method is a way to find the output weights.
type method struct {
	name  string
	build func(problem) golearnelm.Estimator
}

// methods starts with the paper's three.
var methods = []method{
	{"Moore-Penrose", ridge(math.Inf(1))},
	{"GD", func(p problem) golearnelm.Estimator {
		e := golearnelm.NewGDRegressor()
		p.configure(&e.Settings, &e.LayerSettings, &e.TargetSettings)
		e.Holdout = 0
		return e
	}},
	{"LM", levenbergMarquardt(0.2)},
	{"LM, no holdout", levenbergMarquardt(0)},
	{"Ridge", ridge(golearnelm.Auto)},
}

// paperMethods is the number of methods that the paper compares.
const paperMethods = 3

func ridge(c float64) func(problem) golearnelm.Estimator {
	return func(p problem) golearnelm.Estimator {
		e := golearnelm.NewELMRegressor()
		p.configure(&e.Settings, &e.LayerSettings, &e.TargetSettings)
		e.C = c
		return e
	}
}

func levenbergMarquardt(holdout float64) func(problem) golearnelm.Estimator {
	return func(p problem) golearnelm.Estimator {
		e := golearnelm.NewLMRegressor()
		p.configure(&e.Settings, &e.LayerSettings, &e.TargetSettings)
		e.Holdout = holdout
		return e
	}
}

// configure sets up the paper's network: its layer, on unscaled data, without an
// intercept.
func (p problem) configure(s *golearnelm.Settings, layer *golearnelm.LayerSettings, targets *golearnelm.TargetSettings) {
	s.Seed, s.Scaling = p.layerSeed, golearnelm.NoScaling
	layer.Neurons, layer.WeightScale = p.neurons, 1
	targets.Intercept, targets.ScaleTargets = false, false
}

func (m method) fit(p problem) (*sparsemodel.Model, error) {
	e := m.build(p)
	if err := e.FitContext(context.Background(), golearnelm.FromMatrix(column(p.train.x), column(p.train.y))); err != nil {
		return nil, fmt.Errorf("%s: %w", m.name, err)
	}
	return e.Model(), nil
}

func column(v []float64) mat.Matrix { return mat.NewDense(len(v), 1, v) }

func predict(model *sparsemodel.Model, x []float64) ([]float64, error) {
	scores, err := model.BatchScores(column(x))
	if err != nil {
		return nil, err
	}
	return mat.Col(nil, 0, scores), nil
}

// A result has a method's test RMSE, and the time of its fit, in each trial.
type result struct{ rmse, seconds experiment.Sample }

// compare returns the result of each method. All get the same problems.
func compare(s set, r reading, trials int, seed uint64) ([]result, error) {
	random := rand.New(rand.NewPCG(seed, uint64(s.train)))
	results := make([]result, len(methods))
	for range trials {
		p := newProblem(s, r, random)
		for i, m := range methods {
			var model *sparsemodel.Model
			seconds, err := experiment.Time(func() (err error) {
				model, err = m.fit(p)
				return err
			})
			if err != nil {
				return nil, err
			}
			y, err := predict(model, p.test.x)
			if err != nil {
				return nil, err
			}
			results[i].rmse.Add(floats.Distance(y, p.test.y, 2) / math.Sqrt(float64(len(y))))
			results[i].seconds.Add(seconds)
		}
	}
	return results, nil
}
