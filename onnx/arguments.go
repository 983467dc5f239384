package onnx

import (
	"slices"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/encode"
	"github.com/golearnelm/elm/sparsemodel"
)

// arguments returns the neurons' arguments, rows × neurons. The numbers' part is a
// product, and a category's part is a row of a table.
func (g *graph) arguments(l layer, features []sparsemodel.Feature, monotone []string, cells []value) value {
	var n numbers
	var plain, parts []value
	var fill []float64
	for j, f := range features {
		if len(f.Categories) == 0 && len(f.Tables) == 0 && !encode.Feature(f).Awkward() {
			plain, fill = append(plain, cells[j]), append(fill, f.Fill...)
			n.add(f, len(n.inputs))
		}
	}
	if len(plain) > 0 {
		x := g.across("Concat", plain...)
		n.columns = append(n.columns, g.op("Where", g.op("IsNaN", x), g.vector(fill), x))
	}
	first := len(plain)
	for j, f := range features {
		switch {
		case len(f.Categories) > 0 && len(f.Tables) > 0:
			parts = append(parts, g.op("Gather", g.matrix(l.lookUpTable(f, first)), cells[j]))
		case slices.Contains(monotone, f.Name):
			l.toSteps(first, len(f.Tables[0].Knots))
			n.columns = append(n.columns, g.steps(f.Tables[0], cells[j])...)
			n.add(f, first)
		case len(f.Tables) > 0:
			for _, t := range f.Tables {
				n.columns = append(n.columns, g.interpolation(t, cells[j])...)
			}
			n.add(f, first)
		case len(f.Categories) > 0:
			parts = append(parts, g.op("Gather", g.matrix(l.categoryTable(f, first)), cells[j]))
		case encode.Feature(f).Awkward():
			n.columns = append(n.columns, g.awkward(f, cells[j])...)
			n.add(f, first)
		default:
			continue
		}
		first += width(f)
	}
	if len(n.inputs) > 0 {
		parts = append(parts, g.product(l, n))
	}
	return g.sum(g.vector(l.constant(n.inputs)), parts)
}

// numbers are the numeric inputs of a layer, before they are scaled.
type numbers struct {
	columns       []value // side by side, a column for each input
	inputs        []int   // each one's place among all inputs
	offset, scale []float64
}

// add notes a feature whose inputs start at first.
func (n *numbers) add(f sparsemodel.Feature, first int) {
	for k := range width(f) {
		offset, scale := 0.0, 1.0
		if len(f.Tables) == 0 {
			offset, scale = f.Offset[k], f.Scale[k]
		}
		n.inputs, n.offset, n.scale = append(n.inputs, first+k), append(n.offset, offset), append(n.scale, scale)
	}
}

// awkward returns the columns of a number with compressed tails or a missing mark.
func (g *graph) awkward(f sparsemodel.Feature, x value) []value {
	missing := g.op("IsNaN", x)
	inputs := []value{g.op("Where", missing, g.scalar(f.Fill[0]), x)}
	if f.TailScale != 0 {
		x = g.op("Where", missing, g.scalar(f.Fill[1]), x)
		x = g.asinh(g.op("Div", g.minus(x, f.TailCentre), g.scalar(f.TailScale)))
		inputs = append(inputs, g.op("Clip", x, g.scalar(f.TailLow), g.scalar(f.TailHigh)))
	}
	if f.MarksMissing {
		inputs = append(inputs, g.op("Where", missing, g.scalar(f.Fill[len(inputs)]), g.scalar(0)))
	}
	return inputs
}

// asinh stands in for the operator, which ONNX Runtime has in float32 only.
func (g *graph) asinh(x value) value {
	root := g.op("Sqrt", g.op("Add", g.op("Mul", x, x), g.scalar(1)))
	return g.op("Mul", g.op("Sign", x), g.op("Log", g.op("Add", g.op("Abs", x), root)))
}

// constant returns the neurons' arguments where the listed inputs are zero, and the
// others are left out.
func (l layer) constant(inputs []int) []float64 {
	if !l.gaussian {
		return l.biases
	}
	z := make([]float64, len(l.biases))
	for _, i := range inputs {
		l.addTerms(z, 1, i, 0)
	}
	return z
}

// product returns what the numbers add to that constant.
func (g *graph) product(l layer, n numbers) value {
	x := g.op("Mul", g.minus(g.across("Concat", n.columns...), n.offset...), g.vector(n.scale))
	x = g.op("Clip", x, g.scalar(-encode.Limit), g.scalar(encode.Limit))
	product := g.op("MatMul", x, g.matrix(dense.PickRows(l.weights, n.inputs)))
	if !l.gaussian {
		return product
	}
	// −b‖x − w‖² = b·(2w·x − ‖x‖²) − b‖w‖²
	squares := g.node("", "ReduceSumSquare", []value{x}, intsAttribute("axes", []int{1}))
	return g.op("Mul", g.op("Sub", g.op("Add", product, product), squares), g.vector(l.biases))
}

// categoryTable returns a categorical feature's part of the neurons' arguments, with a
// row for each category, and a last one for a missing value. Its inputs start at first.
func (l layer) categoryTable(f sparsemodel.Feature, first int) dense.Matrix {
	scaled := func(k int, v float64) float64 { return (v - f.Offset[k]) * f.Scale[k] }
	table := dense.New(len(f.Categories)+1, len(l.biases))
	allOff := make([]float64, table.Cols)
	for k := range f.Categories {
		l.addTerms(allOff, 1, first+k, scaled(k, 0))
		l.addTerms(dense.Row(table, len(f.Categories)), 1, first+k, scaled(k, f.Fill[k]))
	}
	for k := range f.Categories {
		row := dense.Row(table, k)
		copy(row, allOff)
		l.addTerms(row, -1, first+k, scaled(k, 0))
		l.addTerms(row, 1, first+k, scaled(k, 1))
	}
	return table
}

// addTerms adds factor times input i's part of each neuron's argument to z, where that
// input has the value x.
func (l layer) addTerms(z []float64, factor float64, i int, x float64) {
	for n, w := range dense.Row(l.weights, i) {
		if l.gaussian {
			z[n] -= factor * l.biases[n] * (x - w) * (x - w)
		} else {
			z[n] += factor * w * x
		}
	}
}
