// Package sparsemodel holds a trained extreme learning machine and predicts
// from it. It needs neither golearn nor the training data, so it is all that a
// service imports.
//
// A row has a cell for each of [Model.Features], in that order: a number, the
// index of a category (see [Model.Category]), or NaN for a missing value.
// [Model.Row] and [Model.RowFromJSON] make one from a record with named fields. A model
// that has learnt from words has a few more cells for them; see [Model.SetText].
package sparsemodel

import (
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/james-bowman/sparse"

	"github.com/golearnelm/elm/internal/encode/lexicon"

	"github.com/golearnelm/elm/internal/network/level"
)

// A Model is a trained network with its surviving neurons only. It is
// immutable, and safe for concurrent use. It comes from [Load], [Read], [New]
// or an estimator. A nil or zero Model has no parts, and its predictions are errors.
type Model struct {
	spec    Spec
	fields  []field
	scorer  *lexicon.Scorer // nil without a lexicon
	network network
	steps   []step
	levels  *level.Table // or nil
	scratch sync.Pool    // of *scratch
	// typical returns the scores of the typical row.
	typical func() ([]float64, error)
}

// New returns the model that a spec describes. It copies the spec.
func New(spec Spec) (*Model, error) {
	spec.OutputWeights = sortedCSR(spec.OutputWeights)
	if err := spec.check(); err != nil {
		return nil, fmt.Errorf("sparsemodel: %w", err)
	}
	m := &Model{spec: spec.clone()}
	network, err := newNetwork(&m.spec)
	if err != nil {
		return nil, fmt.Errorf("sparsemodel: %w", err)
	}
	m.levels, err = m.spec.levelTable()
	if err != nil {
		return nil, fmt.Errorf("sparsemodel: %w", err)
	}
	m.scorer, err = newScorer(&m.spec)
	if err != nil {
		return nil, fmt.Errorf("sparsemodel: %w", err)
	}
	network, err = withLinks(network, &m.spec)
	if err != nil {
		return nil, fmt.Errorf("sparsemodel: %w", err)
	}
	m.fields, m.network, m.steps = newFields(&m.spec, m.scorer), network, newSteps(&m.spec, m.levels)
	m.scratch.New = func() any { return &scratch{scores: make([]float64, m.Outputs())} }
	m.typical = sync.OnceValues(func() ([]float64, error) {
		scores := make([]float64, m.Outputs())
		return scores, m.Scores(scores, m.TypicalRow())
	})
	return m, nil
}

func (m *Model) empty() bool { return m == nil || m.network == nil }

// parts returns the model's spec, which is zero if the model is empty.
func (m *Model) parts() *Spec {
	if m.empty() {
		return new(Spec)
	}
	return &m.spec
}

// Spec returns a copy of everything in the model.
func (m *Model) Spec() Spec { return m.parts().clone() }

// Features returns the columns of a row, in order.
func (m *Model) Features() []Feature { return cloneFeatures(m.parts().columns()) }

// Targets names a regressor's outputs, or a classifier's class column.
func (m *Model) Targets() []string { return slices.Clone(m.parts().Targets) }

// Classes returns a classifier's labels, in the order of its probabilities. A
// regressor has none.
func (m *Model) Classes() []string { return slices.Clone(m.parts().Classes) }

// NumericClasses reports whether the labels stand for numbers.
func (m *Model) NumericClasses() bool { return m.parts().NumericClasses }

// Outputs returns the number of scores for a row: one for each target or class,
// except that two classes share one, which is positive for the second.
func (m *Model) Outputs() int { return len(m.parts().Intercept) }

// Neurons returns the number of neurons that survived training.
func (m *Model) Neurons() int { return len(m.parts().Biases) }

// OutputWeights returns a copy of B, with a row for each surviving neuron and
// a column for each output.
func (m *Model) OutputWeights() *sparse.CSR { return cloneCSR(m.parts().OutputWeights) }

// Settings returns the settings with which the model was trained, by name.
func (m *Model) Settings() map[string]string { return maps.Clone(m.parts().Settings) }
