package table

import (
	"fmt"
	"slices"

	"github.com/golearnelm/elm/internal/data/csr"
)

// Sparse is a table that stores only the cells that are not zero. In a categorical
// column, zero is the first category.
type Sparse struct {
	Header []Column
	Cells  *csr.Matrix
}

// SparseOf returns a table's sparse storage, or nil if it has none.
func SparseOf(t Table) *Sparse {
	if s, ok := t.(interface{ Sparse() *Sparse }); ok {
		return s.Sparse()
	}
	return nil
}

// Sparse returns s. A table that wraps one has this method too.
func (s *Sparse) Sparse() *Sparse { return s }

// Columns implements Table.
func (s *Sparse) Columns() []Column { return s.Header }

// Rows implements Table.
func (s *Sparse) Rows() int { return s.Cells.Rows() }

// Reader implements Table.
func (s *Sparse) Reader(columns []int) (Reader, error) {
	const few = 64 // columns, which are quicker to search for than a row is to go through
	if len(columns) <= few {
		return func(dst []float64, row int) error {
			cells := s.Cells.Row(row)
			for k, j := range columns {
				dst[k] = cells.At(j)
			}
			return nil
		}, nil
	}
	places := s.places(columns)
	return func(dst []float64, row int) error {
		clear(dst[:len(columns)])
		cells := s.Cells.Row(row)
		for n, j := range cells.Columns {
			if k := places[j]; k >= 0 {
				dst[k] = cells.Values[n]
			}
		}
		return nil
	}, nil
}

// places returns the place of each column in a list, or −1.
func (s *Sparse) places(columns []int) []int {
	places := slices.Repeat([]int{-1}, len(s.Header))
	for k, j := range columns {
		places[j] = k
	}
	return places
}

// A SparseReader appends one row to dst. It is not for concurrent use.
type SparseReader func(dst *csr.Matrix, row int) error

// SelectSparse is [Select] for rows that are wanted sparse. Those of a sparse table take
// time for their filled cells only.
func SelectSparse(t Table, wanted []Column) (SparseReader, error) {
	stores := slices.ContainsFunc(wanted, func(c Column) bool { return c.Store != nil })
	if s := SparseOf(t); s != nil && !stores {
		return s.selectFilled(wanted)
	}
	read, err := Select(t, wanted)
	cells := make([]float64, Width(wanted))
	return func(dst *csr.Matrix, row int) error {
		err := read(cells, row)
		for k, v := range cells {
			dst.Add(k, v)
		}
		dst.EndRow()
		return err
	}, err
}

// SparseRows returns the wanted columns of the listed rows, or of all if that is nil.
func SparseRows(t Table, wanted []Column, rows []int) (*csr.Matrix, error) {
	read, err := SelectSparse(t, wanted)
	cells := &csr.Matrix{Cols: Width(wanted)}
	if rows != nil && SparseOf(t) == nil {
		const mostAhead = 1 << 18 // A table that is not sparse is likely to be full, but need not be.
		cells = csr.New(cells.Cols, len(rows), min(len(rows), mostAhead/max(cells.Cols, 1))*cells.Cols)
	}
	for i := 0; rows == nil && i < t.Rows() && err == nil; i++ {
		err = read(cells, i)
	}
	for k := 0; k < len(rows) && err == nil; k++ {
		err = read(cells, rows[k])
	}
	return cells, err
}

func (s *Sparse) selectFilled(wanted []Column) (SparseReader, error) {
	list, err := find(s.Header, wanted)
	if err != nil {
		return nil, err
	}
	translators := make([]func(float64) (float64, error), len(wanted))
	var moved []int // the wanted columns in which the table's zero is another cell
	for k, j := range list {
		translators[k], err = translator(s, j, wanted[k])
		if err != nil {
			return nil, err
		}
		if translators[k] == nil {
			continue
		}
		if zero, err := translators[k](0); zero != 0 || err != nil {
			moved = append(moved, k)
		}
	}
	add := func(dst *csr.Matrix, row, k int, v float64) (err error) {
		if translators[k] != nil {
			v, err = translators[k](v)
		}
		if err != nil {
			return fmt.Errorf("row %d, column %q: %w", row+1, wanted[k].Name, err)
		}
		dst.Add(k, v)
		return nil
	}
	places := s.places(list)
	return func(dst *csr.Matrix, row int) (err error) {
		cells := s.Cells.Row(row)
		for n := 0; n < len(cells.Columns) && err == nil; n++ {
			if k, v := places[cells.Columns[n]], cells.Values[n]; k >= 0 && v != 0 {
				err = add(dst, row, k, v)
			}
		}
		for n := 0; n < len(moved) && err == nil; n++ {
			if k := moved[n]; cells.At(list[k]) == 0 {
				err = add(dst, row, k, 0)
			}
		}
		dst.EndRow()
		return err
	}, nil
}
