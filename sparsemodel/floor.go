package sparsemodel

import (
	"fmt"
	"slices"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/data/table"
	"github.com/golearnelm/elm/internal/wire"
)

// floorStep raises to zero the scores that must not be negative. It is nil if there are none.
func floorStep(s *Spec) step {
	if !hasFloor(s) {
		return nil
	}
	return func(scores dense.Matrix, _ *block, _ *scratch) (int, error) {
		for k, nonNegative := range s.NonNegative {
			for i := 0; nonNegative && i < scores.Rows; i++ {
				score := &scores.Data[i*scores.Stride+k]
				*score = max(*score, 0)
			}
		}
		return 0, nil
	}
}

func hasFloor(s *Spec) bool { return slices.Contains(s.NonNegative, true) }

func (s *Spec) checkNonNegative() error {
	if len(s.NonNegative) > 0 && (len(s.NonNegative) != len(s.Intercept) || s.task() != table.Regression) {
		return fmt.Errorf("NonNegative has %d elements, but needs none, or one for each of a regressor's targets", len(s.NonNegative))
	}
	return nil
}

var nonNegativeSection = wire.Section[Spec]{
	Name:   "non_negative",
	Needed: hasFloor,
	Layout: func(c *wire.Codec, s *Spec) { wire.List(c, &s.NonNegative, 1, c.Bool) },
}
