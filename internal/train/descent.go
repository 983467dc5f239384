package train

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/method/drawn/design"
	"github.com/golearnelm/elm/internal/method/drawn/tune"
	"github.com/golearnelm/elm/internal/survey"
	"github.com/golearnelm/elm/optim"
	"github.com/golearnelm/elm/parallel"
)

// Descent is GD-ELM, or with Marquardt LM-ELM. It has no C, and uses ridge fits only
// to compare layers.
type Descent struct {
	Drawn
	Settings  optim.Descent
	Marquardt bool
	// Holdout is the share of the rows to stop on.
	Holdout float64
	// AllWeights trains the layer too.
	AllWeights bool
}

func (m Descent) needs(in survey.Input, columns int) needs {
	if m.AllWeights {
		return needs{sample: math.MaxInt, allRows: "training all weights", oneRank: errOneRank}
	}
	n := m.Drawn.needs(in, columns)
	if m.Holdout > 0 { // the errors are measured on the sample's held-out rows
		n.sample = max(n.sample, int(min(calibrationRows/m.Holdout, tune.SampleRows)))
	}
	return n
}

func (m Descent) plan(s size) (footprint, error) {
	f, err := m.Drawn.plan(s)
	if m.AllWeights {
		f.floats += 2 * s.rows * f.neurons
	}
	if m.AllWeights && m.Marquardt { // the Jacobian, and its product
		residuals, weights := s.rows*s.outputs, f.neurons*(s.inputs+1+s.outputs)
		f.floats += 2*residuals*weights + 2*math.Pow(min(residuals, weights), 2)
	}
	return f, err
}

func (m Descent) fit(r *run) (*solution, error) {
	c, err := m.choose(r)
	if err != nil {
		return nil, err
	}
	objective, descend := outputWeights, optim.GradientDescent
	if m.AllWeights {
		objective = allWeights
	}
	if m.Marquardt {
		descend = optim.LevenbergMarquardt
	}
	assign := m.holdOut(r, c.Hidden.Rows)
	f, err := objective(r.ctx, c, assign)
	if err != nil {
		return nil, err
	}
	m.Settings.Progress = func(done, total int) { r.Input.Progress("solving", done, total) }
	result, err := descend(r.ctx, f, m.Settings)
	if err != nil {
		return nil, err
	}
	if result.Hidden != nil {
		layer, trained := c.Hidden.Layer, result.Hidden.RawMatrix()
		inputs := layer.Weights.Cols
		layer.Weights, layer.Bias = dense.Clone(dense.Columns(trained, 0, inputs)), dense.Clone(dense.Columns(trained, inputs, inputs+1)).Data
		c.Hidden = design.Through(c.Hidden.Set, layer)
	}
	held, err := m.heldOut(r, c, assign, result)
	if err != nil {
		return nil, err
	}
	c.Penalty, c.Score = optim.Penalty{}, survey.Score{} // they were a ridge fit's
	s := m.solution(r, c, result)
	s.held = held
	return s, nil
}

// heldOut returns the scores of the rows that the descent stopped on. Without those,
// and on a fixed layer, it moves the scores of training rows as far as holding each
// row out moves those of a ridge fit that is as closely fitted.
func (m Descent) heldOut(r *run, c *tune.Choice, assign survey.Assigner, result *optim.Result) (*survey.HeldOut, error) {
	h := c.Hidden
	if assign != nil {
		rows := h.Partition(2, assign)[1].Sample
		return &survey.HeldOut{Block: rows, Scores: h.Scores(result, rows)}, nil
	}
	if m.AllWeights {
		return nil, nil
	}
	// So many steps of gradient descent regularise about as a ridge of the curvature over
	// their number does. Levenberg-Marquardt goes as far as any number of them.
	problem, steps := c.Design.Problem(), float64(max(result.Iterations, 1))
	if m.Marquardt {
		steps = 1e10
	}
	c.Penalty.C = steps / max(problem.Energy(1), 1e-50)
	ridge, err := optim.Ridge(problem, c.Penalty.C)
	if err != nil {
		return nil, err
	}
	held, err := m.Drawn.heldOut(r, c, ridge)
	if err != nil {
		return nil, err
	}
	floats.Sub(held.Scores.Data, h.Scores(ridge, held.Block).Data)
	floats.Add(held.Scores.Data, h.Scores(result, held.Block).Data)
	return held, nil
}

// holdOut returns the assign of rows to train on (0) and to stop on (1), or nil if
// none are held out. The rows fall into runs of nearly equal length, and one of each
// run is held out. A split by group or time holds out its first fold instead.
func (m Descent) holdOut(r *run, rows int) survey.Assigner {
	n, runs := int64(rows), int64(m.Holdout*float64(rows))
	if runs == 0 {
		if m.Holdout > 0 {
			r.note("there are too few rows to hold any out, so the descent could not stop early")
		}
		return nil
	}
	if _, column := r.Input.Split.Named(); column != "" && r.Input.Folds != nil {
		return func(b survey.Block, i int) int {
			if r.Input.Folds[b.Index[i]] == 0 {
				return 1
			}
			return 0
		}
	}
	start := func(run int64) int { return int((run*n + runs - 1) / runs) }
	return func(b survey.Block, i int) int {
		run := int64(b.Place[i]) * runs / n
		if parallel.Shard(b.Place[i]-start(run), start(run+1)-start(run), r.Input.Seed+run) == 0 {
			return 1
		}
		return 0
	}
}

func outputWeights(ctx context.Context, c *tune.Choice, assign survey.Assigner) (optim.Objective, error) {
	if assign == nil {
		p, err := c.Problem(ctx)
		if err != nil {
			return nil, err
		}
		return optim.OutputWeights(p, nil)
	}
	parts, err := c.Hidden.Split(ctx, 2, assign)
	if err != nil {
		return nil, err
	}
	return optim.OutputWeights(parts[0].Problem(), parts[1].Problem())
}

func allWeights(_ context.Context, c *tune.Choice, assign survey.Assigner) (optim.Objective, error) {
	rows := func(set *survey.Set) optim.Rows {
		return optim.Rows{H: dense.Wrap(set.Sample.X), T: dense.Wrap(set.Sample.T), Weights: set.Sample.W}
	}
	h := c.Hidden
	start := dense.New(h.Neurons(), h.Layer.Weights.Cols+1)
	for i, bias := range h.Layer.Bias {
		row := dense.Row(start, i)
		row[copy(row, dense.Row(h.Layer.Weights, i))] = bias
	}
	net := optim.Network{Hidden: dense.Wrap(start), Activate: h.Layer.Activation.WithSlope, Intercept: h.Schema.Intercept}
	if assign == nil {
		return optim.AllWeights(net, rows(h.Set), nil)
	}
	parts := h.Partition(2, assign)
	return optim.AllWeights(net, rows(parts[0]), new(rows(parts[1])))
}
