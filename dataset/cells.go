package dataset

import (
	"context"
	"errors"
	"fmt"
	"iter"

	"github.com/golearnelm/elm/dataset/internal/layout"
	"github.com/golearnelm/elm/internal/data/advice"
)

// Find returns the positions in [Summary.Columns] of some columns, which are given
// as an [Option] takes them. An error calls them by the name of the option.
func (f *File) Find(option string, columns ...string) ([]int, error) {
	found, err := f.table.lookUp(advice.Option(option), columns)
	if err != nil {
		return nil, inFile(f.name, err)
	}
	positions := make([]int, len(found))
	for i, c := range found {
		positions[i] = c.Index
	}
	return positions, nil
}

// Cells returns, for each row of [File.Grid], the text of some columns as it was
// typed, less any quotes and surrounding spaces. The positions are in
// [Summary.Columns], and may be those of left-out columns. An error ends the sequence.
func (f *File) Cells(ctx context.Context, positions ...int) iter.Seq2[[]string, error] {
	return func(yield func([]string, error) bool) {
		t, targets := f.table, f.table.columns.withRole(RoleTarget)
		for _, j := range positions {
			if j < 0 || j >= len(t.columns) {
				yield(nil, inFile(f.name, fmt.Errorf("none of the %d columns has the position %d", len(t.columns), j)))
				return
			}
		}
		left := t.keptRows()
		_, err := t.eachRowAsWritten(ctx, func(r *layout.Row) error {
			if t.settings.schema.forTraining() && targets.areMissingIn(r) {
				return nil
			}
			cells := make([]string, len(positions))
			for i, j := range positions {
				cells[i] = string(r.CellOf(t.columns[j].Column))
			}
			left--
			if !yield(cells, nil) {
				return errStop
			}
			return nil
		})
		if err == nil && left != 0 {
			err = errChanged
		}
		if err != nil && !errors.Is(err, errStop) {
			yield(nil, inFile(f.name, err))
		}
	}
}
