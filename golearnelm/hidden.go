package golearnelm

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/sjwhitworth/golearn/base"
	"gonum.org/v1/gonum/mat"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/data/grid"
	"github.com/golearnelm/elm/sparsemodel"
)

func hiddenOutputs(m *sparsemodel.Model) (func(mat.Matrix) (*mat.Dense, error), int) {
	return m.BatchHidden, m.Neurons()
}

// Hidden returns H: the outputs of the surviving neurons for each row of g. See
// [sparsemodel.Model.Hidden]. The matrix is empty if there are no rows or no neurons.
func (e *estimator) Hidden(g base.FixedDataGrid) (*mat.Dense, error) {
	_, h, err := e.apply(g, hiddenOutputs)
	return dense.Wrap(h), err
}

// Transform returns H as a grid for another golearn model to train or predict on. Its
// features are h1, h2 and so on, and it has copies of the class attributes of g. With an
// error it returns an empty grid, never nil.
func (e *estimator) Transform(g base.FixedDataGrid) (base.FixedDataGrid, error) {
	t, h, err := e.apply(g, hiddenOutputs)
	if err != nil {
		return grid.Empty(), err
	}
	names := make([]string, h.Cols)
	for j := range names {
		names[j] = "h" + strconv.Itoa(j+1)
	}
	for _, c := range t.Columns() {
		if c.Target && slices.Contains(names, c.Name) {
			return grid.Empty(), fmt.Errorf("golearnelm: the target %q has the name of a neuron; rename it", c.Name)
		}
	}
	transformed, err := t.WithFeatures(names, h)
	if err != nil {
		return grid.Empty(), prefixed(err)
	}
	return transformed, nil
}
