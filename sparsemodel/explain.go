package sparsemodel

import (
	"fmt"

	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/assess/explain"
	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/encode/lexicon"
)

// TypicalRow returns the row that [Model.Explain] measures from. It has each numeric
// feature's centre in the training rows, and each other one's commonest category.
func (m *Model) TypicalRow() []float64 {
	s := m.parts()
	return append(s.typicalRow()[:len(s.columns())], make([]float64, m.Width()-len(s.columns()))...)
}

func (s *Spec) typicalRow() []float64 {
	var row []float64
	for _, f := range s.Features {
		switch {
		case len(f.Tables) > 0:
			row = append(row, f.Typical)
		case len(f.Categories) > 0:
			row = append(row, float64(floats.MaxIdx(f.Fill)))
		default:
			row = append(row, f.Fill[0])
		}
	}
	return row
}

// Explain stores in effects each feature's share of one of a row's [Model.Scores],
// counted from 0. The shares add up to that score less the score of [Model.TypicalRow].
// A feature whose cell is the typical one has none.
//
// Where the score is a sum of a term for each feature, the effects are the changes in
// those terms. They describe the model, which need not be how the world works.
func (m *Model) Explain(effects, row []float64, output int) error {
	all, _, err := m.explain(row, output)
	if err == nil && len(effects) != len(all) && len(effects) != len(row) {
		err = fmt.Errorf("sparsemodel: effects has length %d, but the model has %d features", len(effects), len(all))
	}
	if err == nil {
		clear(effects[copy(effects, all):])
	}
	return err
}

// explain returns the effects of the features, and the shares of any lexicon's sums in them.
func (m *Model) explain(row []float64, output int) ([]float64, *lexicon.Shares, error) {
	s := new(scratch)
	scores, effects := make([]float64, m.Outputs()), make([]float64, len(m.parts().Features))
	if err := m.Scores(scores, row); err != nil {
		return nil, nil, err
	}
	wide, err := m.rowWithScores(row, s)
	if err == nil {
		err = m.explainWide(effects, wide, scores, output)
	}
	if err != nil {
		return nil, nil, err
	}
	return m.explainColumns(effects, row)
}

// explainWide is Explain for a cell of each of the spec's features, and their scores.
func (m *Model) explainWide(effects, row, scores []float64, output int) error {
	if output < 0 || output >= len(scores) {
		return fmt.Errorf("sparsemodel: there is no output %d among the model's %d, which count from 0", output, len(scores))
	}
	typical, err := m.typical()
	if err != nil {
		return fmt.Errorf("the typical row: %w", err)
	}
	clear(effects)
	if err := m.network.explain(effects, row, output); err != nil {
		return fmt.Errorf("sparsemodel: %w", err)
	}
	m.explainSteps(effects, row, output, scores[output], typical[output])
	// The scores may have been computed in single precision, or changed by the model's steps.
	explain.Reconcile(effects, scores[output]-typical[output])
	if !dense.Finite(effects) {
		return fmt.Errorf("sparsemodel: %w", errOverflow)
	}
	return nil
}
