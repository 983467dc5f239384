package design

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/network/hidden"
	"github.com/golearnelm/elm/internal/survey"
	"github.com/golearnelm/elm/optim"
)

// A Design is the design matrix H of a set, with its targets: as rows, or as their
// sums. It is immutable.
type Design interface {
	// Problem returns the problem of all ranks' rows.
	Problem() *optim.Problem
	// Sums returns a function that gives the sums of those rows. It keeps no more
	// memory than they take.
	Sums() func() (*Sums, error)
	// LeaveOneOut returns sampled rows, with the scores that a solution of the
	// problem would give each if it had been left out. There are at most so many,
	// unless all come as cheaply.
	LeaveOneOut(ctx context.Context, r *optim.Result, rows int) (*survey.HeldOut, error)
	// EstimateLeaveOneOut is LeaveOneOut for each result, from estimated leverages.
	EstimateLeaveOneOut(ctx context.Context, results []*optim.Result, rows int) ([]*survey.HeldOut, error)

	without(ctx context.Context, held []int) (Fold, error)
}

// Design returns the sums of the rows or, where that is smaller, H itself, which several
// ranks rotate.
func (h Hidden) Design(ctx context.Context) (Design, error) {
	switch {
	case h.holdsRows():
		return h.Hold()
	case h.rotates():
		return h.rotate(ctx)
	}
	sums, err := h.Sum(ctx)
	if err != nil {
		return nil, err
	}
	return h.Within(sums)
}

func (h Hidden) holdsRows() bool {
	return h.kernel || h.Group.Size() == 1 && h.Whole() && h.Rows < h.Neurons()
}

// A Fold is the problem of all rows but some of the sample's.
type Fold struct {
	Problem *optim.Problem

	held   []int
	scores func(*optim.Result) (dense.Matrix, error) // of the held rows
}

// Divide splits each rank's sample into n folds of a design of these rows. Rows
// outside the samples are in every fold's problem.
func Divide(ctx context.Context, s *survey.Set, d Design, n int) ([]Fold, error) {
	plan := s.Plan(n, math.MaxInt)
	lists, sizes := make([][]int, plan.Count), make([]float64, plan.Count)
	for k := range lists {
		lists[k] = plan.Held(k)
		sizes[k] = float64(len(lists[k]))
	}
	if err := s.Group.AllReduce(ctx, sizes); err != nil {
		return nil, err
	}
	var folds []Fold
	for k, held := range lists {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if sizes[k] == 0 || sizes[k] == float64(s.Total) {
			continue
		}
		fold, err := d.without(ctx, held)
		if err != nil {
			return nil, err
		}
		folds = append(folds, fold)
	}
	return folds, nil
}

// Predict stores the scores of a solution of the fold's problem in the rows of
// scores that the fold left out. Folds may do so concurrently.
func (f Fold) Predict(scores dense.Matrix, r *optim.Result) error {
	held, err := f.scores(r)
	if err != nil {
		return err
	}
	for k, i := range f.held {
		copy(dense.Row(scores, i), dense.Row(held, k))
	}
	return nil
}

// byRows is a design that holds H.
type byRows struct {
	Hidden
	rows    optim.Rows
	problem *optim.Problem
}

// Hold returns the design that holds H. The set must be whole, and on one rank.
func (h Hidden) Hold() (Design, error) {
	rows := h.forward(new(dense.Matrix), h.Sample)
	problem, err := h.problemOf(rows)
	return byRows{h, rows, problem}, err
}

func (h Hidden) problemOf(rows optim.Rows) (*optim.Problem, error) {
	if h.kernel {
		return optim.FromKernel(rows, h.Schema.Intercept)
	}
	return optim.FromRows(rows, h.Schema.Intercept)
}

func (d byRows) Problem() *optim.Problem { return d.problem }

func (d byRows) Sums() func() (*Sums, error) {
	few := d.On(d.Of(d.Sample)).In(hidden.Double)
	few.Progress = nil
	return sync.OnceValues(func() (*Sums, error) { return few.Sum(context.Background()) })
}

// others lists this rank's rows but the held ones.
func (d byRows) others(held []int) (rest []int) {
	for i := range d.Rows {
		if _, found := slices.BinarySearch(held, i); !found {
			rest = append(rest, i)
		}
	}
	return rest
}

func (d byRows) without(_ context.Context, held []int) (Fold, error) {
	rest := d.others(held)
	all := d.rows.H.RawMatrix()
	if d.kernel {
		all = dense.PickColumns(all, rest)
	}
	problem, err := d.problemOf(optim.Rows{
		H: dense.Wrap(dense.PickRows(all, rest)), T: dense.Wrap(dense.PickRows(d.Sample.T, rest)), Weights: dense.Pick(d.Sample.W, rest),
	})
	h := dense.Wrap(dense.PickRows(all, held))
	return Fold{problem, held, func(r *optim.Result) (dense.Matrix, error) {
		scores, err := r.Predict(h)
		if err != nil {
			return dense.Matrix{}, err
		}
		return scores.RawMatrix(), nil
	}}, err
}

// bySums is a design that holds the sums.
type bySums struct {
	Hidden
	sums      *Sums
	problem   *optim.Problem
	estimated *remembered
}

// Within returns the design of sums that include these rows.
func (h Hidden) Within(sums *Sums) (Design, error) {
	problem, err := sums.Problem(h.Schema.Intercept)
	return bySums{h, sums, problem, new(remembered)}, err
}

func (d bySums) Problem() *optim.Problem { return d.problem }

func (d bySums) Sums() func() (*Sums, error) { return d.sums.Known() }

// without takes the sums of the held rows from the total.
func (d bySums) without(ctx context.Context, held []int) (Fold, error) {
	rows := d.Of(d.Sample.Pick(held))
	rows.Group = d.Group
	sums, err := d.On(rows).Sum(ctx)
	if err != nil {
		return Fold{}, err
	}
	sums.takeFrom(d.sums)
	problem, err := sums.Problem(d.Schema.Intercept)
	return Fold{problem, held, func(r *optim.Result) (dense.Matrix, error) { return d.Scores(r, rows.Sample), nil }}, err
}
