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

// Unseen sorts out the surveyed rows' categories that a schema would not recognise. It returns
// its features, each with those that have now come in two rows or more, and the others by feature.
func (s *Survey) Unseen(known *Schema) (columns []table.Column, once map[string][]string) {
	columns, once = known.featureColumns(), make(map[string][]string)
	for j, c := range columns {
		categories, onceNow := cell.NewCategories(c.Categories), s.features[j].Once()
		columns[j].Categories = nil
		for _, text := range s.features[j].Seen() {
			_, unseen := c.Reading.Category(categories, text)
			switch {
			case !unseen:
			case inSorted(onceNow, text) && !inSorted(known.Once[c.Name], text):
				once[c.Name] = append(once[c.Name], text)
			default:
				columns[j].Categories = append(columns[j].Categories, text)
			}
		}
		if len(c.Categories)+len(columns[j].Categories) == 0 && len(once[c.Name]) > 0 { // a blank column has shown its kind
			columns[j].Categories = []string{cell.Unknown}
		}
	}
	return columns, once
}

func inSorted(list []string, text string) bool {
	_, found := slices.BinarySearch(list, text)
	return found
}

// WithOnce returns the schema with further categories that have come in one row, and without
// those that its encoder now has.
func (s *Schema) WithOnce(more map[string][]string) *Schema {
	next := *s
	next.Once = make(map[string][]string)
	for _, f := range s.Encoder.Features() {
		once := slices.Compact(slices.Sorted(slices.Values(slices.Concat(s.Once[f.Name], more[f.Name]))))
		once = slices.DeleteFunc(once, func(text string) bool { return inSorted(f.Categories, text) })
		if len(once) > 0 {
			next.Once[f.Name] = once
		}
	}
	return &next
}

// Plus returns a copy of the rows of both blocks. b may be zero.
func (b Block) Plus(o Block) Block {
	return Block{X: stack(b.X, o.X), T: stack(b.T, o.T), W: slices.Concat(b.W, o.W), Index: slices.Concat(b.Index, o.Index), Place: slices.Concat(b.Place, o.Place)}
}

// stack returns the rows of two contiguous matrices.
func stack(upper, lower dense.Matrix) dense.Matrix {
	return dense.Over(slices.Concat(upper.Data, lower.Data), upper.Rows+lower.Rows, lower.Cols)
}
