package refine

import (
	"cmp"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/kernel/lookup"
	"github.com/golearnelm/elm/internal/method/trainer"
	"github.com/golearnelm/elm/internal/survey"
)

// copies returns the number of rows that a data row becomes. Where the layout has timelines,
// each is there twice: as it is, and then undated.
func (l *layout) copies() int {
	if l.undated != nil {
		return 2
	}
	return 1
}

// newRows returns an empty list, with room for so many data rows.
func (f *fit) newRows(n int) *trainer.Rows {
	n *= f.layout.copies()
	return &trainer.Rows{
		Lookups: lookup.NewRows(n, n*f.layout.encoder.MostEntries()),
		Targets: make([]float64, 0, n*len(f.Objective.Outputs)), Weights: make([]float64, 0, n),
	}
}

// encode appends to r the wanted rows of a block, or all if that is nil.
func (f *fit) encode(r *trainer.Rows, b survey.Block, wanted func(i int) bool) error {
	list := make([]int, 0, b.Len())
	for i := range b.Len() {
		if wanted == nil || wanted(i) {
			list = append(list, i)
		}
	}
	l, copies := f.layout, f.layout.copies()
	for _, i := range list {
		if l.undated == nil {
			f.label(r, b, i, 1)
		} else {
			f.label(r, b, i, 1-l.undatedShare())
			f.label(r, b, i, l.undatedShare())
		}
	}
	return r.Lookups.AppendAll(len(list)*copies, l.encoder.MostEntries(), func(dst []lookup.Entry, n int) ([]lookup.Entry, error) {
		rowOf := l.rowOf
		if n%copies > 0 {
			rowOf = l.undated
		}
		entries, err := l.encoder.Append(dst, dense.Row(b.X, list[n/copies]))
		for _, e := range entries {
			if row := rowOf[e.Row]; row != 0 {
				dst = append(dst, lookup.Entry{Row: row, Weight: e.Weight})
			}
		}
		return dst, err
	})
}

// label appends to r the targets and the offsets of a block's row, and a share of its weight.
func (f *fit) label(r *trainer.Rows, b survey.Block, i int, share float64) {
	for k, y := range dense.Row(b.T, i) {
		r.Targets = append(r.Targets, f.Objective.Outputs[k].Encode(y))
	}
	for k := range b.Offsets.Cols {
		units := f.Objective.Outputs[k].Score
		r.Offsets = append(r.Offsets, (dense.Row(b.Offsets, i)[k]-units.Offset)/cmp.Or(units.Scale, 1))
	}
	if f.links != nil {
		outputs := len(f.Objective.Outputs)
		r.Offsets = append(r.Offsets, make([]float64, outputs-b.Offsets.Cols)...)
		f.links.add(r.Offsets[len(r.Offsets)-outputs:], dense.Row(b.X, i))
	}
	r.Weights = append(r.Weights, share*b.W[i])
}
