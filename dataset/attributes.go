package dataset

import (
	"cmp"
	"slices"

	"github.com/sjwhitworth/golearn/base"

	"github.com/golearnelm/elm/internal/data/advice"
	"github.com/golearnelm/elm/internal/data/cell"
	"github.com/golearnelm/elm/internal/data/grid"
)

// recordReadings notes how each kept column was read. A model has one decimal mark.
func (t *table) recordReadings() {
	kept := t.columns.kept()
	file := cell.Reading{
		Missing:      t.settings.Missing,
		DecimalComma: slices.ContainsFunc(kept, func(c *column) bool { return c.decimal == ',' }),
		NoteRows:     t.head.NoteRows,
		ExtraColumns: t.head.Named && len(kept) < len(t.columns),
	}
	file.Grouped = slices.ContainsFunc(kept, func(c *column) bool {
		return c.decimal == file.Mark() && (c.decimal == '.' && c.seen.CommaGroups || c.decimal == ',' && c.seen.PointGroups)
	})
	for _, c := range kept {
		c.reading = file
		c.reading.Content = c.content
		c.reading.Unit, c.reading.Quantity = cmp.Or(c.unit, c.trainedUnit), c.quantity
		if c.kind != Categorical {
			c.reading.Dates, c.reading.Quoted = c.Dates, c.Quoted && c.kind == Numeric
		}
		if c.role == RoleTarget { // which every view for training has
			c.reading.Notices = t.notices(advice.Words{})
		}
	}
}

// attributes returns the attribute of each column, for all the grids of a pass. Each grid replaces
// that of a text by its own.
func (cs columns) attributes() []base.Attribute {
	attributes := make([]base.Attribute, len(cs))
	for i, c := range cs {
		if c.kind != Categorical {
			number := &base.FloatAttribute{Name: c.Name, Precision: featureDecimals}
			grid.SetReading(number, c.reading)
			attributes[i] = number
			continue
		}
		text := &base.CategoricalAttribute{Name: c.Name}
		setValues(text, c.categories)
		grid.SetReading(text, c.reading)
		attributes[i] = text
	}
	return attributes
}
