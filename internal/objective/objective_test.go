package objective

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/encode"
	"github.com/golearnelm/elm/internal/survey"
	"github.com/golearnelm/elm/internal/survey/surveytest"
)

// A formula states a loss by its scores, apart from the code under test.
type formula struct {
	name      string
	objective Objective
	// targets returns those of row i.
	targets func(i int) []float64
	loss    func(s *Scaled, scores, targets []float64) float64
	// exact tells that Value is twice the loss, and Curvature its second derivative.
	exact bool
}

func sumOver(term func(score, target float64) float64) func(*Scaled, []float64, []float64) float64 {
	return func(_ *Scaled, scores, targets []float64) (sum float64) {
		for k, z := range scores {
			sum += term(z, targets[k])
		}
		return sum
	}
}

func tweedie(p float64) func(*Scaled, []float64, []float64) float64 {
	return sumOver(func(z, y float64) float64 {
		return math.Pow(y, 2-p)/((1-p)*(2-p)) - y*math.Exp((1-p)*z)/(1-p) + math.Exp((2-p)*z)/(2-p)
	})
}

func skewed(i int) []float64 { return []float64{max(math.Exp(math.Sin(float64(i)))-0.6, 0)} }

func signs(i int) []float64 { return []float64{float64(2*min(i%3, 1) - 1)} }

var formulas = []formula{
	{"squared", Squared{}, skewed, sumOver(func(z, y float64) float64 { return (z - y) * (z - y) / 2 }), true},
	{"floored", Squared{NonNegative: []bool{true}}, skewed, func(s *Scaled, z, y []float64) float64 {
		p := max(z[0], s.Outputs[0].Encode(0))
		return (p-y[0])*(p-y[0])/2 + (p-y[0])*(z[0]-p)
	}, false},
	{"poisson", Tweedie{1}, skewed, sumOver(func(z, y float64) float64 { return math.Exp(z) - y*z - y + y*math.Log(max(y, 1e-300)) }), true},
	{"tweedie", Tweedie{1.5}, skewed, tweedie(1.5), true},
	{"tweedie of any power", Tweedie{1.2}, skewed, tweedie(1.2), true},
	{"quantile", Quantile{Level: 0.7}, skewed, sumOver(func(z, y float64) float64 { return max(0.7*(y-z), 0.3*(z-y)) }), false},
	{"hinge", Hinge{}, signs, sumOver(func(z, y float64) float64 { return math.Pow(max(1-z*y, 0), 2) / 2 }), true},
	{"logistic", Logistic{}, signs, sumOver(func(z, y float64) float64 {
		p := 1 / (1 + math.Exp(-z))
		return 2*(p-y)*(p-y) - 4*logLossShare*(y*math.Log(p)+(1-y)*math.Log(1-p))
	}), false},
	{"softmax", Softmax{}, func(i int) []float64 {
		targets := make([]float64, 3)
		encode.Class(targets, min(i%5, 2), 3)
		return targets
	}, func(_ *Scaled, z, y []float64) float64 { return floats.LogSumExp(z)*floats.Sum(y) - floats.Dot(z, y) }, false},
}

// start returns a formula's objective on some weighted rows, and those rows, encoded.
func (f formula) start(t *testing.T) (*Scaled, survey.Block) {
	const n = 60
	rows := survey.Block{T: dense.New(n, len(f.targets(0)))}
	for i := range n {
		copy(dense.Row(rows.T, i), f.targets(i))
		rows.W = append(rows.W, float64(1+i%4))
	}
	s := surveytest.Must(f.objective.Start(surveytest.Must(surveytest.Of(rows).Pool(t.Context()))))
	for i, y := range rows.T.Data {
		rows.T.Data[i] = s.Outputs[i%rows.T.Cols].Encode(y)
	}
	return s, rows
}

func predictions(s *Scaled, scores []float64) []float64 {
	scores = slices.Clone(scores)
	s.Link(scores)
	return scores
}

func TestDerivativesAgreeWithFormulas(t *testing.T) {
	for _, f := range formulas {
		s, rows := f.start(t)
		for i := range rows.Len() {
			targets, scores := dense.Row(rows.T, i), make([]float64, rows.T.Cols)
			for k := range scores {
				scores[k] = 2 * math.Cos(float64(7*i+k))
			}
			loss := func(z []float64) float64 { return f.loss(s, z, targets) }
			p, got := predictions(s, scores), make([]float64, len(scores))
			s.Gradient(got, p, targets)
			if want := fd.Gradient(nil, loss, scores, &fd.Settings{Formula: fd.Central}); !floats.EqualApprox(got, want, 1e-6) {
				t.Fatalf("%s: the gradient is %v, want %v", f.name, got, want)
			}
			if !f.exact {
				continue
			}
			got, want := []float64{s.Value(p, targets), s.Curvature(p, targets)}, []float64{2 * loss(scores), fd.Laplacian(loss, scores, nil)}
			if !floats.EqualApprox(got, want, 1e-4) {
				t.Fatalf("%s: the value and the curvature are %v, want %v", f.name, got, want)
			}
		}
	}
}

func TestTheStartIsTheBestConstant(t *testing.T) {
	for _, f := range formulas {
		s, rows := f.start(t)
		var start []float64
		for _, o := range s.Outputs {
			start = append(start, o.Start)
		}
		total := func(z []float64) (sum float64) {
			for i, w := range rows.W {
				sum += w * f.loss(s, z, dense.Row(rows.T, i))
			}
			return sum
		}
		for k := range start {
			for _, step := range []float64{-1e-5, 1e-5} {
				moved := slices.Clone(start)
				moved[k] += step
				if total(moved) < total(start)-1e-12 {
					t.Errorf("%s: the loss falls from the start, by a step of %v in output %d", f.name, step, k)
				}
			}
		}
	}
}
