package tune

import (
	"context"

	"github.com/golearnelm/elm/optim"
)

// Solve returns the solution at one penalty. With a budget, that is the ridge
// refit on its survivors, or on a greedy choice of them if they are too many.
func Solve(ctx context.Context, p *optim.Problem, penalty optim.Penalty, budget int, settings optim.Settings) (r *optim.Result, err error) {
	err = solveEach(ctx, p, []optim.Penalty{penalty}, budget, settings, func(_ int, solved *optim.Result) error {
		r = solved
		return nil
	})
	return r, err
}

// solveEach is Solve for each penalty in turn, with warm starts.
func solveEach(ctx context.Context, p *optim.Problem, penalties []optim.Penalty, budget int, settings optim.Settings, use func(int, *optim.Result) error) error {
	if only := penalties[0]; len(penalties) == 1 && only.Lambda1 == 0 && only.Lambda2 == 1 && budget == 0 { // also for kernels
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
		if err == nil && budget > 0 {
			r, err = trim(ctx, p, penalties[i], r, budget)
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

func trim(ctx context.Context, p *optim.Problem, penalty optim.Penalty, r *optim.Result, budget int) (*optim.Result, error) {
	trimmed, err := optim.Greedy(ctx, p, penalty, r.Support(), budget)
	if err == nil {
		trimmed.Iterations, trimmed.Converged, trimmed.Rho = r.Iterations, r.Converged, r.Rho
	}
	return trimmed, err
}
