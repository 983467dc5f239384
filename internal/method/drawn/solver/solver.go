// Package solver finds output weights under each measure of training error that has
// an exact method, on one rank or shared among several.
package solver

import (
	"context"

	"github.com/golearnelm/elm/optim"
)

// A Solver is a measure of the training error, with its solver.
type Solver interface {
	// Path solves at each penalty in turn, and hands each result to use.
	Path(ctx context.Context, p *optim.Problem, penalties []optim.Penalty, settings optim.Settings, use func(int, *optim.Result) error) error
	// Rough returns settings that solve closely enough to validate: their error is
	// small beside the noise of a held-out score.
	Rough(settings optim.Settings) optim.Settings
}

// LeastSquares is C/2 ‖HB − T‖².
type LeastSquares struct {
	// Budget, if not zero, is the most neurons that survive. A solution is then the
	// ridge refit on its survivors, or on a greedy choice of them.
	Budget int
}

// Rough implements Solver.
func (LeastSquares) Rough(settings optim.Settings) optim.Settings {
	return optim.Settings{Tolerance: 5e-3, MaxIterations: 500, Rho: settings.Rho}
}

// Path implements Solver. Each solve starts from the last.
func (l LeastSquares) Path(ctx context.Context, p *optim.Problem, penalties []optim.Penalty, settings optim.Settings, use func(int, *optim.Result) error) error {
	if only := penalties[0]; len(penalties) == 1 && only.Lambda1 == 0 && only.Lambda2 == 1 && l.Budget == 0 { // also for kernels
		if err := ctx.Err(); err != nil {
			return err
		}
		r, err := optim.Ridge(p, only.C)
		if err != nil {
			return err
		}
		return use(0, r)
	}
	i := 0
	for r, err := range optim.Path(ctx, p, penalties, settings) {
		if err == nil && l.Budget > 0 {
			r, err = l.trim(ctx, p, penalties[i], r)
		}
		if err == nil {
			err = use(i, r)
		}
		if err != nil {
			return err
		}
		i++
	}
	return nil
}

func (l LeastSquares) trim(ctx context.Context, p *optim.Problem, penalty optim.Penalty, r *optim.Result) (*optim.Result, error) {
	trimmed, err := optim.Greedy(ctx, p, penalty, r.Support(), l.Budget)
	if err == nil {
		trimmed.Iterations, trimmed.Converged, trimmed.Rho = r.Iterations, r.Converged, r.Rho
	}
	return trimmed, err
}

// LeastAbsolute is C ‖HB − T‖₁. Its problem must hold the rows of H.
type LeastAbsolute struct{}

// Rough implements Solver. This solver's steps cost far more than LeastSquares's.
func (LeastAbsolute) Rough(optim.Settings) optim.Settings {
	return optim.Settings{Tolerance: 0.02, MaxIterations: 300}
}

// Path implements Solver.
func (LeastAbsolute) Path(ctx context.Context, p *optim.Problem, penalties []optim.Penalty, settings optim.Settings, use func(int, *optim.Result) error) error {
	for i, penalty := range penalties {
		r, err := optim.Absolute(ctx, p, penalty, settings)
		if err == nil {
			err = use(i, r)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
