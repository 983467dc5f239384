package train

import (
	"cmp"
	"slices"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/method/refine"
	"github.com/golearnelm/elm/internal/network/tabled"
	"github.com/golearnelm/elm/sparsemodel"
)

// A refinedNetwork is a trained layer, pruned to one size.
type refinedNetwork struct {
	columns []refine.Column
	layer   *refine.Layer
	pruning refine.Pruning
	// completions add what the preparations have learnt.
	completions []func(*sparsemodel.Spec)
}

func (n refinedNetwork) neurons() int { return len(n.pruning.Neurons) }

func (n refinedNetwork) spec() sparsemodel.Spec {
	weights, biases := n.layer.Weights(n.pruning.Neurons)
	spec := sparsemodel.Spec{
		Activation: sparsemodel.ReLU, Biases: biases, InputWeights: make([]float64, 0, len(weights.Data)),
		OutputWeights: compress(dense.Clone(n.pruning.B)), Intercept: slices.Clone(n.pruning.Intercept),
	}
	order, starts := make([]int, len(n.columns)), make([]int, len(n.columns)+1) // of each column's inputs in the layer
	for j, f := range n.layer.Features() {
		order[j], starts[j+1] = j, starts[j]+tabled.Inputs(f.Tables)
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(n.columns[a].Order, n.columns[b].Order) })
	for _, j := range order {
		c := n.columns[j]
		spec.Features = append(spec.Features, sparsemodel.Feature{Name: c.Name, Categories: c.Categories, Tables: n.layer.Features()[j].Tables, Typical: n.layer.Typical()[j]})
	}
	for neuron := range weights.Rows {
		row := dense.Row(weights, neuron)
		tabled.Shorten(row)
		for _, j := range order {
			spec.InputWeights = append(spec.InputWeights, row[starts[j]:starts[j+1]]...)
		}
	}
	if l := n.layer.Links; l != nil {
		spec.Links = sparsemodel.Links{Centres: l.Centres, Needed: l.Needed, Weights: slices.Clone(l.Weights.Data), Low: slices.Clone(l.Low), High: slices.Clone(l.High)}
		for _, j := range l.Columns {
			spec.Links.Features = append(spec.Links.Features, n.columns[j].Name)
		}
	}
	for _, complete := range n.completions {
		complete(&spec)
	}
	return spec
}
