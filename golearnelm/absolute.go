package golearnelm

import (
	"github.com/golearnelm/elm/internal/calibrate"
	"github.com/golearnelm/elm/internal/pipeline"
	"github.com/golearnelm/elm/internal/tune"
	"github.com/golearnelm/elm/optim"
)

// absoluteFit returns the rows and the penalty of a choice for the absolute loss.
// Within a budget, the layer has been cut down already.
func (j *job) absoluteFit(c *tune.Choice) (*pipeline.Hidden, optim.Penalty) {
	h, penalty := c.Hidden.On(c.Hidden.Set), c.Penalty
	h.Form = pipeline.Residuals
	if j.space.Budget > 0 {
		penalty.Lambda1 = 0
	}
	return h, penalty
}

// refineAbsolute validates a regressor's C on the absolute loss itself, with the
// outliers among the rows, and counted by the given weights. With few rows for each
// neuron, the C that suits the other rows lets the fit reach out to them.
func (j *job) refineAbsolute(c *tune.Choice, weights []float64) (err error) {
	const manyRows = 10
	h, penalty := j.absoluteFit(c)
	if j.classes == nil && len(j.space.Cs) != 1 && h.Rows < manyRows*h.Neurons() {
		c.Penalty.C, c.Score, err = tune.NewAbsolute(j.ctx, h, j.space).ChooseC(penalty, weights)
	}
	return err
}

func (j *job) solveAbsolute(c *tune.Choice) (s solution, err error) {
	h, penalty := j.absoluteFit(c)
	if budget := j.space.Budget; budget > 0 && h.Neurons() > budget { // the search kept no neuron at all
		return j.solveWhole(c)
	}
	p, err := h.Problem(j.ctx)
	if err != nil {
		return s, err
	}
	if s.Result, err = optim.Absolute(j.ctx, p, penalty, j.space.Solver); err != nil || j.classes == nil {
		return s, err
	}
	scores, err := tune.NewAbsolute(j.ctx, h, j.space).Scores(penalty)
	if err != nil {
		return s, err
	}
	s.sharpness, err = calibrate.Fit(j.ctx, j.group, scores, h.Sample.T, h.Sample.W, len(h.Schema.Classes))
	return s, err
}
