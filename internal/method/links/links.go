// Package links trains a network on sparse rows, in time and memory that follow
// their filled cells.
//
// Direct links from the inputs to the outputs come first (Pao, Park and Sobajic,
// "Learning and generalization characteristics of the random vector functional-link
// net"), since on such rows a linear model is hard to beat. A hidden layer then
// learns what the links leave over, and stays only if held-out rows show a gain.
//
// Everything is one rank's program.
package links

import (
	"context"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/data/csr"
	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/data/table"
	"github.com/golearnelm/elm/internal/network/hidden"
	"github.com/golearnelm/elm/parallel"
)

// A Problem is one rank's rows, and how to fit them.
type Problem struct {
	X       *csr.Matrix
	T       dense.Matrix
	Weights []float64
	// Margins tells that the targets are ±1, and that a score beyond its target is no
	// error. That makes the squared error the squared hinge loss.
	Margins bool

	// Folds has the fold of each row, from 0 to FoldCount−1, or −1 if it is never
	// held out.
	Folds     []int
	FoldCount int

	// Hidden is the most neurons beside the links, up to [MaxHidden]. They must lower
	// the held-out loss by the share LeastGain.
	Hidden    int
	LeastGain float64

	Random   *rand.Rand // in the same state on all ranks
	Group    parallel.Reducer
	Progress func(stage string, done, total int)
}

// A Result is a trained network.
type Result struct {
	// Layer has the links as neurons too. They are linear ones or, beside a hidden
	// layer, pairs of ReLU neurons, since z = max(z, 0) − max(−z, 0).
	Layer     hidden.Layer
	B         dense.Matrix
	Intercept []float64
	// Held lists the rows that were held out, and Scores has their scores from fits
	// that did not see them.
	Held   []int
	Scores dense.Matrix
}

// Floats returns about how many numbers a fit of the links alone holds at once, with so
// many solvers at work.
func Floats(rows, inputs, filled, outputs, folds, solvers float64) float64 {
	used := min(inputs, filled+1)
	chains := min(outputs, mostProbes) * min(folds, 1+tuningBudget/(filled+inputs))
	return 7*(filled+rows) + 4*inputs + (4*rows+used)*outputs + chains*(4*used+2*rows) + solvers*(10*used+5*rows)
}

// LayerFloats returns the same for what a hidden layer adds.
func LayerFloats(inputs, filled float64) float64 {
	return filled + 2*MaxHidden*min(inputs, mostInputs)
}

// A fit is a problem under way, on conditioned inputs and weights of mean 1.
type fit struct {
	Problem
	ctx    context.Context
	inputs *inputs
	// margin is added to a row's mean loss before a gain is judged against it. Errors that are
	// that far below those of a constant are not worth more work, or more neurons.
	margin float64
}

// Fit trains the links alone. If a hidden layer helps, a second result has both.
func Fit(ctx context.Context, p Problem) ([]*Result, error) {
	f := &fit{Problem: p, ctx: ctx}
	if err := f.condition(); err != nil {
		return nil, err
	}
	if err := f.setMargin(); err != nil {
		return nil, err
	}
	l, err := f.fitLinks()
	if err != nil {
		return nil, err
	}
	results := []*Result{f.linksAlone(l)}
	layer, err := f.fitLayer(l)
	if layer != nil {
		results = append(results, f.linksBeside(l, layer))
	}
	return results, err
}

func (f *fit) setMargin() error {
	share := 1e-4 // of the targets' variance: 1% of their deviation
	if f.Margins {
		share = 0.1 // scores that are a little short of ±1 still give the right class
	}
	sums := make([]float64, 2+f.T.Cols) // of w, of w·t², and of w·t for each output
	for i, w := range f.Weights {
		t := dense.Row(f.T, i)
		sums[0], sums[1] = sums[0]+w, sums[1]+w*floats.Dot(t, t)
		floats.AddScaled(sums[2:], w, t)
	}
	err := f.sum(sums)
	variance := (sums[1] - floats.Dot(sums[2:], sums[2:])/sums[0]) / sums[0] / float64(f.T.Cols)
	f.margin = share * max(variance, 0)
	return err
}

// residual returns the derivative of half the squared error by the score.
func (f *fit) residual(score, target float64) float64 {
	if f.Margins && score*target >= 1 {
		return 0
	}
	return score - target
}

// sum adds up v over the ranks.
func (f *fit) sum(v []float64) error {
	if f.Group.Size() == 1 {
		return f.ctx.Err()
	}
	return f.Group.AllReduce(f.ctx, v)
}

// each does n tasks on all cores or, since ranks must sum in one order, in turn.
func (f *fit) each(n int, task func(i int) error) error {
	size := 1
	if f.Group.Size() > 1 {
		size = max(n, 1)
	}
	return table.Chunks(n, size, func(_, lo, hi int) (err error) {
		for i := lo; i < hi && err == nil; i++ {
			err = task(i)
		}
		return err
	})
}

// rowsWhere lists the rows whose fold passes a test.
func (f *fit) rowsWhere(wanted func(fold int) bool) (rows []int) {
	for i, fold := range f.Folds {
		if wanted(fold) {
			rows = append(rows, i)
		}
	}
	return rows
}

func (f *fit) newResult(neurons int) *Result {
	layer := hidden.Layer{Weights: dense.New(neurons, f.inputs.given), Bias: make([]float64, neurons)}
	return &Result{Layer: layer, B: dense.New(neurons, f.T.Cols), Intercept: make([]float64, f.T.Cols)}
}

func (f *fit) linksAlone(l *linear) *Result {
	r := f.newResult(f.T.Cols)
	r.Layer.Activation, r.Layer.Degree = hidden.Power, 1
	for k := range f.T.Cols {
		r.Intercept[k] = f.inputs.restore(dense.Row(r.Layer.Weights, k), dense.Row(l.weights, k))
		dense.Row(r.B, k)[k] = 1
	}
	r.Held = f.rowsWhere(func(fold int) bool { return fold >= 0 && fold < l.folds })
	r.Scores = dense.PickRows(l.scores, r.Held)
	return r
}

func (f *fit) linksBeside(l *linear, n *layer) *Result {
	outputs := f.T.Cols
	r := f.newResult(2*outputs + f.Hidden)
	r.Layer.Activation, r.Held, r.Scores = hidden.ReLU, n.held, n.heldScores
	for k := range outputs {
		rising, falling := dense.Row(r.Layer.Weights, 2*k), dense.Row(r.Layer.Weights, 2*k+1)
		r.Intercept[k] = f.inputs.restore(rising, dense.Row(l.weights, k))
		for j, w := range rising {
			falling[j] = -w
		}
		dense.Row(r.B, 2*k)[k], dense.Row(r.B, 2*k+1)[k] = 1, -1
	}
	weights := make([]float64, f.X.Cols)
	for lane := range f.Hidden {
		i := 2*outputs + lane
		for place, j := range n.inputs {
			weights[j] = float64(n.table[1+place][lane])
		}
		r.Layer.Bias[i] = f.inputs.restore(dense.Row(r.Layer.Weights, i), weights) + float64(n.table[0][lane])
		for k := range outputs {
			dense.Row(r.B, i)[k] = float64(n.outputs[k][lane])
		}
	}
	return r
}
