package sparsemodel

import (
	"errors"

	"github.com/golearnelm/elm/internal/assess/drift"
	"github.com/golearnelm/elm/internal/data/cell"
	"github.com/golearnelm/elm/internal/wire"
)

// A Baseline is what a [Monitor] knows of the training rows: how many of a sample of up to 4096
// fell in each of a few bins, for each feature and prediction. The counts are rounded to fives,
// and no border of a bin is a row's value. docs/model-file.md describes its fields.
type Baseline = drift.Baseline

// Unseen reports whether the cell of a feature, as [Model.Row] or a [Binding] gives it, stands
// for a category or a code that training did not see.
func (m *Model) Unseen(feature int, v float64) bool {
	return cell.IsUnseen(v) || m.Scored(feature) && m.scorer.Unseen(feature, v)
}

func (s *Spec) checkBaseline() error {
	b := &s.Baseline
	if b.IsZero() {
		return nil
	}
	predictions := len(s.Intercept)
	if len(s.Classes) > 2 {
		predictions = 1
	}
	if len(b.Features) != len(s.Features)-len(s.Lexicon.Scores) || len(b.Predictions) != 0 && len(b.Predictions) != predictions {
		return errors.New("the baseline needs bins for each feature, and for all predictions or none")
	}
	return b.Check()
}

var baselineSection = wire.Section[Spec]{
	Name: "baseline", Skippable: true,
	Needed: func(s *Spec) bool { return !s.Baseline.IsZero() },
	Layout: func(c *wire.Codec, s *Spec) { s.Baseline.Layout(c) },
}
