package links

import (
	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/data/dense"
)

// centre corrects a result, which is in the units of training, as its objective asks.
func (f *fit) centre(r *Result) error {
	switch {
	case f.objective.KeepsTotals:
		return f.balance(r)
	case f.objective.Level > 0 && f.Plan.Count > 0:
		return f.objective.Align(f.Pool, 1, r.Intercept, r.Scores, dense.PickRows(f.t, r.Held), dense.Pick(f.Sample.W, r.Held))
	}
	return nil
}

// balance has a result predict the total of all training rows.
func (f *fit) balance(r *Result) error {
	const blockRows = 1024
	layer, totals := r.Layer.Sparse(make([]float64, f.inputs.given)), f.objective.NewTotals()
	for lo := 0; lo < f.t.Rows; lo += blockRows {
		hi := min(lo+blockRows, f.t.Rows)
		h, scores := dense.New(hi-lo, r.B.Rows), dense.New(hi-lo, r.B.Cols)
		layer.Forward(h, f.Sample.Sparse.Slice(lo, hi))
		dense.Mul(scores, h, r.B)
		for i := lo; i < hi; i++ {
			row := dense.Row(scores, i-lo)
			floats.Add(row, r.Intercept)
			f.objective.Link(row)
			f.objective.Count(totals, row, dense.Row(f.t, i), f.weights[i])
		}
	}
	err := f.Sum(totals)
	f.objective.Balance(r.B, r.Intercept, totals, false)
	return err
}
