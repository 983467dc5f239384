package main

import (
	"context"
	"fmt"

	"github.com/james-bowman/sparse"
	"github.com/sjwhitworth/golearn/base"
	"gonum.org/v1/gonum/mat"

	"github.com/golearnelm/elm/dataset"
	"github.com/golearnelm/elm/internal/data/grid"
	"github.com/golearnelm/elm/internal/data/table"
	"github.com/golearnelm/elm/sparsemodel"
)

// openFor loads a model, and checks a data file against it.
func (a *app) openFor(ctx context.Context, modelPath, dataPath string, d *dataFlags) (*sparsemodel.Model, *dataset.File, error) {
	m, err := sparsemodel.Load(modelPath)
	if err != nil {
		return nil, nil, err
	}
	f, err := a.open(ctx, []string{dataPath}, d, optionsFor(m, "")...)
	return m, f, err
}

// eachBatch streams a file, and calls do with each batch's grid and the model's
// features in it.
func eachBatch(ctx context.Context, m *sparsemodel.Model, f *dataset.File, do func(g base.FixedDataGrid, x mat.Matrix) error) error {
	var features []table.Column
	for j, f := range m.Features() {
		features = append(features, table.Column{Name: f.Name, Categorical: len(f.Categories) > 0, Categories: f.Categories})
		if len(f.Categories) > 0 {
			features[j].Store = table.StoreOf(m, j)
		}
	}
	done := 0
	for g, err := range f.CompactBatches(ctx) {
		if err != nil {
			return err
		}
		x, err := featuresOf(g, features)
		if err != nil {
			return err
		}
		if err := do(g, x); err != nil {
			return locate(err, m, x, done)
		}
		done += rowsOf(x)
	}
	return nil
}

// locate restates a model's error with the row's number in the file, and not in
// its batch.
func locate(err error, m *sparsemodel.Model, x mat.Matrix, rowsBefore int) error {
	_, width := x.Dims()
	scores, row := make([]float64, m.Outputs()), make([]float64, width)
	for i := range rowsOf(x) {
		if cause := m.Scores(scores, rowOf(row, i, x)); cause != nil {
			return fmt.Errorf("row %d, %w", rowsBefore+i+1, cause)
		}
	}
	return err
}

// featuresOf is cellsOf that leaves sparse rows sparse.
func featuresOf(g base.FixedDataGrid, columns []table.Column) (mat.Matrix, error) {
	if _, isSparse := g.(*grid.Sparse); !isSparse {
		return cellsOf(g, columns)
	}
	t, err := grid.New(g)
	if err != nil {
		return nil, err
	}
	cells, err := table.SparseRows(t, columns, nil)
	if err != nil {
		return nil, err
	}
	return cells.Wrap(), nil
}

func rowsOf(x mat.Matrix) int {
	rows, _ := x.Dims()
	return rows
}

// rowOf is mat.Row, which would search a sparse row for each of its cells.
func rowOf(dst []float64, i int, x mat.Matrix) []float64 {
	if filled, ok := x.(*sparse.CSR); ok {
		clear(dst)
		return filled.ScatterRow(i, dst)
	}
	return mat.Row(dst, i, x)
}

// cellsOf returns some columns of a grid that has rows.
func cellsOf(g base.FixedDataGrid, columns []table.Column) (*mat.Dense, error) {
	t, err := grid.New(g)
	if err != nil {
		return nil, err
	}
	read, err := table.Select(t, columns)
	x := mat.NewDense(t.Rows(), table.Width(columns), nil)
	for i := 0; i < t.Rows() && err == nil; i++ {
		err = read(x.RawRowView(i), i)
	}
	return x, err
}
