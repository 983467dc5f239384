package onnx

import (
	"slices"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/network/direct"
	"github.com/golearnelm/elm/sparsemodel"
)

// links adds the model's linear term to the scores; see [direct.Links.Add].
func (g *graph) links(spec sparsemodel.Spec, cells []value, scores value) value {
	l := spec.Links
	if len(l.Features) == 0 {
		return scores
	}
	linked, needed := make([]value, len(l.Features)), dense.New(len(l.Features), 1)
	for k, name := range l.Features {
		linked[k] = cells[slices.IndexFunc(spec.Features, func(f sparsemodel.Feature) bool { return f.Name == name })]
		if l.Needed[k] {
			needed.Data[k] = 1
		}
	}
	x := g.minus(g.across("Concat", linked...), l.Centres...)
	missing := g.op("IsNaN", x)
	x = g.op("Clip", g.op("Where", missing, g.scalar(0), x), g.scalar(-direct.Limit), g.scalar(direct.Limit))
	sums := g.op("MatMul", x, g.matrix(dense.Transpose(dense.Over(l.Weights, len(l.Low), len(linked)))))
	sums = g.op("Min", g.op("Max", sums, g.vector(l.Low)), g.vector(l.High))
	lacking := g.op("Greater", g.op("MatMul", g.cast(missing, doubleType), g.matrix(needed)), g.scalar(0))
	return g.op("Add", scores, g.op("Where", lacking, g.scalar(0), sums))
}
