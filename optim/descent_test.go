package optim_test

import (
	"context"
	"errors"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/golearnelm/elm/optim"
)

type descent func(context.Context, optim.Objective, optim.Descent) (*optim.Result, error)

var descents = map[string]descent{"GD": optim.GradientDescent, "LM": optim.LevenbergMarquardt}

func outputWeights(p *optim.Problem) optim.Objective { return must(optim.OutputWeights(p, nil)) }

func (s sample) meanSquare(r *optim.Result) float64 {
	_, l, _ := s.dims()
	return s.loss(r, square) / s.sums().At(l, l)
}

// safeStep returns the inverse of the largest curvature of the mean squared
// error, for a sample with neither weights nor an intercept.
func (s sample) safeStep() float64 {
	var svd mat.SVD
	svd.Factorize(s.H, mat.SVDNone)
	return float64(s.H.RawMatrix().Rows) / (2 * square(svd.Values(nil)[0]))
}

func TestGradientDescentFollowsTheGradient(t *testing.T) {
	for _, unit := range []float64{1, 1e-15, 1e15} { // of the targets
		eachOracle(t, func(t *testing.T, o oracle, problem form) {
			s := o.sample()
			n, l, m := s.dims()
			for given, step := range map[float64]float64{0: s.safeStep(), 1.9 * s.safeStep(): 1.9 * s.safeStep()} {
				want := mat.NewDense(l, m, nil)
				for range 20 {
					e := product(s.H, want)
					e.Sub(e, s.T)
					floats.AddScaled(want.RawMatrix().Data, -2*step/float64(n), product(s.H.T(), e).RawMatrix().Data)
				}
				scaled := o.sample()
				scaled.T.Scale(unit, scaled.T)
				r := must(optim.GradientDescent(t.Context(), outputWeights(problem(scaled)), optim.Descent{Step: given, MaxIterations: 20}))
				r.B.Scale(1/unit, r.B)
				same(t, "B", r.B, want, 1e-4)
			}
		})
	}
}

func TestALargeStepIsAnError(t *testing.T) {
	s := sample{Rows: sigmoidRows(1, 40, 3, 10, 1)}
	for _, step := range []float64{2.1 * s.safeStep(), 1e300} {
		for _, f := range []optim.Objective{outputWeights(s.fromRows()), must(optim.AllWeights(network(10, 10, false), s.Rows, nil))} {
			if _, err := optim.GradientDescent(t.Context(), f, optim.Descent{Step: step}); !errors.Is(err, optim.ErrDiverged) {
				t.Errorf("a step of %g: %v", step, err)
			}
			step *= 100
		}
	}
}

func TestLevenbergMarquardtStartsWithARidgeStep(t *testing.T) {
	eachProblem(t, func(t *testing.T, s sample, p *optim.Problem) {
		r := must(optim.LevenbergMarquardt(t.Context(), outputWeights(p), optim.Descent{Mu: 0.3, MaxIterations: 1}))
		sameWeights(t, r, s.ridge(0.3), 1e-9)
	})
}

func TestDescentsReachLeastSquares(t *testing.T) {
	for name, descend := range descents {
		for _, s := range []sample{{sigmoidRows(1, 60, 20, 6, 2), true}, {sigmoidRows(2, 6, 20, 30, 1), false}} {
			r := must(descend(t.Context(), outputWeights(s.fromRows()), optim.Descent{}))
			if sameWeights(t, r, s.pseudoinverse(), 1e-5); !r.Converged {
				t.Errorf("%s did not converge in %d iterations", name, r.Iterations)
			}
		}
	}
}

func TestLossHistories(t *testing.T) {
	eachProblem(t, func(t *testing.T, s sample, p *optim.Problem) {
		for name, descend := range descents {
			steps := 0
			d := optim.Descent{MaxIterations: 5, Progress: func(k, limit int) { steps += limit * k }}
			r := must(descend(t.Context(), outputWeights(p), d))
			if len(r.Loss) != 6 || r.Iterations != 5 || r.Converged || steps != 5*15 || r.HoldoutLoss != nil || r.Objective != r.Loss[5] {
				t.Fatalf("%s: %+v", name, r)
			}
			near(t, "the last loss", r.Loss[5], s.meanSquare(r), 1e-9)
			if slices.Reverse(r.Loss); !slices.IsSorted(r.Loss) {
				t.Errorf("%s: the loss rose", name)
			}
		}
	})
}

