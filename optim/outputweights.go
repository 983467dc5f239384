package optim

import (
	"errors"

	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/data/dense"
)

// OutputWeights returns the mean squared error of a problem as a function of B
// alone, starting from zero. A step costs the same however many rows there are.
// If holdout is not nil, descents stop early on its error.
func OutputWeights(p, holdout *Problem) (Objective, error) {
	if err := p.checkExplicit(); err != nil {
		return nil, err
	}
	if p.weight == 0 || !holdout.empty() && holdout.weight == 0 {
		return nil, errors.New("optim: a problem with no rows has no mean squared error")
	}
	f := &outputWeights{train: newQuadratic(p)}
	if holdout != nil {
		if holdout.checkExplicit() != nil || holdout.neurons != p.neurons || holdout.outputs != p.outputs || holdout.intercept != p.intercept {
			return nil, errors.New("optim: the held-out problem must have the neurons, outputs and intercept of the other")
		}
		f.held = newQuadratic(holdout.about(p.centre))
	}
	return f, nil
}

type outputWeights struct{ train, held *quadratic }

// A quadratic evaluates a problem's mean squared error, and keeps gb = BᵀG.
type quadratic struct {
	*Problem
	multiply func(dst, b dense.Matrix)
	gb       dense.Matrix
}

func newQuadratic(p *Problem) *quadratic {
	return &quadratic{p, p.gram.multiplier(), dense.New(p.outputs, p.neurons)}
}

func (q *quadratic) matrix(w []float64) dense.Matrix { return dense.Over(w, q.outputs, q.neurons) }

func (q *quadratic) loss(w []float64) float64 {
	q.multiply(q.gb, q.matrix(w))
	return q.squaredError(q.matrix(w), q.gb) / q.weight
}

func (f *outputWeights) start() []float64 { return make([]float64, len(f.train.r.Data)) }

func (f *outputWeights) evaluate(gradient, w []float64) float64 {
	q := f.train
	loss := q.loss(w)
	floats.Scale(2/q.weight, floats.SubTo(gradient, q.gb.Data, q.r.Data))
	return loss
}

func (f *outputWeights) holdout(w []float64) (float64, bool) {
	if f.held == nil {
		return 0, false
	}
	return f.held.loss(w), true
}

func (f *outputWeights) linearise(_, gradient []float64) (func(float64) ([]float64, error), float64, error) {
	q := f.train
	return func(mu float64) ([]float64, error) {
		factor, err := q.gram.factorise(mu)
		if err != nil {
			return nil, err
		}
		step := f.start()
		factor.inverse()(q.matrix(step), q.matrix(gradient))
		floats.Scale(q.weight/2, step)
		return step, nil
	}, floats.Sum(q.gram.diagonal()), nil
}

func (f *outputWeights) result(w []float64) *Result {
	return newResult(f.train.Problem, f.train.matrix(w))
}
