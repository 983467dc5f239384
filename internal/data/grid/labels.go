package grid

import (
	"github.com/sjwhitworth/golearn/base"

	"github.com/golearnelm/elm/internal/data/cell"
	"github.com/golearnelm/elm/internal/data/dense"
)

// Labels returns the grid with a class column for each named label, which says yes where
// its probability is above a half. The columns take after those of like, as for [Classes].
func Labels(names []string, words []cell.YesNo, like *Table, probabilities dense.Matrix) base.FixedDataGrid {
	attributes, cells := make([]base.Attribute, len(names)), make([][2][]byte, len(names))
	for k, name := range names {
		own := like.Attribute(name)
		_, text := own.(*base.CategoricalAttribute)
		a := classAttribute(name, []string{words[k].No, words[k].Yes}, words[k].Yes == "1" && !text, own)
		attributes[k], cells[k] = a, [2][]byte{a.GetSysValFromString(words[k].No), a.GetSysValFromString(words[k].Yes)}
	}
	g, specs := classGrid(probabilities.Rows, attributes...)
	for i := range probabilities.Rows {
		for k, p := range dense.Row(probabilities, i) {
			answer := cells[k][0]
			if p > 0.5 {
				answer = cells[k][1]
			}
			g.Set(specs[k], i, answer)
		}
	}
	return g
}
