package train

import (
	"github.com/golearnelm/elm/internal/data/cell"
	"github.com/golearnelm/elm/internal/data/table"
	"github.com/golearnelm/elm/sparsemodel"
)

// Columns returns those by which [table.Select] reads a table's rows for a model.
func Columns(m *sparsemodel.Model) []table.Column {
	readings, features := cell.Readings(m.Reading()), m.Features()
	columns := make([]table.Column, len(features))
	for j, f := range features {
		columns[j] = table.Column{Name: f.Name, Categorical: len(f.Categories) > 0, Categories: f.Categories, Reading: readings.Of(f.Name), Trained: true}
		if columns[j].Categorical {
			columns[j].Store = table.StoreOf(m, j)
		}
	}
	return columns
}
