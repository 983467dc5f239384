package train

import (
	"context"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/method/drawn/design"
	"github.com/golearnelm/elm/internal/method/drawn/solver"
	"github.com/golearnelm/elm/internal/network/hidden"
	"github.com/golearnelm/elm/internal/survey"
)

// A recursion is a ridge fit that takes a few rows at a time. It puts off adding them
// to the sums, since to copy those costs more than all the rest. It is immutable.
type recursion struct {
	solver *solver.Recursive
	schema *survey.Schema
	totals design.Totals

	// The sums are those of base, multiplied by decay, and of the rows since.
	base  *design.Sums
	decay float64
	since survey.Block
}

// suitsRecursion reports whether the update is a ridge fit, with so few rows that a
// new factorisation would cost more.
func (u *update) suitsRecursion(batch *survey.Set) bool {
	const neuronsPerRow = 256 // measured: a row waits on memory, and a factorisation does not
	ridge := u.solveAt.Lambda1 == 0 && u.drawn.Budget == 0 && u.solveAt.C*u.leastShift <= u.solveAt.Lambda2
	return ridge && batch.Whole() && batch.Sample.Sparse == nil && batch.Rows <= max(len(u.layer.Bias)/neuronsPerRow, 1)
}

// recurse adds a batch to the earlier fit's recursion, or else starts one.
func (u *update) recurse(earlier *Fitted, batch *survey.Set, forget float64) (*Fitted, error) {
	next, err := u.continued(earlier.recursion, batch, forget)
	if next == nil && err == nil {
		next, err = u.restarted(batch, forget)
	}
	switch {
	case err != nil:
		return nil, err
	case next == nil:
		return u.solve(earlier.start, nil)
	}
	f, err := u.finish(next.solver.Result(), next.totals)
	if err != nil {
		return nil, err
	}
	f.recursion = next
	return f, nil
}

// continued returns the recursion with the batch, or nil if it cannot take that.
func (u *update) continued(r *recursion, batch *survey.Set, forget float64) (*recursion, error) {
	if r == nil || r.schema != u.schema || r.solver.Penalty() != u.solveAt {
		return nil, nil
	}
	rows := design.Through(batch, u.layer).In(hidden.Double)
	next := &recursion{schema: r.schema, totals: slices.Clone(r.totals), base: r.base, decay: forget * r.decay}
	for h, err := range rows.Stream(u.run.ctx, batch.Rows) { // which is one block
		if err != nil {
			return nil, err
		}
		held := &survey.HeldOut{Block: batch.Sample}
		next.solver, held.Scores = r.solver.Add(h, forget)
		u.remember(held)
	}
	if next.solver == nil {
		return nil, nil
	}
	floats.Scale(forget, next.totals)
	for i, w := range batch.Sample.W {
		next.totals[0] += w
		floats.AddScaled(next.totals[1:], w, dense.Row(batch.Sample.T, i))
	}
	next.since = r.since.Plus(batch.Sample)
	floats.Scale(forget, next.since.W[:r.since.Len()])

	since := rows.On(batch.Of(next.since))
	since.Progress = nil
	base, decay := next.base, next.decay // so that statistics do not keep the solver
	u.Rows, u.leastShift = u.Rows+int64(batch.Rows), forget*u.leastShift
	u.sums = sync.OnceValues(func() (*design.Sums, error) {
		sums, err := since.Sum(context.Background())
		if err != nil {
			return nil, err
		}
		return base.Times(decay).Plus(sums), nil
	})
	return next, nil
}

// restarted adds the batch to the sums, and returns their recursion. That is nil if
// they are too near to singular.
func (u *update) restarted(batch *survey.Set, forget float64) (*recursion, error) {
	if err := u.add(u.run.ctx, batch, forget); err != nil {
		return nil, err
	}
	sums, err := u.sums()
	if err != nil {
		return nil, err
	}
	solver := solver.NewRecursive(sums.Matrix(), len(u.layer.Bias), u.schema.Intercept, u.solveAt)
	if solver == nil {
		return nil, nil
	}
	return &recursion{solver: solver, schema: u.schema, totals: sums.Totals(), base: sums, decay: 1}, nil
}
