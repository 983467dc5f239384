package pipeline

import (
	"context"

	"github.com/golearnelm/elm/internal/dense"
	"github.com/golearnelm/elm/optim"
)

// A Fold is the problem of all rows but some of the sample's.
type Fold struct {
	Problem *optim.Problem
	// Held lists the rows of this rank's sample that are left out.
	Held []int

	hidden *Hidden
	rows   dense.Matrix // the held rows of H, if H is held, or else their inputs
}

// Folds deals each rank's sample into n folds. Rows outside the samples are in
// every fold's problem. A fold's sums are the total less those of its own rows.
func (h *Hidden) Folds(ctx context.Context, n int, dealer Dealer) ([]Fold, error) {
	var folds []Fold
	for _, list := range h.Sample.deal(n, dealer) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if h.Group.Size() == 1 && (len(list) == 0 || len(list) == h.Rows) {
			continue
		}
		f := Fold{Held: list, hidden: h}
		var err error
		if h.held() {
			err = f.fromRows()
		} else {
			err = f.fromSums(ctx)
		}
		if err != nil {
			return nil, err
		}
		folds = append(folds, f)
	}
	return folds, nil
}

func (f *Fold) fromRows() (err error) {
	h := f.hidden
	all := h.allRows().H.RawMatrix()
	var rest []int
	for i, next := 0, 0; i < h.Rows; i++ {
		if next < len(f.Held) && f.Held[next] == i {
			next++
		} else {
			rest = append(rest, i)
		}
	}
	if h.Form == Kernel {
		all = dense.PickColumns(all, rest)
	}
	f.rows = dense.PickRows(all, f.Held)
	f.Problem, err = h.problemOf(optim.Rows{
		H: dense.Wrap(dense.PickRows(all, rest)), T: dense.Wrap(dense.PickRows(h.Sample.T, rest)), Weights: dense.Pick(h.Sample.W, rest),
	})
	return err
}

func (f *Fold) fromSums(ctx context.Context) error {
	h := f.hidden
	total, err := h.Sums(ctx)
	if err != nil {
		return err
	}
	held := h.Sample.Pick(f.Held)
	sums := NewSums(h.Neurons(), h.Schema.Outputs())
	sums.accumulate(h.pack(), held)
	if sums, err = sums.over(ctx, h.Group); err != nil {
		return err
	}
	sums.takeFrom(total)
	f.rows = held.X
	f.Problem, err = sums.Problem(h.Intercept)
	return err
}

// Predict stores the scores of a solution of the fold's problem in the rows of
// scores that the fold left out. Folds may do so concurrently.
func (f Fold) Predict(scores dense.Matrix, r *optim.Result) error {
	var held dense.Matrix
	if f.hidden.held() {
		predicted, err := r.Predict(dense.Wrap(f.rows))
		if err != nil {
			return err
		}
		held = predicted.RawMatrix()
	} else {
		held = f.hidden.Scores(r, f.rows)
	}
	for k, i := range f.Held {
		copy(dense.Row(scores, i), dense.Row(held, k))
	}
	return nil
}
