package golearnelm

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/sjwhitworth/golearn/base"
	"gonum.org/v1/gonum/mat"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/data/grid"
	"github.com/golearnelm/elm/internal/data/table"
	"github.com/golearnelm/elm/internal/encode"
	"github.com/golearnelm/elm/sparsemodel"
)

// Predict returns a grid with the class of each row of g, which needs the
// features but not the class. With an error it returns an empty grid, never nil.
//
// After a fit on several class columns, it has a yes or a no in each of them.
func (c *classifier) Predict(g base.FixedDataGrid) (base.FixedDataGrid, error) {
	if f := c.fitted; f != nil && f.soft {
		p, err := c.Probabilities(g)
		if err != nil {
			return grid.Empty(), err
		}
		ones := dense.New(p.RawMatrix().Rows, 1)
		if k := slices.Index(f.Model.Classes(), "1"); k >= 0 {
			ones = dense.Columns(p.RawMatrix(), k, k+1)
		}
		return grid.Numbers(f.Model.Targets(), ones), nil
	}
	if c.Model().MultiLabel() {
		t, p, err := c.apply(g, chances)
		if err != nil {
			return grid.Empty(), err
		}
		return labelGrid(c.Model(), t, p), nil
	}
	t, scores, err := c.apply(g, rawScores)
	if err != nil {
		return grid.Empty(), err
	}
	m := c.fitted.Model
	name, labels := m.Targets()[0], m.Classes()
	return grid.Classes(name, labels, m.NumericClasses(), t.Attribute(name), scores.Rows, func(i int) int {
		return m.Decide(dense.Row(scores, i))
	}), nil
}

// Probabilities returns the probability of each class for each row of g, with the
// columns in the order of Model().Classes(). They are calibrated on held-out
// scores, and without a Threshold the largest is that of the predicted class. With
// several labels, there is a column for each of Model().Targets().
func (c *classifier) Probabilities(g base.FixedDataGrid) (*mat.Dense, error) {
	_, p, err := c.apply(g, chances)
	return dense.Wrap(p), err
}

// Predict returns a grid with the targets of each row of g, in their own units.
// With an error it returns an empty grid, never nil.
func (r *regressor) Predict(g base.FixedDataGrid) (base.FixedDataGrid, error) {
	_, scores, err := r.apply(g, rawScores)
	if err != nil {
		return grid.Empty(), err
	}
	return grid.Numbers(r.fitted.Model.Targets(), scores), nil
}

// Scores returns the network's raw outputs for each row of g; see
// [sparsemodel.Model.Scores]. For a grid without rows the matrix is empty.
func (e *estimator) Scores(g base.FixedDataGrid) (*mat.Dense, error) {
	_, scores, err := e.apply(g, rawScores)
	return dense.Wrap(scores), err
}

// An outputKind returns one of a model's methods for a batch, and the width of its result.
type outputKind func(*sparsemodel.Model) (batch func(mat.Matrix) (*mat.Dense, error), width int)

func rawScores(m *sparsemodel.Model) (func(mat.Matrix) (*mat.Dense, error), int) {
	return m.BatchScores, m.Outputs()
}

func chances(m *sparsemodel.Model) (func(mat.Matrix) (*mat.Dense, error), int) {
	return m.BatchProbabilities, max(len(m.Classes()), len(m.YesNo()))
}

func (e *estimator) apply(g base.FixedDataGrid, kind outputKind) (*grid.Table, dense.Matrix, error) {
	if e.fitted == nil {
		return nil, dense.Matrix{}, ErrNotFitted
	}
	t, err := grid.New(g)
	if err != nil {
		return nil, dense.Matrix{}, prefixed(err)
	}
	if err := e.fitted.checkFiltered(t); err != nil {
		return nil, dense.Matrix{}, prefixed(err)
	}
	out, err := e.fitted.apply(t, nil, kind)
	return t, out, prefixed(err)
}

var cellBuffers = sync.Pool{New: func() any { return new([]float64) }}

// apply returns one kind of output for the listed rows of a table, or
// of all. Each block of rows is read, encoded and scored while it is in cache.
func (f *fitted) apply(t table.Table, rows []int, kind outputKind) (dense.Matrix, error) {
	if table.SparseOf(t) != nil && t.Rows() > 0 {
		return f.applySparse(t, rows, kind)
	}
	read, err := table.Select(t, f.features)
	if err != nil {
		return dense.Matrix{}, err
	}
	n, row := t.Rows(), func(i int) int { return i }
	if rows != nil {
		n, row = len(rows), func(i int) int { return rows[i] }
	}
	batch, outputs := kind(f.Model)
	out, width := dense.New(n, outputs), f.Model.Width()
	err = table.Chunks(n, encode.BlockRows(width), func(_, lo, hi int) error {
		buffer := cellBuffers.Get().(*[]float64)
		defer cellBuffers.Put(buffer)
		*buffer = slices.Grow((*buffer)[:0], (hi-lo)*width)
		cells := dense.Over(*buffer, hi-lo, width)
		for i := lo; i < hi; i++ {
			if err := read(dense.Row(cells, i-lo), row(i)); err != nil {
				return err
			}
		}
		results, err := batch(dense.Wrap(cells))
		if err != nil {
			return f.locate(err, cells, func(i int) int { return row(lo + i) })
		}
		dense.Copy(dense.Rows(out, lo, hi), results.RawMatrix())
		return nil
	})
	if err != nil {
		return dense.Matrix{}, err
	}
	return out, nil
}

func (f *fitted) applySparse(t table.Table, rows []int, kind outputKind) (dense.Matrix, error) {
	cells, err := table.SparseRows(t, f.features, rows)
	if err != nil {
		return dense.Matrix{}, err
	}
	batch, _ := kind(f.Model)
	results, err := batch(cells.Wrap())
	if err == nil {
		return results.RawMatrix(), nil
	}
	scores := make([]float64, f.Model.Outputs())
	for k, i := range rows { // the error has the row's place in the list
		if cause := f.Model.SparseScores(scores, cells.Row(k).Columns, cells.Row(k).Values); cause != nil {
			return dense.Matrix{}, fmt.Errorf("row %d, %w", i+1, errors.Unwrap(cause))
		}
	}
	return dense.Matrix{}, err
}

// locate restates the error of a block with the table's number for its row.
func (f *fitted) locate(err error, cells dense.Matrix, row func(int) int) error {
	scores := make([]float64, f.Model.Outputs())
	for i := range cells.Rows {
		if cause := f.Model.Scores(scores, dense.Row(cells, i)); cause != nil {
			return fmt.Errorf("row %d, %w", row(i)+1, errors.Unwrap(cause))
		}
	}
	return err
}