func TestThePapersIterationLimits(t *testing.T) {
	f := outputWeights(sample{Rows: sigmoidRows(1, 20, 1, 8, 1)}.fromRows())
	for name, want := range map[string]int{"GD": 15000, "LM": 70} {
		var limit int
		r := must(descents[name](t.Context(), f, optim.Descent{Progress: func(_, l int) { limit = l }}))
		if limit != want || r.Iterations > want {
			t.Errorf("%s took %d of %d iterations, want at most %d", name, r.Iterations, limit, want)
		}
	}
}

func TestEarlyStoppingReturnsTheBestPoint(t *testing.T) {
	for _, intercept := range []bool{false, true} {
		all := sample{sigmoidRows(3, 60, 10, 30, 1), intercept}
		train, held := all.where(func(i int) bool { return i < 20 }), all.where(func(i int) bool { return i >= 20 })
		held.Weights[0] = 3
		eachForm(t, func(t *testing.T, problem form) {
			for name, descend := range descents {
				r := must(descend(t.Context(), must(optim.OutputWeights(problem(train), problem(held))), optim.Descent{Patience: 4}))
				best := floats.MinIdx(r.HoldoutLoss)
				if r.Iterations != best+4 || len(r.HoldoutLoss) != len(r.Loss) || !r.Converged {
					t.Errorf("%s stopped after %d iterations, and was best after %d", name, r.Iterations, best)
				}
				near(t, "the held-out loss", r.HoldoutLoss[best], held.meanSquare(r), 1e-9)
				near(t, "the objective", r.Objective, train.meanSquare(r), 1e-9)
			}
		})
	}
}

// network returns a seeded layer of tanh neurons.
func network(neurons, inputs int, intercept bool) optim.Network {
	hidden := generate(neurons, inputs+1, func(i, j int) float64 { return math.Sin(float64(1 + 7*i + 3*j*j + i*j)) })
	return optim.Network{Hidden: hidden, Intercept: intercept, Activate: func(z, slope []float64) {
		for i, v := range z {
			z[i] = math.Tanh(v)
			slope[i] = 1 - z[i]*z[i]
		}
	}}
}

// through returns the sample with its inputs replaced by a tanh layer's outputs.
func (s sample) through(hidden *mat.Dense) sample {
	n, d, _ := s.dims()
	x := s.H
	s.H = generate(n, hidden.RawMatrix().Rows, func(i, j int) float64 {
		return math.Tanh(floats.Dot(x.RawRowView(i), hidden.RawRowView(j)[:d]) + hidden.At(j, d))
	})
	return s
}

func TestTrainingAllWeightsBeatsAFixedLayer(t *testing.T) {
	s := sample{intercept: true}
	s.H = generate(40, 1, func(i, _ int) float64 { return float64(i)/10 - 2 })
	s.T = generate(40, 1, func(i, _ int) float64 { return 1 + math.Sin(2.5*s.H.At(i, 0)) })
	held := s.pick([]int{3, 17, 31})
	net := network(3, 1, true)
	fixed := s.through(net.Hidden)
	for name, descend := range descents {
		r := must(descend(t.Context(), must(optim.AllWeights(net, s.Rows, nil)), optim.Descent{}))
		near(t, "the objective", r.Objective, s.through(r.Hidden).meanSquare(r), 1e-8)
		if least := fixed.meanSquare(fixed.pseudoinverse()); r.Objective > least/5 {
			t.Errorf("%s reached %g, and the fixed layer %g", name, r.Objective, least)
		}
		r = must(descend(t.Context(), must(optim.AllWeights(net, s.Rows, &held.Rows)), optim.Descent{MaxIterations: 30}))
		near(t, "the held-out loss", floats.Min(r.HoldoutLoss), held.through(r.Hidden).meanSquare(r), 1e-8)
	}
	same(t, "the starting layer", net.Hidden, network(3, 1, true).Hidden, 0)
}
