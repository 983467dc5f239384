package golearnelm

import (
	"github.com/sjwhitworth/golearn/base"

	"github.com/golearnelm/elm/internal/data/cell"
	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/data/grid"
	"github.com/golearnelm/elm/sparsemodel"
)

// labelGrid returns the grid of the likelier answer for each of a model's labels.
func labelGrid(m *sparsemodel.Model, like *grid.Table, probabilities dense.Matrix) base.FixedDataGrid {
	var words []cell.YesNo
	for _, w := range m.YesNo() {
		words = append(words, cell.YesNo(w))
	}
	return grid.Labels(m.Targets(), words, like, probabilities)
}
