package sparsemodel

import (
	"errors"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/data/table"
	"github.com/golearnelm/elm/internal/network/level"
	"github.com/golearnelm/elm/internal/wire"
)

// Levels give each series of dated rows a curve over time, from which a regressor's network
// predicts the departure. The fields are
//
//	Date     string    // the feature that has the time
//	Keys     []string  // the features that tell series apart, from the coarsest
//	Relative []bool    // for each target, whether its level multiplies the output or is added to it
//	Last     float64   // about the last time of training, which stands in for a missing one
//	Knots    []float64 // ascending times
//	Series   []Series
//
// A level follows straight lines between the knots, and is constant beyond them.
type Levels = level.Levels

// A Series is one curve of [Levels]. Its fields are
//
//	Parent int       // the index of an earlier series
//	Key    float64   // a cell of the key after the parent's
//	Values []float64 // the level of each target, at each knot in turn
//
// The first has no parent, and is that of all rows. A row goes from there to the child with its
// cell of each key in turn, for as long as there is one.
type Series = level.Series

// Levels returns a copy of the model's levels, or nil if it has none.
func (m *Model) Levels() *Levels { return m.parts().Levels.Clone() }

// levelTable returns the table of the spec's levels, or nil if it has none.
func (s *Spec) levelTable() (*level.Table, error) {
	if s.Levels == nil {
		return nil, nil
	}
	if s.task() != table.Regression || len(s.Levels.Relative) != len(s.Targets) {
		return nil, errors.New("only a regressor has levels, and then for each target")
	}
	names := make([]string, len(s.Features))
	for j, f := range s.Features {
		names[j] = f.Name
	}
	return level.NewTable(s.Levels, names)
}

// levelStep puts the outputs on their rows' levels. It is nil if there are none.
func levelStep(t *level.Table) step {
	if t == nil {
		return nil
	}
	return func(scores dense.Matrix, x *block, s *scratch) (int, error) {
		return eachRow(scores, x, s, func(outputs, cells []float64) error {
			t.Apply(outputs, cells)
			return nil
		})
	}
}

// explainSteps turns the features' shares of the change in the network's output into shares of
// the change in a prediction, from that of the typical row.
func (m *Model) explainSteps(effects, row []float64, output int, prediction, typical float64) {
	if m.levels == nil {
		m.spec.explainRate(effects, row, prediction, typical)
		return
	}
	usualRow, exposure := m.spec.typicalRow(), 1.0
	own, usual := m.levels.Find(row).Level(output), m.levels.Find(usualRow).Level(output)
	if j := m.spec.exposureIndex(); j >= 0 {
		exposure = (row[j] + usualRow[j]) / 2
	}
	perLevel := exposure
	if m.levels.Relative[output] { // each factor's change counts at the mean of the other
		m.spec.explainRate(effects, row, prediction/own, typical/usual)
		floats.Scale((own+usual)/2, effects)
		perLevel = (prediction/own + typical/usual) / 2
	} else {
		m.spec.explainRate(effects, row, prediction, typical)
	}

	// The date has its change of level in both series, and the keys that differ share the rest.
	date, usualDate := row[m.levels.DateCell], usualRow[m.levels.DateCell]
	byDate := (own - m.levels.FindAt(row, usualDate).Level(output) + m.levels.FindAt(usualRow, date).Level(output) - usual) / 2
	effects[m.levels.DateCell] += perLevel * byDate
	differing := slices.DeleteFunc(slices.Clone(m.levels.KeyCells), func(j int) bool { return row[j] == usualRow[j] })
	for _, j := range differing {
		effects[j] += perLevel * (own - usual - byDate) / float64(len(differing))
	}
}

var levelsSection = wire.Section[Spec]{
	Name:   "levels",
	Needed: func(s *Spec) bool { return s.Levels != nil },
	Layout: func(c *wire.Codec, s *Spec) {
		if c.Reading() {
			s.Levels = new(Levels)
		}
		s.Levels.Layout(c)
	},
}
