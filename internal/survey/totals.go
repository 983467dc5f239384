package survey

import (
	"cmp"
	"context"

	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/data/table"
)

// Source returns the tables as they were given.
func (d *Digest) Source() table.Source { return d.in.Source }

// Totals returns the weighted sums of a regressor's targets, and of their predictions, over the
// input's rows on all ranks. predict gets some rows at a time, as the columns read them. If it
// reports false, they count in neither sum.
func (s *Schema) Totals(ctx context.Context, in Input, columns []table.Column, predict func(rows dense.Matrix) (dense.Matrix, bool)) (actual, predicted []float64, err error) {
	const blockRows = 1024
	outputs, first := s.Outputs(), 0
	sums := make([]float64, 2*outputs)
	actual, predicted = sums[:outputs], sums[outputs:]
	b := newBlock(blockRows, table.Width(columns), outputs, false)
	for t, err := range in.Source {
		if err != nil {
			return nil, nil, err
		}
		read, errRead := table.Select(t, columns)
		labels, err := in.labeller(t, s.targetColumns(true), first)
		if err := cmp.Or(errRead, err); err != nil {
			return nil, nil, err
		}
		for lo := 0; lo < t.Rows(); lo += blockRows {
			filled, err := b.readCounted(read, labels, lo, min(lo+blockRows, t.Rows()))
			if err := cmp.Or(err, ctx.Err()); err != nil {
				return nil, nil, err
			}
			if filled == 0 {
				continue
			}
			predictions, ok := predict(dense.Rows(b.X, 0, filled))
			for i := 0; ok && i < filled; i++ {
				floats.AddScaled(actual, b.W[i], dense.Row(b.T, i))
				floats.AddScaled(predicted, b.W[i], dense.Row(predictions, i))
			}
		}
		first += t.Rows()
	}
	return actual, predicted, in.Group.AllReduce(ctx, sums)
}

// readCounted stores those of a table's rows lo to hi-1 that have a weight, and counts them.
func (b Block) readCounted(read table.Reader, labels *labeller, lo, hi int) (filled int, err error) {
	for i := lo; i < hi; i++ {
		targets, weight, err := labels.at(i)
		if err != nil {
			return 0, err
		}
		if weight == 0 {
			continue
		}
		if err := read(dense.Row(b.X, filled), i); err != nil {
			return 0, err
		}
		copy(dense.Row(b.T, filled), targets)
		b.W[filled] = weight
		filled++
	}
	return filled, nil
}
