package onnx

import (
	"math"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/encode"
	"github.com/golearnelm/elm/sparsemodel"
)

// activations has the operators of each activation. A Gaussian's z is its exponent.
var activations = map[sparsemodel.Activation]func(g *graph, z value, degree int) value{
	sparsemodel.Sigmoid: func(g *graph, z value, _ int) value { return g.op("Sigmoid", z) },
	sparsemodel.Tanh:    func(g *graph, z value, _ int) value { return g.op("Tanh", z) },
	sparsemodel.ReLU:    func(g *graph, z value, _ int) value { return g.op("Relu", z) },
	sparsemodel.Sine:    func(g *graph, z value, _ int) value { return g.op("Sin", z) },
	sparsemodel.HardLimit: func(g *graph, z value, _ int) value {
		return g.cast(g.op("GreaterOrEqual", z, g.scalar(0)), doubleType)
	},
	sparsemodel.Gaussian: func(g *graph, z value, _ int) value { return g.op("Exp", g.op("Min", z, g.scalar(0))) },
	sparsemodel.Power:    func(g *graph, z value, degree int) value { return g.op("Pow", z, g.scalar(float64(degree))) },
}

// scores returns the network's outputs, rows × outputs.
func (g *graph) scores(spec sparsemodel.Spec, cells []value) value {
	inputs := 0
	for _, f := range spec.Features {
		inputs += width(f)
	}
	l, b := newLayer(spec, inputs)
	h := activations[spec.Activation](g, g.arguments(l, spec.Features, spec.Monotone, cells), spec.Degree)
	scores := g.op("Gemm", h, g.matrix(b), g.vector(spec.Intercept))
	scores = g.links(spec, cells, scores)
	// These are the twins of the model's steps, in their order.
	scores = g.link(spec, scores)
	scores = g.floor(spec, scores)
	scores = g.level(spec, scores, cells)
	scores = g.expose(spec, scores, cells)
	return scores
}

// floor raises to zero the scores that must not be negative.
func (g *graph) floor(spec sparsemodel.Spec, scores value) value {
	if len(spec.NonNegative) == 0 {
		return scores
	}
	floors := make([]float64, len(spec.NonNegative))
	for k, nonNegative := range spec.NonNegative {
		if !nonNegative {
			floors[k] = math.Inf(-1)
		}
	}
	return g.op("Max", scores, g.vector(floors))
}

// width returns the number of a feature's inputs.
func width(f sparsemodel.Feature) int { return encode.Feature(f).Width() }

// A layer is the neurons of a model.
type layer struct {
	weights  dense.Matrix // inputs × neurons
	biases   []float64
	gaussian bool
}

// newLayer returns a model's neurons, and B. Runtimes differ over empty tensors, so a
// model without neurons gets one that has no effect.
func newLayer(spec sparsemodel.Spec, inputs int) (l layer, b dense.Matrix) {
	neurons := len(spec.Biases)
	if neurons == 0 {
		return layer{weights: dense.New(inputs, 1), biases: []float64{0}}, dense.New(1, len(spec.Intercept))
	}
	b = dense.New(neurons, len(spec.Intercept))
	spec.OutputWeights.DoNonZero(func(i, k int, v float64) { dense.Row(b, i)[k] = v })
	weights := dense.Transpose(dense.Over(spec.InputWeights, neurons, inputs))
	return layer{weights, spec.Biases, spec.Activation == sparsemodel.Gaussian}, b
}
