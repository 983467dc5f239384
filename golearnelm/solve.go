package golearnelm

import (
	"context"

	"github.com/golearnelm/elm/internal/pipeline"
	"github.com/golearnelm/elm/internal/tune"
	"github.com/golearnelm/elm/optim"
	"github.com/golearnelm/elm/parallel"
)

// minNormRows is the size of the Moore-Penrose solver's blocks, in multiples of
// the number of neurons.
const minNormRows = 4

// solve runs the estimator's solver at the chosen settings.
func (j *job) solve(c *tune.Choice) (solution, error) {
	j.in.Progress("solving", 0, 0)
	switch {
	case j.descent != nil:
		return j.descend(c.Hidden)
	case j.absolute():
		return j.solveAbsolute(c)
	case j.minNorm():
		return j.solveMinNorm(c.Hidden)
	case j.shards != nil:
		return j.solveShards(c)
	}
	return j.solveWhole(c)
}

// searched returns the solution that the search found along its path, if any.
func searched(c *tune.Choice) solution {
	if c.Path == nil {
		return solution{}
	}
	point := c.Path[c.Chosen]
	return solution{point.Result, point.Sharpness}
}

// solveWhole solves the problem of all rows: ridge, GR-ELM, or GR-ELM within a
// budget.
func (j *job) solveWhole(c *tune.Choice) (solution, error) {
	s := searched(c)
	if s.Result != nil && !j.space.Solver.PaperStop {
		return s, nil
	}
	p, err := c.Hidden.Problem(j.ctx)
	if err == nil {
		s.Result, err = tune.Solve(j.ctx, p, c.Penalty, j.space.Budget, j.space.Solver)
	}
	return s, err
}

func (j *job) solveMinNorm(h *pipeline.Hidden) (s solution, err error) {
	if s.Result, err = optim.MinNorm(h.Stream(j.ctx, max(minNormRows*h.Neurons(), 1024)), h.Intercept); err != nil || j.classes == nil {
		return s, err
	}
	// The solution has no leave-one-out formula of its own. The least regularised
	// ridge fit that rounding allows stands in for it.
	p, err := h.Problem(j.ctx)
	if err != nil {
		return s, err
	}
	ridge, err := optim.Ridge(p, largest)
	if err == nil {
		s.sharpness, err = j.calibrate(j.ctx, j.group, h, ridge)
	}
	return s, err
}

// solveShards is DGR-ELM. The shards are the ranks of the job's group, or else
// goroutines that each get a stratified part of the rows.
func (j *job) solveShards(c *tune.Choice) (solution, error) {
	h, n := c.Hidden, j.shards.Shards
	exact := j.shards.Exact || j.space.Budget > 0
	if exact && !j.shards.Exact {
		j.note("MaxNeurons needs the shards' summed products, so the exact mode was used in place of consensus")
	}
	j.report.Shards = n
	if j.group.Size() > 1 {
		if exact {
			return j.solveWhole(c)
		}
		return j.agree(j.ctx, j.group, h.In(parallel.Alone()), c)
	}

	if n > h.Rows {
		j.note("there are only %d rows, so there are as many shards, not %d", h.Rows, n)
		n, j.report.Shards = h.Rows, h.Rows
	}
	if n == 1 || exact && (h.Summed() || h.Rows < h.Neurons()) {
		return j.solveWhole(c)
	}
	parts, err := h.Split(j.ctx, n, pipeline.Stratified(n, j.Seed))
	if err == nil && h.Rows >= h.Neurons() { // consensus too keeps the sum, for Update
		err = h.Join(j.ctx, parts)
	}
	if err != nil {
		return solution{}, err
	}
	if exact {
		return j.solveWhole(c)
	}
	var s solution
	err = parallel.Run(j.ctx, n, func(ctx context.Context, group parallel.Reducer) error {
		own, err := j.agree(ctx, group, parts[group.Rank()], c)
		if group.Rank() == 0 {
			s = own
		}
		return err
	})
	return s, err
}

// agree is one shard's program for consensus. A search has already solved the
// sum of the shards, so the rounds start from its answer.
func (j *job) agree(ctx context.Context, group parallel.Reducer, shard *pipeline.Hidden, c *tune.Choice) (solution, error) {
	p, err := shard.Problem(ctx)
	if err != nil {
		return solution{}, err
	}
	s, settings := searched(c), j.space.Solver
	if !settings.PaperStop {
		settings.Start = s.Result
	}
	if j.group.Size() == 1 && group.Rank() > 0 { // one goroutine speaks for all
		settings.Progress = nil
	}
	if s.Result, err = optim.Consensus(ctx, group, p, c.Penalty, settings); err != nil {
		return s, err
	}
	if j.classes != nil && s.sharpness == 0 {
		s.sharpness, err = j.calibrate(ctx, group, shard, s.Result)
	}
	return s, err
}
