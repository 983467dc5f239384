package sparsemodel

import (
	"fmt"

	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/assess/explain"
	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/network/hidden"
)

// TypicalRow returns the row that [Model.Explain] measures from. It has each numeric
// feature's centre in the training rows, and each other one's commonest category.
func (m *Model) TypicalRow() []float64 {
	var row []float64
	for _, f := range m.parts().Features {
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
	scores := make([]float64, m.Outputs())
	if err := m.Scores(scores, row); err != nil {
		return err
	}
	switch {
	case len(effects) != len(row):
		return fmt.Errorf("sparsemodel: effects has length %d, but the model has %d features", len(effects), len(row))
	case output < 0 || output >= len(scores):
		return fmt.Errorf("sparsemodel: there is no output %d among the model's %d, which count from 0", output, len(scores))
	}
	e, err := m.explainer()
	if err != nil {
		return err
	}
	shares := m.borrow(len(e.owners))
	defer m.scratch.Put(shares)
	if err := m.encoder.Encode(*shares, row); err != nil {
		return fmt.Errorf("sparsemodel: %w", err)
	}
	e.reference.Share(*shares, output)
	clear(effects)
	for i, share := range *shares {
		effects[e.owners[i]] += share
	}
	// The scores may have been computed in single precision, or cut off at zero.
	explain.Reconcile(effects, scores[output]-e.scores[output])
	if !dense.Finite(effects) {
		return fmt.Errorf("sparsemodel: %w", errOverflow)
	}
	return nil
}

// An explainer is what Explain knows of the typical row. It holds a second copy of the
// weights, so a model makes it only when asked.
type explainer struct {
	reference *explain.Reference
	scores    []float64
	owners    []int // the feature of each input
}

func (m *Model) newExplainer() (*explainer, error) {
	s, typical := &m.spec, m.TypicalRow()
	e := &explainer{scores: make([]float64, m.Outputs()), owners: m.encoder.Owners()}
	inputs := make([]float64, len(e.owners))
	err := m.Scores(e.scores, typical)
	if err == nil {
		err = m.encoder.Encode(inputs, typical)
	}
	if err != nil {
		return nil, fmt.Errorf("the typical row: %w", err)
	}
	b := dense.New(len(s.Biases), len(s.Intercept))
	s.OutputWeights.DoNonZero(func(i, k int, v float64) { dense.Row(b, i)[k] = v })
	layer := hidden.Layer{
		Activation: hidden.Activation(s.Activation), Degree: s.Degree,
		Weights: dense.Over(s.InputWeights, b.Rows, len(inputs)), Bias: s.Biases,
	}
	e.reference = explain.New(layer, b, inputs)
	return e, nil
}
