package train

import (
	"slices"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/encode"
	"github.com/golearnelm/elm/internal/method/refine"
	"github.com/golearnelm/elm/internal/network/tabled"
	"github.com/golearnelm/elm/sparsemodel"
)

// A refinedNetwork is a trained layer, pruned to one size.
type refinedNetwork struct {
	// cells has the features, and the order in which the layer has them.
	cells       *encode.Encoder
	layer       *refine.Layer
	pruning     refine.Pruning
	nonNegative []bool
}

func (n refinedNetwork) neurons() int { return len(n.pruning.Neurons) }

func (n refinedNetwork) spec() sparsemodel.Spec {
	weights, biases := n.layer.Weights(n.pruning.Neurons)
	spec := sparsemodel.Spec{
		Features: make([]sparsemodel.Feature, n.cells.Inputs()), Activation: sparsemodel.ReLU, Biases: biases,
		InputWeights:  make([]float64, 0, len(weights.Data)),
		OutputWeights: compress(dense.Clone(n.pruning.B)), Intercept: slices.Clone(n.pruning.Intercept),
	}
	if slices.Contains(n.nonNegative, true) {
		spec.NonNegative = n.nonNegative
	}
	starts, next := make([]int, len(spec.Features)), 0 // of each feature's inputs in the layer
	for column, j := range n.cells.Owners() {
		f, tables := n.cells.Features()[j], n.layer.Features()[column].Tables
		spec.Features[j] = sparsemodel.Feature{Name: f.Name, Categories: f.Categories, Tables: tables, Typical: n.layer.Typical()[column]}
		starts[j], next = next, next+tabled.Inputs(tables)
	}
	for neuron := range weights.Rows {
		row := dense.Row(weights, neuron)
		tabled.Shorten(row)
		for j, f := range spec.Features {
			spec.InputWeights = append(spec.InputWeights, row[starts[j]:][:tabled.Inputs(f.Tables)]...)
		}
	}
	return spec
}
