// Package csr holds matrices by their filled cells, in compressed sparse rows.
package csr

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/james-bowman/sparse"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/mat"
)

// A Row has Values in the listed Columns, and zeros elsewhere.
type Row struct {
	Columns []int
	Values  []float64
}

// At returns the cell in column j of a row whose columns ascend.
func (r Row) At(j int) float64 {
	k, found := slices.BinarySearch(r.Columns, j)
	if !found {
		return 0
	}
	return r.Values[k]
}

// Dot returns the product of the row and a dense vector.
func (r Row) Dot(v []float64) (sum float64) {
	values := r.Values[:len(r.Columns)]
	for k, j := range r.Columns {
		sum += values[k] * v[j]
	}
	return sum
}

// Expand stores the whole row in dst.
func (r Row) Expand(dst []float64) {
	clear(dst)
	for k, j := range r.Columns {
		dst[j] = r.Values[k]
	}
}

// A Matrix is a list of rows. The zero value has none, and grows by [Matrix.Add]
// and [Matrix.EndRow].
type Matrix struct {
	Cols int

	starts  []int // of each row's cells, and then their end; empty without rows
	columns []int
	values  []float64
}

// CellBytes is the memory that a filled cell takes.
const CellBytes = 16

// New returns a matrix without rows, but with room for so many rows and cells.
func New(cols, rows, cells int) *Matrix {
	return &Matrix{cols, make([]int, 0, rows+1), make([]int, 0, cells), make([]float64, 0, cells)}
}

// Rows returns the number of rows.
func (m *Matrix) Rows() int { return max(len(m.starts)-1, 0) }

// Filled returns the number of cells that the rows store.
func (m *Matrix) Filled() int {
	if len(m.starts) == 0 {
		return 0
	}
	return m.starts[len(m.starts)-1] - m.starts[0]
}

// Row returns a view of row i.
func (m *Matrix) Row(i int) Row {
	lo, hi := m.starts[i], m.starts[i+1]
	return Row{m.columns[lo:hi], m.values[lo:hi]}
}

// Slice returns a view of rows lo to hi-1, to which nothing may be added. Of nil it is nil.
func (m *Matrix) Slice(lo, hi int) *Matrix {
	if m == nil {
		return nil
	}
	if lo == hi {
		return &Matrix{Cols: m.Cols}
	}
	return &Matrix{m.Cols, m.starts[lo : hi+1], m.columns, m.values}
}

// Pick returns a copy of the listed rows. Of nil it is nil.
func (m *Matrix) Pick(rows []int) *Matrix {
	if m == nil {
		return nil
	}
	cells := 0
	for _, i := range rows {
		cells += len(m.Row(i).Columns)
	}
	picked := New(m.Cols, len(rows), cells)
	for _, i := range rows {
		picked.AddAll(m.Row(i))
		picked.EndRow()
	}
	return picked
}

// Reset removes all rows, and keeps their memory.
func (m *Matrix) Reset() { m.starts, m.columns, m.values = m.starts[:0], m.columns[:0], m.values[:0] }

// Add stores a cell of the row under way, unless it is zero.
func (m *Matrix) Add(column int, v float64) {
	if v != 0 {
		m.columns, m.values = append(m.columns, column), append(m.values, v)
	}
}

// AddAll stores the cells of r in the row under way.
func (m *Matrix) AddAll(r Row) {
	m.columns, m.values = append(m.columns, r.Columns...), append(m.values, r.Values...)
}

// EndRow completes a row. It puts the cells in the order of their columns, and adds
// up those that share one.
func (m *Matrix) EndRow() {
	if len(m.starts) == 0 {
		m.starts = append(m.starts, 0)
	}
	if start := m.starts[len(m.starts)-1]; !Ascending(m.columns[start:]) {
		m.sortFrom(start)
	}
	m.starts = append(m.starts, len(m.columns))
}

