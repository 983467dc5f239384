// Package table is the pipeline's view of raw data, whatever holds it.
package table

import (
	"fmt"
	"iter"
	"math"
	"strconv"

	"github.com/golearnelm/elm/internal/dense"
	"github.com/golearnelm/elm/parallel"
)

// A Column describes a column of cells. A numeric cell is its value, or NaN if
// it is missing. A categorical cell is an index into Categories, or NaN.
type Column struct {
	Name        string
	Categorical bool
	Categories  []string
	Target      bool
}

// Text returns a cell that is not missing as a label.
func (c Column) Text(cell float64) string {
	if c.Categorical {
		return c.Categories[int(cell)]
	}
	return Label(cell)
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
	all := make([]int, len(m.Header))
	for j := range all {
		all[j] = j
	}
	read, err := t.Reader(all)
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
func Label(v float64) string {
	if v == 0 {
		return "0" // for -0 too
	}
	return strconv.FormatFloat(v, 'f', -1, 64)
}

// Select returns a reader of the wanted columns, which it finds by name, and
// whose cells it translates to the wanted kinds and categories. A category that
// is not wanted reads as NaN.
func Select(t Table, wanted []Column) (Reader, error) {
	columns := t.Columns()
	position := make(map[string]int, len(columns))
	for j, c := range columns {
		if _, repeated := position[c.Name]; repeated {
			j = -1
		}
		position[c.Name] = j
	}
	type step struct {
		column    int
		translate func(float64) (float64, error)
	}
	var steps []step
	list := make([]int, len(wanted))
	for k, want := range wanted {
		j, ok := position[want.Name]
		if !ok {
			return nil, fmt.Errorf("the data has no column %q", want.Name)
		}
		if j < 0 {
			return nil, fmt.Errorf("the data has two columns named %q", want.Name)
		}
		list[k] = j
		if want.Categorical || columns[j].Categorical {
			steps = append(steps, step{k, translator(columns[j], want)})
		}
	}
	read, err := t.Reader(list)
	if err != nil || len(steps) == 0 {
		return read, err
	}
	return func(dst []float64, row int) error {
		err := read(dst, row)
		for i := 0; i < len(steps) && err == nil; i++ {
			s := steps[i]
			if dst[s.column], err = s.translate(dst[s.column]); err != nil {
				err = fmt.Errorf("row %d, column %q: %w", row+1, wanted[s.column].Name, err)
			}
		}
		return err
	}, nil
}

// translator converts the cells of one column to those of another. Loaders
// guess types for each file, so numbers and their texts may stand for each
// other.
func translator(from, to Column) func(float64) (float64, error) {
	byText, byValue := make(map[string]float64), make(map[float64]float64)
	for i, text := range to.Categories {
		byText[text] = float64(i)
		if v, err := strconv.ParseFloat(text, 64); err == nil {
			byValue[v] = float64(i)
		}
	}
	if !from.Categorical {
		return func(v float64) (float64, error) {
			if i, ok := byValue[v]; ok {
				return i, nil
			}
			return math.NaN(), nil
		}
	}

	cells, errs := make([]float64, len(from.Categories)), make([]error, len(from.Categories))
	for i, text := range from.Categories {
		cells[i] = math.NaN()
		if index, ok := byText[text]; ok {
			cells[i] = index
		} else if !to.Categorical && text != "" && text != "?" {
			if cells[i], errs[i] = strconv.ParseFloat(text, 64); errs[i] != nil {
				errs[i] = fmt.Errorf("%q is not a number", text)
			}
		}
	}
	return func(v float64) (float64, error) {
		if !(v >= 0 && v < float64(len(cells))) {
			return math.NaN(), nil
		}
		return cells[int(v)], errs[int(v)]
	}
}
