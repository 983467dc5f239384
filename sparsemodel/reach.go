package sparsemodel

import (
	"cmp"
	"fmt"

	"github.com/golearnelm/elm/internal/assess/interval"
	"github.com/golearnelm/elm/internal/wire"
)

// A Reach describes a regressor's errors in one target, by the held-out rows that they came from.
// An interval reaches a multiple of the product of its factors to each side of a prediction.
type Reach struct {
	Factors []Factor
	// Below and Above have the multiples that cover each of the ascending Coverages.
	Coverages, Below, Above []float64
}

// A Factor scales the width of an interval. Its fields are
//
//	Feature       int       // whose cell it reads, or −1 for the prediction
//	Categorical   bool      // the knots are indexes of categories
//	Knots, Scales []float64 // the factor at each ascending knot
//	Other         float64   // the factor of a missing value, or of any other category
//
// For a number it follows straight lines between the knots, and is constant beyond them.
type Factor = interval.Factor

// RowIntervals is [Model.Intervals] for a row and its predictions. The bounds are wider for rows
// like those that the model erred on, and may lie unevenly about a prediction. It does not allocate.
func (m *Model) RowIntervals(lower, upper, predictions, row []float64, coverage float64) error {
	if err := cmp.Or(m.checkWidth(len(row)), m.spreadAround(lower, upper, predictions, coverage)); err != nil {
		return err
	}
	s := m.scratch.Get().(*scratch)
	defer m.scratch.Put(s)
	wide, err := m.rowWithScores(row, s)
	if err != nil {
		return fmt.Errorf("sparsemodel: %w", err)
	}
	for k, r := range m.spec.Reaches {
		if reach := interval.Reach(r); coverage <= reach.Widest() {
			lower[k], upper[k] = reach.Around(predictions[k], wide, coverage)
			lower[k] = interval.Spread(m.spec.Spreads[k]).Floor(lower[k], predictions[k])
		}
	}
	m.widen(lower, upper, predictions, wide)
	return nil
}

func (s Spec) checkReaches() error {
	if len(s.Reaches) > 0 && len(s.Reaches) != len(s.Spreads) {
		return fmt.Errorf("there are %d reaches, but there must be none, or one for each of the %d spreads", len(s.Reaches), len(s.Spreads))
	}
	for _, r := range s.Reaches {
		if err := interval.Reach(r).Check(s.encoded()); err != nil {
			return err
		}
	}
	return nil
}

func cloneReaches(reaches []Reach) (clones []Reach) {
	for _, r := range reaches {
		clones = append(clones, Reach(interval.Reach(r).Clone()))
	}
	return clones
}

var reachesSection = wire.Section[Spec]{
	Name: "reaches", Skippable: true,
	Needed: func(s *Spec) bool { return len(s.Reaches) > 0 },
	Layout: func(c *wire.Codec, s *Spec) {
		wire.List(c, &s.Reaches, interval.LeastReachBytes, func(r *Reach) { (*interval.Reach)(r).Layout(c) })
	},
}
