package onnx

import (
	"slices"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/network/level"
	"github.com/golearnelm/elm/sparsemodel"
)

// level puts the outputs on their rows' levels.
func (g *graph) level(spec sparsemodel.Spec, outputs value, cells []value) value {
	l := spec.Levels
	if l == nil {
		return outputs
	}
	place := func(name string) int {
		return slices.IndexFunc(spec.Features, func(f sparsemodel.Feature) bool { return f.Name == name })
	}
	date := cells[place(l.Date)]
	date = g.op("Where", g.op("IsNaN", date), g.scalar(l.Last), date)
	weights := g.interpolation(sparsemodel.Table{Knots: l.Knots}, date)[0] // rows × knots

	var keys []value
	for _, name := range l.Keys {
		keys = append(keys, g.key(spec.Features[place(name)], cells[place(name)]))
	}
	values := dense.New(len(l.Series), len(l.Knots)*len(l.Relative))
	for i, s := range l.Series {
		copy(dense.Row(values, i), s.Values)
	}
	curves := g.doubles([]int{len(l.Series), len(l.Knots), len(l.Relative)}, values.Data)
	curves = g.op("Gather", curves, g.series(l, keys))
	levels := g.op("Squeeze", g.op("MatMul", g.op("Unsqueeze", weights, g.integers(1)), curves), g.integers(1))

	relative, absolute := make([]float64, len(l.Relative)), make([]float64, len(l.Relative))
	for k, isRelative := range l.Relative {
		if isRelative {
			relative[k] = 1
		} else {
			absolute[k] = 1
		}
	}
	factors := g.op("Sum", g.op("Mul", levels, g.vector(relative)), g.vector(absolute))
	return g.op("Add", g.op("Mul", outputs, factors), g.op("Mul", levels, g.vector(absolute)))
}

// noKey is so far below any key that it makes the code of no series.
const noKey = -level.KeyLimit * level.MaxSeries

// key returns each row's cell of a key as an integer, or noKey. A category's is its index already.
func (g *graph) key(f sparsemodel.Feature, cell value) value {
	if len(f.Categories) > 0 {
		return cell
	}
	inRange := g.op("And", g.op("GreaterOrEqual", cell, g.scalar(0)), g.op("Less", cell, g.scalar(level.KeyLimit)))
	isKey := g.op("And", inRange, g.op("Equal", cell, g.op("Floor", cell)))
	return g.op("Squeeze", g.cast(g.op("Where", isKey, cell, g.scalar(noKey)), int64Type), g.integers(1))
}

// series returns the index of each row's series: the last that its keys lead to.
func (g *graph) series(l *sparsemodel.Levels, keys []value) value {
	depths := make([]int, len(l.Series))
	for i, s := range l.Series[1:] {
		depths[1+i] = depths[s.Parent] + 1
	}
	series := g.integers(0)
	for d, key := range keys {
		codes, children := []int{-1}, []int{0} // a runtime takes no empty list
		for i, s := range l.Series {
			if depths[i] == d+1 {
				codes, children = append(codes, int(level.Code(s.Parent, s.Key))), append(children, i)
			}
		}
		code := g.op("Add", g.op("Mul", series, g.integers(level.KeyLimit)), key)
		child := g.node(mlDomain, "LabelEncoder", []value{code},
			intsAttribute("keys_int64s", codes), intsAttribute("values_int64s", children), intAttribute("default_int64", 0))
		series = g.op("Max", series, child) // a child comes after its parent
	}
	return series
}
