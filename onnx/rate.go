package onnx

import (
	"math"

	"github.com/golearnelm/elm/sparsemodel"
)

// link undoes the logarithm of the network's outputs.
func (g *graph) link(spec sparsemodel.Spec, scores value) value {
	if !spec.LogLink {
		return scores
	}
	return g.op("Exp", scores)
}

// expose multiplies the rates by the exposure. A graph cannot refuse a row, so an exposure that
// is not positive gives NaN.
func (g *graph) expose(spec sparsemodel.Spec, rates value, cells []value) value {
	for j, f := range spec.Features {
		if f.Name == spec.Exposure {
			return g.op("Mul", rates, g.op("Where", g.op("Greater", cells[j], g.scalar(0)), cells[j], g.scalar(math.NaN())))
		}
	}
	return rates
}
