package survey

import (
	"fmt"
	"slices"

	"github.com/golearnelm/elm/internal/data/cell"
	"github.com/golearnelm/elm/internal/data/table"
	"github.com/golearnelm/elm/internal/encode"
	"github.com/golearnelm/elm/internal/wire"
)

// readings collects how the cells of the surveyed columns were written.
func (f *findings) readings() (all cell.Readings) {
	for _, list := range [][]encode.Summary{f.features, f.targets} {
		for j := range list {
			all.Add(list[j].Name, list[j].Reading)
		}
	}
	return all
}

// layoutReadings visits the readings of columns that have been visited.
func (f *findings) layoutReadings(c *wire.Codec) {
	all := f.readings()
	all.Layout(c)
	c.Bool(&all.NoteRows)
	c.Strings(&all.Quoted)
	if c.Reading() {
		f.setReadings(all)
	}
}

func (f *findings) setReadings(all cell.Readings) {
	for _, list := range [][]encode.Summary{f.features, f.targets} {
		for j := range list {
			list[j].Reading = all.Of(list[j].Name)
		}
	}
}

// absorbReadings adds what another rank's file has shown, such as the dates of a
// column that is blank in this one.
func (f *findings) absorbReadings(o findings) error {
	all := f.readings()
	for _, s := range slices.Concat(o.features, o.targets) {
		all.Add(s.Name, s.Reading)
		if unit := s.Reading.Unit; unit != "" && unit != all.Units[s.Name] {
			return fmt.Errorf("its column %q has the unit %q, not %q", s.Name, unit, all.Units[s.Name])
		}
	}
	f.setReadings(all)
	return nil
}

// featureColumns returns the columns that the encoder reads, with their readings.
func (s *Schema) featureColumns() []table.Column {
	columns := s.Encoder.Columns()
	for j := range columns {
		columns[j].Reading, columns[j].Trained = s.Readings.Of(columns[j].Name), true
	}
	return columns
}