func (m *Matrix) sortFrom(start int) {
	type cell struct {
		column int
		value  float64
	}
	cells := make([]cell, len(m.columns)-start)
	for k := range cells {
		cells[k] = cell{m.columns[start+k], m.values[start+k]}
	}
	slices.SortStableFunc(cells, func(a, b cell) int { return cmp.Compare(a.column, b.column) })
	m.columns, m.values = m.columns[:start], m.values[:start]
	for k, c := range cells {
		if k > 0 && c.column == cells[k-1].column {
			m.values[len(m.values)-1] += c.value
		} else {
			m.columns, m.values = append(m.columns, c.column), append(m.values, c.value)
		}
	}
}

// Ascending reports whether each column is above the one before.
func Ascending(columns []int) bool {
	for k := 1; k < len(columns); k++ {
		if columns[k] <= columns[k-1] {
			return false
		}
	}
	return true
}

// Beside returns a copy of the matrix with the columns of b after its own.
func (m *Matrix) Beside(b blas64.General) *Matrix {
	both := New(m.Cols+b.Cols, b.Rows, m.Filled()+b.Rows*b.Cols)
	for i := range b.Rows {
		both.AddAll(m.Row(i))
		for k, v := range b.Data[i*b.Stride:][:b.Cols] {
			both.Add(m.Cols+k, v)
		}
		both.EndRow()
	}
	return both
}

// Wrap returns a sparse.CSR that shares the storage of a matrix with rows, which
// is not a slice of another.
func (m *Matrix) Wrap() *sparse.CSR {
	return sparse.NewCSR(m.Rows(), m.Cols, m.starts, m.columns, m.values)
}

// Worthwhile reports whether so many filled cells make a table sparse: it is wide,
// and mostly empty. Other tables take little more room whole, and the dense kernels
// are about ten times as fast for each cell.
func Worthwhile(rows, cols, filled int) bool {
	const leastColumns, mostFilled = 100, 0.1
	return cols >= leastColumns && float64(filled) <= mostFilled*float64(rows)*float64(cols)
}

// Of returns the cells of a matrix of package sparse, and nil for any other matrix.
// It shares the storage of a CSR whose columns ascend. Cells that are given twice
// add up.
func Of(x mat.Matrix) (*Matrix, error) {
	switch x := x.(type) {
	case *sparse.CSR:
		return ofCSR(x)
	case *sparse.CSC:
		return ofCells(x)
	case *sparse.COO:
		return ofCells(x)
	case *sparse.DOK:
		return ofCells(x)
	}
	return nil, nil
}

var errMalformed = errors.New("the sparse matrix is nil, or its row pointers do not match its cells")

// ofCSR does the checks that package sparse leaves to its callers.
func ofCSR(x *sparse.CSR) (*Matrix, error) {
	if x == nil {
		return nil, errMalformed
	}
	raw := x.RawMatrix()
	m := &Matrix{raw.J, raw.Indptr, raw.Ind, raw.Data}
	if raw.I == 0 {
		return m.Slice(0, 0), nil
	}
	if m.Rows() != raw.I || m.starts[0] < 0 || !slices.IsSorted(m.starts) || m.starts[raw.I] > min(len(m.columns), len(m.values)) {
		return nil, errMalformed
	}
	ascending := true
	for i := range raw.I {
		columns := m.Row(i).Columns
		if slices.ContainsFunc(columns, func(j int) bool { return j < 0 || j >= m.Cols }) {
			return nil, fmt.Errorf("row %d of the sparse matrix has a cell outside its %d columns", i+1, m.Cols)
		}
		ascending = ascending && Ascending(columns)
	}
	if ascending {
		return m, nil
	}
	return m.Beside(blas64.General{Rows: raw.I}), nil
}

// ofCells converts the other formats, whose own conversions mishandle cells that are
// given twice.
func ofCells(x sparse.Sparser) (m *Matrix, err error) {
	defer func() {
		if cause := recover(); cause != nil { // how package sparse meets a nil or malformed matrix
			m, err = nil, fmt.Errorf("the sparse matrix cannot be read: %v", cause)
		}
	}()
	rows, cols := x.Dims()
	byRow := make([]Row, rows)
	x.DoNonZero(func(i, j int, v float64) {
		byRow[i] = Row{append(byRow[i].Columns, j), append(byRow[i].Values, v)}
	})
	m = New(cols, rows, x.NNZ())
	for _, r := range byRow {
		m.AddAll(r)
		m.EndRow()
	}
	return ofCSR(m.Wrap())
}
