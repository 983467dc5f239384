package sparsemodel

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/data/table"
	"github.com/golearnelm/elm/internal/wire"
)

// Exposure names the feature by which a regressor's rates are multiplied, or is empty.
func (m *Model) Exposure() string { return m.parts().Exposure }

// linkStep undoes the logarithm of the network's outputs. It is nil if they have none.
func linkStep(s *Spec) step {
	if !s.LogLink {
		return nil
	}
	return func(scores dense.Matrix, _ *block, _ *scratch) (int, error) {
		for i := range scores.Rows {
			row := dense.Row(scores, i)
			for k, z := range row {
				row[k] = math.Exp(z)
			}
		}
		return 0, nil
	}
}

// exposureStep multiplies each row's rates by its exposure. It is nil if there is none.
func exposureStep(s *Spec) step {
	j := s.exposureIndex()
	if j < 0 {
		return nil
	}
	return func(scores dense.Matrix, x *block, _ *scratch) (int, error) {
		for i := range scores.Rows {
			var exposure float64
			if x.sparse == nil {
				exposure = dense.Row(x.dense, i)[j]
			} else {
				exposure = x.sparse.Row(i).At(j)
			}
			if !(exposure > 0) {
				return i, fmt.Errorf("column %q: the exposure is %v, but must be positive", s.Exposure, exposure)
			}
			floats.Scale(exposure, dense.Row(scores, i))
		}
		return 0, nil
	}
}

// exposureIndex returns the exposure's place among the features, or −1.
func (s *Spec) exposureIndex() int {
	return slices.IndexFunc(s.Features, func(f Feature) bool { return s.Exposure != "" && f.Name == s.Exposure })
}

// explainRate turns the features' shares of the change in the network's output into shares of
// the change in the prediction, from that of the typical row.
func (s *Spec) explainRate(effects, row []float64, prediction, typical float64) {
	j, exposure, usual := s.exposureIndex(), 1.0, 1.0
	if j >= 0 {
		exposure, usual = row[j], s.typicalRow()[j]
	}
	rate, usualRate := prediction/exposure, typical/usual
	if s.LogLink { // the mean slope of exp between the two
		slope := rate
		if change := math.Log(rate / usualRate); math.Abs(change) > 1e-9 {
			slope = (rate - usualRate) / change
		}
		floats.Scale(slope, effects)
	}
	if j >= 0 { // each factor's change counts at the mean of the other
		floats.Scale((exposure+usual)/2, effects)
		effects[j] += (exposure - usual) * (rate + usualRate) / 2
	}
}

func hasRate(s *Spec) bool { return s.LogLink || s.Exposure != "" }

func (s *Spec) checkRate() error {
	switch j := s.exposureIndex(); {
	case hasRate(s) && s.task() != table.Regression:
		return errors.New("only a regressor has a log link or an exposure")
	case s.Exposure != "" && (j < 0 || len(s.Features[j].Categories) > 0):
		return fmt.Errorf("the exposure %q is not a numeric feature", s.Exposure)
	}
	return nil
}

var rateSection = wire.Section[Spec]{
	Name:   "rate",
	Needed: hasRate,
	Layout: func(c *wire.Codec, s *Spec) {
		c.Bool(&s.LogLink)
		c.String(&s.Exposure)
	},
}
