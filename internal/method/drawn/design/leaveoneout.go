package design

import (
	"cmp"
	"context"
	"sync"

	"gonum.org/v1/gonum/mat"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/network/hidden"
	"github.com/golearnelm/elm/internal/survey"
	"github.com/golearnelm/elm/optim"
)

// A formula gives a result's leave-one-out scores for some of its rows.
type formula func(*optim.Result, optim.Rows) (*mat.Dense, error)

func only(held []*survey.HeldOut, err error) (*survey.HeldOut, error) {
	if err != nil {
		return nil, err
	}
	return held[0], nil
}

func (d byRows) LeaveOneOut(ctx context.Context, r *optim.Result, _ int) (*survey.HeldOut, error) {
	return only(d.leaveOut(ctx, (*optim.Result).LeaveOneOut, r))
}

func (d byRows) EstimateLeaveOneOut(ctx context.Context, results []*optim.Result, _ int) ([]*survey.HeldOut, error) {
	return d.leaveOut(ctx, (*optim.Result).EstimateLeaveOneOut, results...)
}

func (d byRows) leaveOut(ctx context.Context, f formula, results ...*optim.Result) (held []*survey.HeldOut, err error) {
	for _, r := range results {
		if d.Sample.Len() == 0 { // the other ranks have all the rows
			held = append(held, &survey.HeldOut{Block: d.Sample, Scores: dense.New(0, d.Schema.Outputs())})
			continue
		}
		scores, err := f(r, d.rows)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		held = append(held, &survey.HeldOut{Block: d.Sample, Scores: scores.RawMatrix()})
	}
	return held, nil
}

func (d bySums) LeaveOneOut(ctx context.Context, r *optim.Result, rows int) (*survey.HeldOut, error) {
	if d.Layer.Precision == hidden.Single { // exact leverages, in float64, would take a sixth of a small fit
		return only(d.leaveOut(ctx, (*optim.Result).EstimateLeaveOneOut, d.Some(rows), dense.Matrix{}, r))
	}
	return only(d.leaveOut(ctx, (*optim.Result).LeaveOneOut, d.Some(rows), dense.Matrix{}, r))
}

// remembered are the rows of a design's estimates, of which a search asks for several.
type remembered struct {
	sync.Mutex
	asked int
	some  survey.Block
	h     dense.Matrix // their H, if it is worth its memory
}

func (d bySums) EstimateLeaveOneOut(ctx context.Context, results []*optim.Result, rows int) ([]*survey.HeldOut, error) {
	const (
		manyInputs   = 96      // from which H is slower to compute than to keep
		mostElements = 1 << 22 // 32 MiB
	)
	r := d.estimated
	r.Lock()
	defer r.Unlock()
	if r.asked != rows {
		r.asked, r.some, r.h = rows, d.Some(rows), dense.Matrix{}
		if d.Schema.Encoder.Inputs() >= manyInputs && r.some.Len() <= mostElements/d.Neurons() {
			d.forward(&r.h, r.some)
		}
	}
	return d.leaveOut(ctx, (*optim.Result).EstimateLeaveOneOut, r.some, r.h, results...)
}

// leaveOut scores some rows. Unless their H is given, it computes each block of it
// once for all results.
func (d bySums) leaveOut(ctx context.Context, f formula, some survey.Block, h dense.Matrix, results ...*optim.Result) ([]*survey.HeldOut, error) {
	const blockRows = 256 // of H, which then stays in cache
	held := make([]*survey.HeldOut, len(results))
	for i := range held {
		held[i] = &survey.HeldOut{Block: some, Scores: dense.New(some.Len(), some.T.Cols)}
	}
	buffer, release := dense.Borrow(blockRows, d.Neurons())
	defer release()
	for lo := 0; lo < some.Len(); lo += blockRows {
		hi := min(lo+blockRows, some.Len())
		var block optim.Rows
		if part := some.Slice(lo, hi); h.Rows == 0 {
			block = d.forward(&buffer, part)
		} else {
			block = optim.Rows{H: dense.Wrap(dense.Rows(h, lo, hi)), T: dense.Wrap(part.T), Weights: part.W}
		}
		for i, r := range results {
			part, err := f(r, block)
			if err = cmp.Or(err, ctx.Err()); err != nil {
				return nil, err
			}
			dense.Copy(dense.Rows(held[i].Scores, lo, hi), part.RawMatrix())
		}
	}
	return held, nil
}
