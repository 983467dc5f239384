package sparsemodel

import (
	"errors"
	"slices"

	"github.com/golearnelm/elm/internal/assess/interval"
	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/wire"
)

// A Widening multiplies the width of a target's intervals, for a row that is later than
// those of training.
type Widening struct {
	// Feature is the index of the time, and Last is about its last value in training.
	Feature int
	Last    float64
	// Just past Last the factor is Start, and it grows by Growth in each Horizon.
	Start, Growth, Horizon float64
}

// widen moves the bounds of intervals away from their predictions. Without a row it takes the
// middle of the horizon.
func (m *Model) widen(lower, upper, predictions, row []float64) {
	for k, w := range m.spec.Widenings {
		distance, p := w.Horizon/2, predictions[k]
		if row != nil {
			distance = row[w.Feature] - w.Last
		}
		if distance > 0 {
			factor := w.Start + w.Growth*distance/w.Horizon
			lower[k], upper[k] = interval.Spread(m.spec.Spreads[k]).Floor(p-factor*(p-lower[k]), p), p+factor*(upper[k]-p)
		}
	}
}

func (s *Spec) checkWidenings() error {
	unsound := slices.ContainsFunc(s.Widenings, func(w Widening) bool {
		return w.Feature < 0 || w.Feature >= len(s.Features) ||
			w.Start <= 0 || w.Growth < 0 || w.Horizon <= 0 || !dense.Finite([]float64{w.Last, w.Start, w.Growth, w.Horizon})
	})
	if unsound || len(s.Widenings) > 0 && len(s.Widenings) != len(s.Targets) {
		return errors.New("there must be no widenings, or for each target a finite, positive one of a feature")
	}
	return nil
}

var wideningsSection = wire.Section[Spec]{
	Name: "widenings", Skippable: true,
	Needed: func(s *Spec) bool { return len(s.Widenings) > 0 },
	Layout: func(c *wire.Codec, s *Spec) {
		const leastBytes = 33
		wire.List(c, &s.Widenings, leastBytes, func(w *Widening) {
			c.Int(&w.Feature)
			c.Float(&w.Last)
			c.Float(&w.Start)
			c.Float(&w.Growth)
			c.Float(&w.Horizon)
		})
	},
}
