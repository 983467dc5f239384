package sparsemodel

import (
	"errors"
	"fmt"
	"slices"

	"github.com/golearnelm/elm/internal/assess/calibrate"
	"github.com/golearnelm/elm/internal/data/table"
	"github.com/golearnelm/elm/internal/wire"
)

// A YesNo is the two words of a class column that holds one of several labels, such as
// "1" and "0".
type YesNo struct{ Yes, No string }

var errMultiLabel = errors.New("sparsemodel: the model gives a row several labels, not one class; use Labels or Probabilities")

// MultiLabel reports whether each of [Model.Targets] is a label that a row may have or
// not. Such a model has no [Model.Classes]. It has a score and a probability for each
// label, and predicts those whose scores, which are log odds, are positive.
func (m *Model) MultiLabel() bool { return m.parts().task() == table.MultiLabel }

// YesNo returns the words of each of a multi-label model's targets.
func (m *Model) YesNo() []YesNo { return slices.Clone(m.parts().YesNo) }

// Labels returns the names of the targets that a multi-label model predicts for a row.
func (m *Model) Labels(row []float64) ([]string, error) {
	if !m.empty() && !m.MultiLabel() {
		return nil, errors.New("sparsemodel: the model does not give a row several labels; use Label or Scores")
	}
	scores := make([]float64, m.Outputs())
	if err := m.Scores(scores, row); err != nil {
		return nil, err
	}
	var labels []string
	for k, score := range scores {
		if score > 0 {
			labels = append(labels, m.spec.Targets[k])
		}
	}
	return labels, nil
}

// logistic replaces log odds by their probabilities.
func logistic(scores []float64) {
	for k, score := range scores {
		scores[k] = calibrate.Logistic(score)
	}
}

func (s *Spec) checkYesNo() error {
	if len(s.YesNo) > 0 && (len(s.YesNo) != len(s.Targets) || len(s.Classes) > 0) {
		return errors.New("a multi-label model needs YesNo for each target, and has no classes")
	}
	for k, words := range s.YesNo {
		if words.Yes == words.No {
			return fmt.Errorf("the label %q has the same word for yes and no", s.Targets[k])
		}
	}
	return nil
}

var labelsSection = wire.Section[Spec]{
	Name:   "labels",
	Needed: func(s *Spec) bool { return len(s.YesNo) > 0 },
	Layout: func(c *wire.Codec, s *Spec) {
		wire.List(c, &s.YesNo, 2, func(words *YesNo) {
			c.String(&words.Yes)
			c.String(&words.No)
		})
	},
}
