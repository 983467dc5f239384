// Package sparsemodel holds a trained extreme learning machine and predicts
// from it. It needs neither golearn nor the training data, so it is all that a
// service imports.
//
// A row has a cell for each of [Model.Features], in that order: a number, the
// index of a category (see [Model.Category]), or NaN for a missing value.
// [Model.Row] and [Model.RowFromJSON] make one from a record with named fields.
package sparsemodel

import (
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/james-bowman/sparse"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/encode"
	"github.com/golearnelm/elm/internal/network/hidden"
	"github.com/golearnelm/elm/internal/network/tabled"
)

// A Model is a trained network with its surviving neurons only. It is
// immutable, and safe for concurrent use. It comes from [Load], [Read], [New]
// or an estimator. A nil or zero Model has no parts, and its predictions are errors.
type Model struct {
	spec    Spec
	encoder *encode.Encoder
	// One of network and tables computes the scores: from the inputs, or from the cells.
	network   func() *hidden.Network
	tables    *tabled.Network
	fields    []field
	sparse    func() *sparseNetwork
	scratch   sync.Pool // of *[]float64
	explainer func() (*explainer, error)
	layer     func() hidden.Evaluator
}

// New returns the model that a spec describes. It copies the spec.
func New(spec Spec) (*Model, error) {
	spec.OutputWeights = sortedCSR(spec.OutputWeights)
	if err := spec.check(); err != nil {
		return nil, fmt.Errorf("sparsemodel: %w", err)
	}
	spec = spec.clone()
	spec.storeReading()
	m := &Model{spec: spec, fields: newFields(&spec)}
	m.explainer, m.layer = sync.OnceValues(m.newExplainer), sync.OnceValue(m.packLayer)
	m.sparse = sync.OnceValue(m.newSparseNetwork)
	features := make([]encode.Feature, len(spec.Features))
	for j, f := range spec.Features {
		features[j] = encode.Feature(f)
	}
	var err error
	if m.encoder, err = encode.New(features); err != nil {
		return nil, fmt.Errorf("sparsemodel: %w", err)
	}

	b := dense.New(len(spec.Biases), len(spec.Intercept))
	spec.OutputWeights.DoNonZero(func(i, k int, v float64) { dense.Row(b, i)[k] = v })
	if spec.looksUp() {
		if m.tables, err = newTables(&spec, b); err != nil {
			return nil, err
		}
		return m, nil
	}
	layer := hidden.Layer{
		Activation: hidden.Activation(spec.Activation), Degree: spec.Degree, Precision: hidden.Precision(spec.Precision),
		Weights: dense.Over(spec.InputWeights, b.Rows, m.encoder.Inputs()), Bias: spec.Biases,
	}
	// The network has its own copy of the weights. A model with very many waits for a dense
	// row, which it may never get.
	const manyWeights = 1 << 22
	m.network = sync.OnceValue(func() *hidden.Network { return layer.Network(b, spec.Intercept) })
	if len(spec.InputWeights) < manyWeights {
		m.network()
	}
	return m, nil
}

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
func (m *Model) Features() []Feature { return cloneFeatures(m.parts().Features) }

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
