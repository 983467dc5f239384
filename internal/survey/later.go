package survey

import (
	"slices"

	"github.com/golearnelm/elm/internal/data/cell"
	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/data/table"
)

// This file has what it takes to add rows to those of an earlier fit.

// columnsIn returns the features to read from a later table. One that has been blank
// so far is of the kind that the table gives it.
func (s *Schema) columnsIn(t table.Table) []table.Column {
	columns := s.featureColumns()
	for j, f := range s.Encoder.Features() {
		if f.Blank() {
			columns[j].Categorical = slices.ContainsFunc(t.Columns(), func(c table.Column) bool { return c.Name == f.Name && c.Categorical })
		}
	}
	return columns
}

// Unseen returns the features of the schema whose columns were surveyed, each with the
// rows' categories that it would not recognise.
func (s *Survey) Unseen(known *Schema) []table.Column {
	columns := known.featureColumns()
	for j, c := range columns {
		categories := cell.NewCategories(c.Categories)
		columns[j].Categories = slices.DeleteFunc(s.features[j].Seen(), func(text string) bool {
			_, unseen := c.Reading.Category(categories, text)
			return !unseen
		})
	}
	return columns
}

// Plus returns a copy of the rows of both blocks. b may be zero.
func (b Block) Plus(o Block) Block {
	return Block{X: stack(b.X, o.X), T: stack(b.T, o.T), W: slices.Concat(b.W, o.W), Index: slices.Concat(b.Index, o.Index), Place: slices.Concat(b.Place, o.Place)}
}

// stack returns the rows of two contiguous matrices.
func stack(upper, lower dense.Matrix) dense.Matrix {
	return dense.Over(slices.Concat(upper.Data, lower.Data), upper.Rows+lower.Rows, lower.Cols)
}
