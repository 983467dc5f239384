package onnx

import (
	"strconv"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/data/dense"
)

// A value is the name of a tensor in a graph.
type value = string

// A graph is an ONNX graph under construction.
type graph struct {
	nodes, constants, inputs, outputs, metadata []message

	taken map[value]bool
}

// newGraph returns an empty graph in which the given names are kept for inputs.
func newGraph(inputs []string) *graph {
	g := &graph{taken: make(map[value]bool)}
	for _, name := range inputs {
		g.taken[name] = true
	}
	return g
}

// unique returns a name that is not yet taken, adding underscores if it must.
func (g *graph) unique(name string) value {
	for g.taken[name] {
		name += "_"
	}
	g.taken[name] = true
	return name
}

// fresh returns a name for an inner value.
func (g *graph) fresh(kind string) value {
	return g.unique(kind + "_" + strconv.Itoa(len(g.taken)))
}

func (g *graph) input(name, doc string, t elementType) value {
	g.inputs = append(g.inputs, valueInfoProto(name, doc, t, shapeProto("rows", 1)))
	return name
}

// output makes v the next output. The dimensions follow that of the rows.
func (g *graph) output(name, doc string, v value, t elementType, dimensions ...int) {
	name = g.unique(name)
	g.nodes = append(g.nodes, nodeProto("", "Identity", []value{v}, name, nil))
	g.outputs = append(g.outputs, valueInfoProto(name, doc, t, shapeProto("rows", dimensions...)))
}

// op applies an operator that needs no attributes.
func (g *graph) op(operator string, inputs ...value) value {
	return g.node("", operator, inputs)
}

func (g *graph) node(domain, operator string, inputs []value, attributes ...message) value {
	out := g.fresh(operator)
	g.nodes = append(g.nodes, nodeProto(domain, operator, inputs, out, attributes))
	return out
}

// across applies an operator along each row.
func (g *graph) across(operator string, inputs ...value) value {
	return g.node("", operator, inputs, intAttribute("axis", 1))
}

// sum adds the parts to z one by one, so that a runtime need not hold them all.
func (g *graph) sum(z value, parts []value) value {
	for _, part := range parts {
		z = g.op("Add", z, part)
	}
	return z
}

// minus subtracts constants from each row. It avoids Sub, which ONNX Runtime drops if its constant
// is 0 in float32, as 1e-50 is.
func (g *graph) minus(x value, constants ...float64) value {
	return g.op("Sum", x, g.vector(floats.ScaleTo(make([]float64, len(constants)), -1, constants)))
}

func (g *graph) cast(v value, to elementType) value {
	return g.node("", "Cast", []value{v}, intAttribute("to", int(to)))
}

func (g *graph) doubles(shape []int, values []float64) value {
	name := g.fresh("constant")
	g.constants = append(g.constants, doubleTensor(name, shape, values))
	return name
}

func (g *graph) scalar(v float64) value { return g.doubles(nil, []float64{v}) }

func (g *graph) vector(v []float64) value { return g.doubles([]int{len(v)}, v) }

func (g *graph) matrix(a dense.Matrix) value {
	return g.doubles([]int{a.Rows, a.Cols}, dense.Clone(a).Data)
}

func (g *graph) integers(v ...int) value {
	name := g.fresh("constant")
	g.constants = append(g.constants, int64Tensor(name, v))
	return name
}

func (g *graph) strings(v []string) value {
	name := g.fresh("constant")
	g.constants = append(g.constants, stringTensor(name, allToUTF8(v)))
	return name
}

// toUTF8 returns a text as ONNX requires it. One that is not UTF-8 is taken for Windows-1252,
// which has all the letters of Latin-1.
func toUTF8(text string) string {
	if !utf8.ValidString(text) {
		text, _ = charmap.Windows1252.NewDecoder().String(text) // every byte has a meaning
	}
	return text
}

func allToUTF8(texts []string) []string {
	converted := make([]string, len(texts))
	for i, text := range texts {
		converted[i] = toUTF8(text)
	}
	return converted
}
