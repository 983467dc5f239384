package solver

import (
	"cmp"
	"context"
	"slices"

	"github.com/golearnelm/elm/internal/data/table"
	"github.com/golearnelm/elm/optim"
	"github.com/golearnelm/elm/parallel"
)

// A Task is a path of solves of a problem that every rank has.
type Task struct {
	Solver    Solver
	Problem   *optim.Problem
	Penalties []optim.Penalty
	Settings  optim.Settings
	// LeaveOneOut tells that the results must keep their formula.
	LeaveOneOut bool
	// Use gets each result, on every rank. Different tasks may call it at once.
	Use func(i int, r *optim.Result) error
}

// Distribute solves each task on one rank, in turn from rank 0, and hands its results to all.
// So ranks divide the work, and have the same bits whatever their processors.
func Distribute(ctx context.Context, group parallel.Reducer, tasks ...Task) error {
	if group.Size() == 1 {
		return table.Chunks(len(tasks), 1, func(k, _, _ int) error {
			t := tasks[k]
			return t.Solver.Path(ctx, t.Problem, t.Penalties, t.Settings, t.Use)
		})
	}
	results := make([][]*optim.Result, len(tasks))
	err := table.Chunks(len(tasks), 1, func(k, _, _ int) error {
		t := tasks[k]
		results[k] = make([]*optim.Result, len(t.Penalties))
		if k%group.Size() != group.Rank() {
			return nil
		}
		return t.Solver.Path(ctx, t.Problem, t.Penalties, t.Settings, func(i int, r *optim.Result) error {
			results[k][i] = r
			if !t.LeaveOneOut {
				results[k][i] = r.Detached()
			}
			return nil
		})
	})
	var problems []*optim.Problem
	for k, t := range tasks {
		problems = append(problems, slices.Repeat([]*optim.Problem{t.Problem}, len(results[k]))...)
	}
	all := slices.Concat(results...)
	if err == nil {
		err = optim.Share(ctx, group, problems, all)
	}
	for _, t := range tasks {
		for i := 0; i < len(t.Penalties) && err == nil; i++ {
			err = cmp.Or(t.Use(i, all[i]), ctx.Err())
		}
		all = all[len(t.Penalties):]
	}
	return err
}

// Solve returns the solution at one penalty, which rank 0 finds for all.
func Solve(ctx context.Context, group parallel.Reducer, l Solver, p *optim.Problem, penalty optim.Penalty, settings optim.Settings) (r *optim.Result, err error) {
	err = Distribute(ctx, group, Task{l, p, []optim.Penalty{penalty}, settings, true, func(_ int, solved *optim.Result) error {
		r = solved
		return nil
	}})
	return r, err
}
