package golearnelm

import (
	"math"

	"github.com/golearnelm/elm/internal/dense"
	"github.com/golearnelm/elm/internal/hidden"
	"github.com/golearnelm/elm/internal/pipeline"
	"github.com/golearnelm/elm/optim"
	"github.com/golearnelm/elm/parallel"
)

// descend trains GD-ELM or LM-ELM. When it trains all weights, it replaces the
// layer of h.
func (j *job) descend(h *pipeline.Hidden) (s solution, err error) {
	train, held, err := j.holdOut(h)
	if err != nil {
		return s, err
	}
	objective := j.outputWeights
	if j.descent.AllWeights {
		objective = allWeights
	}
	f, err := objective(train, held)
	if err != nil {
		return s, err
	}
	settings := optim.Descent{
		MaxIterations: j.descent.MaxIterations, Patience: j.descent.Patience,
		Progress: func(done, total int) { j.in.Progress("solving", done, total) },
	}
	if j.step != nil {
		settings.Step = *j.step
		s.Result, err = optim.GradientDescent(j.ctx, f, settings)
	} else {
		settings.Mu = *j.mu
		s.Result, err = optim.LevenbergMarquardt(j.ctx, f, settings)
	}
	if err == nil && s.Hidden != nil {
		trained, inputs := s.Hidden.RawMatrix(), h.Layer.Weights.Cols
		h.Layer.Weights = dense.Clone(dense.Columns(trained, 0, inputs))
		h.Layer.Bias = dense.Clone(dense.Columns(trained, inputs, inputs+1)).Data
	}
	return s, err
}

// holdOut returns the rows to train on and, unless it is nil, those to stop on.
func (j *job) holdOut(h *pipeline.Hidden) (train, held *pipeline.Hidden, err error) {
	count := int(j.descent.Holdout * float64(h.Rows))
	if count == 0 {
		if j.descent.Holdout > 0 {
			j.note("there are too few rows to hold any out, so the descent could not stop early")
		}
		return h, nil, nil
	}
	// The rows fall into count runs of nearly equal length, and one of each run is
	// held out.
	rows := int64(h.Rows)
	start := func(run int64) int { return int((run*rows + int64(count) - 1) / int64(count)) }
	parts, err := h.Split(j.ctx, 2, func(b pipeline.Block, i int) int {
		run := int64(b.Place[i]) * int64(count) / rows
		if parallel.Deal(b.Place[i]-start(run), start(run+1)-start(run), j.Seed+run) == 0 {
			return 1
		}
		return 0
	})
	if err != nil {
		return nil, nil, err
	}
	return parts[0], parts[1], nil
}

func (j *job) outputWeights(train, held *pipeline.Hidden) (optim.Objective, error) {
	p, err := train.Problem(j.ctx)
	var holdout *optim.Problem
	if err == nil && held != nil {
		holdout, err = held.Problem(j.ctx)
	}
	if err != nil {
		return nil, err
	}
	return optim.OutputWeights(p, holdout)
}

func allWeights(train, held *pipeline.Hidden) (optim.Objective, error) {
	rows := func(b pipeline.Block) optim.Rows {
		return optim.Rows{H: dense.Wrap(b.X), T: dense.Wrap(b.T), Weights: b.W}
	}
	var holdout *optim.Rows
	if held != nil {
		holdout = new(rows(held.Sample))
	}
	layer := train.Layer
	start := dense.New(layer.Weights.Rows, layer.Weights.Cols+1)
	for i, bias := range layer.Bias {
		row := dense.Row(start, i)
		row[copy(row, dense.Row(layer.Weights, i))] = bias
	}
	net := optim.Network{Hidden: dense.Wrap(start), Activate: withSlope(layer.Activation), Intercept: train.Intercept}
	return optim.AllWeights(net, rows(train.Sample), holdout)
}

// withSlope returns the function that applies an activation and its derivative.
func withSlope(a hidden.Activation) func(z, slope []float64) {
	return func(z, slope []float64) {
		if a == hidden.Sine {
			for i, v := range z {
				z[i], slope[i] = math.Sincos(v)
			}
			return
		}
		a.Apply(z)
		for i, g := range z {
			switch a {
			case hidden.Sigmoid:
				slope[i] = g * (1 - g)
			case hidden.Tanh:
				slope[i] = 1 - g*g
			default: // ReLU
				slope[i] = math.Ceil(min(g, 1))
			}
		}
	}
}
