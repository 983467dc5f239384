package sparsemodel

import (
	"fmt"
	"slices"

	"github.com/golearnelm/elm/internal/data/table"
	"github.com/golearnelm/elm/internal/encode"
	"github.com/golearnelm/elm/internal/wire"
)

// Threshold returns the class that was named as positive in training, if any, and
// the probability from which it is predicted. That is 0 if the model predicts the
// likelier class.
func (m *Model) Threshold() (positive string, threshold float64) {
	return m.parts().Positive, m.parts().Threshold
}

// Decide returns the index in [Model.Classes] of the label for a row's scores. It is
// −1 unless they are a classifier's [Model.Outputs] scores.
func (m *Model) Decide(scores []float64) int {
	s := m.parts()
	switch {
	case s.task() != table.Classification || len(scores) != len(s.Intercept):
		return -1
	case s.Threshold == 0:
		return encode.Decide(scores, len(s.Classes))
	}
	var p [2]float64
	m.calibrate(p[:], scores)
	positive := slices.Index(s.Classes, s.Positive)
	if p[positive] >= s.Threshold {
		return positive
	}
	return 1 - positive
}

func (s Spec) checkThreshold() error {
	switch {
	case s.Positive == "" && s.Threshold == 0:
		return nil
	case len(s.Classes) != 2 || s.Positive == "" || !slices.Contains(s.Classes, s.Positive):
		return fmt.Errorf("the positive class %q must be one of two classes", s.Positive)
	case !(s.Threshold >= 0 && s.Threshold <= 1):
		return fmt.Errorf("the threshold is %v, but must be from 0 to 1", s.Threshold)
	}
	return nil
}

var thresholdSection = wire.Section[Spec]{
	Name:   "threshold",
	Needed: func(s *Spec) bool { return s.Positive != "" },
	Layout: func(c *wire.Codec, s *Spec) {
		c.String(&s.Positive)
		c.Float(&s.Threshold)
	},
}
