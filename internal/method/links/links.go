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
	"cmp"
	"context"

	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/data/csr"
	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/data/table"
	"github.com/golearnelm/elm/internal/method/trainer"
	"github.com/golearnelm/elm/internal/method/tuning"
	"github.com/golearnelm/elm/internal/network/hidden"
	"github.com/golearnelm/elm/internal/objective"
	"github.com/golearnelm/elm/internal/split"
	"github.com/golearnelm/elm/internal/survey"
)

// A Job is one rank's rows, and how to fit them.
type Job struct {
	// Set has all of the rows in its sample, which is sparse.
	Set *survey.Set
	// Objective must be a sum over the outputs, which treats them all alike.
	Objective objective.Objective
	Plan      split.Plan
	// Directions is nil, or has one for each of the set's inputs.
	Directions []trainer.Direction

	// Hidden is the most neurons beside the links, up to [MaxHidden]. They must lower
	// the held-out loss by the share LeastGain.
	Hidden    int
	LeastGain float64
	Constants tuning.Constants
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
	// Loss is the objective's mean value for those, on all ranks, in the units of training.
	Loss float64
	// Objective is the job's, in those units.
	Objective *objective.Scaled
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
	return filled + 3*trainer.TableFloats*min(inputs, filled/leastRows, mostInputs)
}

// A fit is a job under way.
type fit struct {
	Job
	*survey.Pool
	objective *objective.Scaled
	inputs    *inputs
	bounds    []bound
	// The rows' conditioned inputs, their encoded targets, and their weights, of mean 1.
	x       *csr.Matrix
	t       dense.Matrix
	weights []float64
	// margin is added to a row's mean loss before a gain is judged against it. Errors that are
	// that far below those of a constant are not worth more work, or more neurons.
	margin float64
}

// Fit trains the links alone. If a hidden layer helps, a second result has both.
func (j Job) Fit(ctx context.Context) ([]*Result, error) {
	f, err := j.prepare(ctx)
	if err != nil {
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
	for i := 0; i < len(results) && err == nil; i++ {
		err = f.restore(results[i])
	}
	return results, err
}

// rounding is that of a quantile's kink, as a share of the targets' mean distance from it.
// A narrower one takes more steps, and is no better once the result is aligned.
const rounding = 0.4

func (j Job) prepare(ctx context.Context) (f *fit, err error) {
	f = &fit{Job: j, t: dense.Clone(j.Set.Sample.T)}
	f.Pool, err = j.Set.Pool(ctx)
	if err != nil {
		return nil, err
	}
	if q, ok := j.Objective.(objective.Quantile); ok {
		q.Rounding = rounding
		j.Objective = q
	}
	f.objective, err = j.Objective.Start(f.Pool)
	if err != nil {
		return nil, err
	}
	constant := dense.New(f.t.Rows, f.t.Cols)
	for i := range f.t.Rows {
		for k, o := range f.objective.Outputs {
			dense.Row(f.t, i)[k], dense.Row(constant, i)[k] = o.Encode(dense.Row(f.t, i)[k]), o.Start
		}
		f.weights = append(f.weights, f.RowShare(i)*float64(f.Total))
	}
	share := 1e-4 // of a constant's loss: for squares, 1% of the targets' deviation
	if f.objective.Classes {
		share = 0.1 // scores that are a little short of ±1 still give the right class
	}
	loss, err := f.meanLoss(f.Plan.Where(func(int) bool { return true }), constant)
	f.margin = share * loss
	if err != nil {
		return nil, err
	}
	if err := f.condition(); err != nil {
		return nil, err
	}
	f.findBounds()
	return f, nil
}

// losses returns the weighted value of the objective for each of the listed rows, given their scores.
func (f *fit) losses(rows []int, scores dense.Matrix) []float64 {
	predictions, losses := dense.Clone(scores), make([]float64, len(rows))
	f.objective.Link(predictions.Data)
	for k, i := range rows {
		losses[k] = f.weights[i] * f.objective.Value(dense.Row(predictions, k), dense.Row(f.t, i))
	}
	return losses
}

// meanLoss returns the mean of those over all ranks, for one output. It is 0 without rows.
func (f *fit) meanLoss(rows []int, scores dense.Matrix) (float64, error) {
	sums := []float64{floats.Sum(f.losses(rows, scores)), floats.Sum(dense.Pick(f.weights, rows))}
	err := f.Sum(sums)
	return sums[0] / cmp.Or(sums[1], 1) / float64(f.t.Cols), err
}

// restore judges a result, and takes it from the units that were trained on to those of the job.
func (f *fit) restore(r *Result) (err error) {
	if err := f.centre(r); err != nil {
		return err
	}
	r.Loss, err = f.meanLoss(r.Held, r.Scores)
	f.objective.Publish(r.Scores)
	f.objective.Restore(r.B, r.Intercept)
	return err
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

func (f *fit) newResult(neurons int) *Result {
	layer := hidden.Layer{Weights: dense.New(neurons, f.inputs.given), Bias: make([]float64, neurons)}
	return &Result{Layer: layer, B: dense.New(neurons, f.t.Cols), Intercept: make([]float64, f.t.Cols), Objective: f.objective}
}

func (f *fit) linksAlone(l *linear) *Result {
	r := f.newResult(f.t.Cols)
	r.Layer.Activation, r.Layer.Degree = hidden.Power, 1
	for k := range f.t.Cols {
		r.Intercept[k] = f.inputs.restore(dense.Row(r.Layer.Weights, k), dense.Row(l.weights, k))
		dense.Row(r.B, k)[k] = 1
	}
	r.Held = f.Plan.Where(func(fold int) bool { return fold >= 0 && fold < l.folds })
	r.Scores = dense.PickRows(l.scores, r.Held)
	return r
}

func (f *fit) linksBeside(l *linear, n *layer) *Result {
	outputs := f.t.Cols
	r := f.newResult(2*outputs + f.Hidden)
	r.Layer.Activation, r.Held, r.Scores = hidden.ReLU, n.held, n.heldScores
	for k := range outputs {
		rising, falling := dense.Row(r.Layer.Weights, 2*k), dense.Row(r.Layer.Weights, 2*k+1)
		r.Intercept[k] = f.inputs.restore(rising, dense.Row(l.weights, k)) + float64(*n.Intercept(k))
		for j, w := range rising {
			falling[j] = -w
		}
		dense.Row(r.B, 2*k)[k], dense.Row(r.B, 2*k+1)[k] = 1, -1
	}
	weights := make([]float64, f.x.Cols)
	for lane := range f.Hidden {
		i := 2*outputs + lane
		for place, j := range n.inputs {
			weights[j] = float64(n.Table[1+place][lane])
		}
		r.Layer.Bias[i] = f.inputs.restore(dense.Row(r.Layer.Weights, i), weights) + float64(n.Table[0][lane])
		for k := range outputs {
			dense.Row(r.B, i)[k] = float64(n.Outputs()[k][lane])
		}
	}
	return r
}
