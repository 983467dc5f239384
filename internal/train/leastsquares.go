package train

import (
	"github.com/golearnelm/elm/internal/method/drawn/solver"
	"github.com/golearnelm/elm/internal/method/drawn/tune"
	"github.com/golearnelm/elm/optim"
)

// LeastSquares is ELM and GR-ELM: the squared loss under a penalty.
type LeastSquares struct{ Drawn }

func (m LeastSquares) summed() Drawn { return m.Drawn }

func (m LeastSquares) fit(r *run) (*solution, error) {
	c, err := m.choose(r)
	if err != nil {
		return nil, err
	}
	s, err := m.solve(r, c)
	if err != nil {
		return nil, err
	}
	s.statistics, err = m.statistics(r, c, c.Design.Sums())
	return s, err
}

// solve returns the solution of a choice under the squared loss.
func (d Drawn) solve(r *run, c *tune.Choice) (*solution, error) {
	result, path, err := d.results(r, c)
	if err != nil {
		return nil, err
	}
	defer result.Release()
	s := d.solution(r, c, result)
	r.noteUnconverged(result)
	if c.Path != nil {
		s.withPath(c, path)
		return s, nil
	}
	s.held = c.Held
	if s.held == nil {
		s.held, err = d.heldOut(r, c, result)
	}
	return s, err
}

// results solves at the chosen penalty, and at each point of the choice's path.
func (d Drawn) results(r *run, c *tune.Choice) (chosen *optim.Result, path []*optim.Result, err error) {
	p, err := c.Problem(r.ctx)
	if err == nil && c.Path != nil {
		path, err = d.solvePath(r, c)
	}
	switch {
	case err != nil:
		return nil, nil, err
	case c.Path != nil && !d.Solver.PaperStop:
		return path[c.Chosen], path, nil
	}
	chosen, err = solver.Solve(r.ctx, c.Hidden.Group, solver.LeastSquares{Budget: d.Budget}, p, c.Penalty, d.Solver)
	return chosen, path, err
}

// solvePath returns the solution at each point, which the search may have found already.
func (d Drawn) solvePath(r *run, c *tune.Choice) (results []*optim.Result, err error) {
	penalties := make([]optim.Penalty, len(c.Path))
	for i, point := range c.Path {
		penalties[i], results = point.Penalty, append(results, point.Result)
	}
	if results[0] == nil {
		results, err = d.SolvePath(r.ctx, c, penalties, false)
	}
	for i, result := range results {
		results[i] = result.Detached()
	}
	return results, err
}

// withPath gives a drawn layer's solution the results of its choice's path.
func (s *solution) withPath(c *tune.Choice, results []*optim.Result) {
	for i, point := range c.Path {
		net := s.network.(solved)
		net.result = results[i]
		chosen := Chosen{WeightScale: c.Scale, C: point.Penalty.C, Lambda1: point.Penalty.Lambda1}
		s.path = append(s.path, &candidate{network: net, chosen: chosen, objective: net.result.Objective, score: point.Score, held: point.Held})
	}
	s.point, s.held = c.Chosen, c.Path[c.Chosen].Held
}
