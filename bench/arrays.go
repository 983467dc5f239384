package main

import (
	"fmt"
	"math"
	"slices"

	"github.com/sjwhitworth/golearn/base"

	"github.com/golearnelm/elm/bench/experiment"
	"github.com/golearnelm/elm/golearnelm"
	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/data/grid"
	"github.com/golearnelm/elm/internal/data/table"
)

// A network is a fitted ELM and its data as plain matrices, which lets the
// baseline work on the same numbers.
type network struct {
	offset, scale dense.Matrix // one row each
	weights       dense.Matrix // a column for each neuron, with its bias last
	beta          dense.Matrix
	classes       int
	train, test   labelled
}

// labelled rows have their features in x, and the index of their class in y.
type labelled struct{ x, y dense.Matrix }

// unpack fits an ELM to a set, and takes it apart.
func unpack(e *golearnelm.ELM, s experiment.Set) (n network, err error) {
	if err := e.Fit(s.Train); err != nil {
		return n, err
	}
	spec := e.Model().Spec()
	inputs, neurons := len(spec.Features), len(spec.Biases)
	n.offset, n.scale = dense.New(1, inputs), dense.New(1, inputs)
	columns := make([]table.Column, inputs)
	for j, f := range spec.Features {
		if len(f.Categories) > 0 {
			return n, fmt.Errorf("%s: the baseline takes numeric features only, and %s is not one", s.Name, f.Name)
		}
		columns[j].Name, n.offset.Data[j], n.scale.Data[j] = f.Name, f.Offset[0], f.Scale[0]
	}
	weights := dense.Transpose(dense.Over(spec.InputWeights, neurons, inputs))
	n.weights = dense.Over(slices.Concat(weights.Data, spec.Biases), inputs+1, neurons)
	n.beta, n.classes = dense.Of(spec.OutputWeights), len(spec.Classes)

	columns = append(columns, table.Column{Name: spec.Targets[0], Categorical: true, Categories: spec.Classes})
	if n.train, err = read(s.Train, columns); err != nil {
		return n, err
	}
	n.test, err = read(s.Test, columns)
	return n, err
}

// read returns the given columns of a grid. The last is the class.
func read(g base.FixedDataGrid, columns []table.Column) (labelled, error) {
	t, err := grid.New(g)
	if err != nil {
		return labelled{}, err
	}
	reader, err := table.Select(t, columns)
	if err != nil {
		return labelled{}, err
	}
	cells, last := dense.New(t.Rows(), len(columns)), len(columns)-1
	for i := range cells.Rows {
		if err := reader(dense.Row(cells, i), i); err != nil {
			return labelled{}, err
		}
	}
	return labelled{dense.Clone(dense.Columns(cells, 0, last)), dense.Clone(dense.Columns(cells, last, last+1))}, nil
}

// fitting returns a job that fits the output weights anew.
func (n network) fitting(name string, c float64) job {
	return job{
		name:    name,
		numbers: map[string]float64{"c": c, "classes": float64(n.classes)},
		arrays: map[string]dense.Matrix{
			"x": n.train.x, "y": n.train.y, "test_x": n.test.x, "test_y": n.test.y, "weights": n.weights,
		},
	}
}

// scoring returns a job that applies the network to its test rows.
func (n network) scoring(name string) job {
	return job{name: name, arrays: map[string]dense.Matrix{
		"x": n.test.x, "y": n.test.y, "offset": n.offset, "scale": n.scale, "weights": n.weights, "beta": n.beta,
	}}
}

// layerFlops counts the operations in the products with the input and the output
// weights, for so many rows.
func (n network) layerFlops(rows int) float64 {
	return 2 * float64(rows) * float64(n.beta.Rows) * float64(n.offset.Cols+n.beta.Cols)
}

// fitFlops counts the operations of a ridge fit: the layer and HᵀT, one triangle
// of HᵀH, and its Cholesky factor.
func (n network) fitFlops() float64 {
	rows, neurons := n.train.x.Rows, float64(n.beta.Rows)
	return n.layerFlops(rows) + float64(rows)*neurons*neurons + neurons*neurons*neurons/3
}

// scaled returns x as the neurons see it.
func (n network) scaled(x dense.Matrix) dense.Matrix {
	z := dense.Clone(x)
	for k, v := range z.Data {
		z.Data[k] = (v - n.offset.Data[k%z.Cols]) * n.scale.Data[k%z.Cols]
	}
	return z
}

// system returns H and T for the training rows.
func (n network) system() (h, t dense.Matrix) {
	x := n.scaled(n.train.x)
	h, t = dense.New(x.Rows, n.beta.Rows), dense.New(x.Rows, n.beta.Cols)
	dense.Mul(h, x, dense.Rows(n.weights, 0, x.Cols))
	biases := dense.Row(n.weights, x.Cols)
	for k, z := range h.Data {
		h.Data[k] = 1 / (1 + math.Exp(-z-biases[k%h.Cols]))
	}
	first := n.classes - t.Cols // two classes have one output, which is the second's
	for k := range t.Data {
		t.Data[k] = -1
		if first+k%t.Cols == int(n.train.y.Data[k/t.Cols]) {
			t.Data[k] = 1
		}
	}
	return h, t
}

// accuracy returns the percentage of rows whose scores point to their class.
func (l labelled) accuracy(scores dense.Matrix) float64 {
	right := 0
	for i, class := range l.y.Data {
		row := dense.Row(scores, i)
		best := slices.Index(row, slices.Max(row))
		if len(row) == 1 && row[0] > 0 {
			best = 1
		}
		if best == int(class) {
			right++
		}
	}
	return 100 * float64(right) / float64(l.y.Rows)
}
