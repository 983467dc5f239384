package sparsemodel

import (
	"errors"
	"fmt"
	"slices"

	"github.com/golearnelm/elm/internal/assess/interval"
	"github.com/golearnelm/elm/internal/data/table"
	"github.com/golearnelm/elm/internal/wire"
)

// A Spread describes a regressor's errors in one target, on held-out rows. An
// interval reaches a multiple of a scale to each side of a prediction. Both follow
// straight lines between their points, and are constant beyond them.
type Spread struct {
	// Scales has the usual size of an error at each of the ascending Predictions.
	Predictions, Scales []float64
	// Multiples has the multiple that covers each of the ascending Coverages.
	Coverages, Multiples []float64
	// NonNegative tells that no target was negative, so that an interval stops at 0.
	NonNegative bool
}

// ErrNoIntervals is the error of a regressor that has no record of its errors.
var ErrNoIntervals = errors.New("sparsemodel: the model has no held-out errors to make intervals of, " +
	"since it is too old or its fit held no rows out; train it again")

// Intervals stores, for each of a regressor's predictions for a row, the bounds that
// hold the true value with about the given probability, such as 0.9. That goes for
// rows like those of training. The predictions are from [Model.Scores], and all three
// slices have its length. It does not allocate.
//
// The widths follow the predictions alone. [Model.RowIntervals] also tells a quiet row from a noisy one,
// and by its [Widening] a near date from a far one.
func (m *Model) Intervals(lower, upper, predictions []float64, coverage float64) error {
	err := m.spreadAround(lower, upper, predictions, coverage)
	if err == nil {
		m.widen(lower, upper, predictions, nil)
	}
	return err
}

// spreadAround stores the intervals that the spreads give.
func (m *Model) spreadAround(lower, upper, predictions []float64, coverage float64) error {
	s, n := m.parts(), m.Outputs()
	switch {
	case m.empty():
		return errEmpty
	case s.task() != table.Regression:
		return errors.New("sparsemodel: a classifier has probabilities, not intervals")
	case !(coverage > 0 && coverage < 1):
		return fmt.Errorf("sparsemodel: the coverage is %v, but must be between 0 and 1", coverage)
	case len(s.Spreads) == 0:
		return ErrNoIntervals
	case len(lower) != n || len(upper) != n || len(predictions) != n:
		return fmt.Errorf("sparsemodel: the slices have the lengths %d, %d and %d, but the model has %d outputs", len(lower), len(upper), len(predictions), n)
	}
	for k, p := range predictions {
		spread := interval.Spread(s.Spreads[k])
		if coverage > spread.Widest() {
			return fmt.Errorf("sparsemodel: the model's held-out rows support a coverage of at most %.4g, not %v", spread.Widest(), coverage)
		}
		lower[k], upper[k] = spread.Around(p, coverage)
	}
	return nil
}

func (s Spec) checkSpreads() error {
	if len(s.Spreads) > 0 && (s.task() != table.Regression || len(s.Spreads) != len(s.Targets)) {
		return errors.New("only a regressor has spreads, and then one for each target")
	}
	for _, spread := range s.Spreads {
		if err := interval.Spread(spread).Check(); err != nil {
			return err
		}
	}
	return nil
}

func cloneSpreads(spreads []Spread) (clones []Spread) {
	for _, s := range spreads {
		clones = append(clones, Spread{slices.Clone(s.Predictions), slices.Clone(s.Scales), slices.Clone(s.Coverages), slices.Clone(s.Multiples), s.NonNegative})
	}
	return clones
}

var spreadsSection = wire.Section[Spec]{
	Name: "spreads", Skippable: true,
	Needed: func(s *Spec) bool { return len(s.Spreads) > 0 },
	Layout: func(c *wire.Codec, s *Spec) {
		wire.List(c, &s.Spreads, interval.LeastSpreadBytes, func(spread *Spread) { (*interval.Spread)(spread).Layout(c) })
	},
}
