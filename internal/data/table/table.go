// Package table is the pipeline's view of raw data, whatever holds it.
package table

import (
	"iter"

	"github.com/golearnelm/elm/internal/data/cell"
	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/parallel"
)

// A Column describes a column of cells. A numeric cell is its value, or NaN if
// it is missing. A categorical cell is an index into Categories, or NaN.
type Column struct {
	Name        string
	Categorical bool
	Categories  []string
	Target      bool
	// Reading is how the cells were written in the file that they came from.
	Reading cell.Reading
	// Trained tells that the reading is a model's. If it has no dates, Unix times are then wanted as numbers.
	Trained bool
	// Filtered tells that the cells are made by one of golearn's filters.
	Filtered bool
	// Store, if not nil, takes the texts of a wanted column; see [Select].
	Store *TextStore
}

// IsDate reports whether the cells are days since 30 December 1899.
func (c Column) IsDate() bool { return !c.Categorical && !c.Reading.Dates.IsZero() }

// Text returns a cell that is not missing as a label.
func (c Column) Text(v float64) string {
	if c.Categorical {
		return c.Categories[int(v)]
	}
	return Label(v)
}

// A Table is a fixed number of rows that can be read in any order.
type Table interface {
	Columns() []Column
	Rows() int
	// Reader returns a reader of the listed columns.
	Reader(columns []int) (Reader, error)
}

// A Reader stores some cells of one row in dst. It is safe for concurrent use.
type Reader func(dst []float64, row int) error

// A Source is a sequence of tables that can be ranged over more than once.
type Source = iter.Seq2[Table, error]

// One returns the source of a single table.
func One(t Table) Source {
	return func(yield func(Table, error) bool) { yield(t, nil) }
}

// Memory is a table whose columns are those of Cells, and then those of More.
type Memory struct {
	Header      []Column
	Cells, More dense.Matrix
}

// Columns implements Table.
func (m Memory) Columns() []Column { return m.Header }

// Rows implements Table.
func (m Memory) Rows() int { return m.Cells.Rows }

// Reader implements Table.
func (m Memory) Reader(columns []int) (Reader, error) {
	return func(dst []float64, row int) error {
		cells := dense.Row(m.Cells, row)
		for k, j := range columns {
			if j < len(cells) {
				dst[k] = cells[j]
			} else {
				dst[k] = dense.Row(m.More, row)[j-len(cells)]
			}
		}
		return nil
	}, nil
}

// Copy reads a whole table into memory.
func Copy(t Table) (Memory, error) {
	m := Memory{Header: t.Columns(), Cells: dense.New(t.Rows(), len(t.Columns()))}
	read, err := t.Reader(dense.Indexes(len(m.Header)))
	if err != nil {
		return m, err
	}
	return m, Chunks(t.Rows(), 256, func(_, lo, hi int) error {
		for i := lo; i < hi; i++ {
			if err := read(dense.Row(m.Cells, i), i); err != nil {
				return err
			}
		}
		return nil
	})
}

// Chunks splits n rows into chunks of the given size, and does them in
// parallel. It returns the error of the earliest chunk that has one.
func Chunks(n, size int, do func(chunk, lo, hi int) error) error {
	errs := make([]error, (n+size-1)/size)
	parallel.For(len(errs), func(c int) { errs[c] = do(c, c*size, min((c+1)*size, n)) })
	for _, err := range errs {
		if err != nil {
			return err
		}
	}
	return nil
}

// Label returns the text that stands for a number used as a class or category.
func Label(v float64) string { return cell.NumberLabel(v) }
