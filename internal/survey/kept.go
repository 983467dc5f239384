package survey

import (
	"slices"

	"github.com/golearnelm/elm/internal/data/csr"
	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/data/table"
	"github.com/golearnelm/elm/internal/encode"
	"github.com/golearnelm/elm/internal/wire"
)

// Kept are raw rows. Their columns are the features and the targets, and each row
// has its weight in a further cell.
type Kept struct {
	Columns []table.Column
	// One of these has the cells.
	whole  dense.Matrix
	sparse *csr.Matrix
}

// Kept returns the rows of the survey's sample.
func (s *Survey) Kept() (Kept, error) {
	targets := encode.Columns(s.targets)
	for k := range targets {
		targets[k].Target = true
	}
	k := Kept{Columns: slices.Concat(encode.Columns(s.features), targets)}
	t := s.sampleTable()
	if sparse := table.SparseOf(t); sparse != nil {
		k.sparse = sparse.Cells
		return k, nil
	}
	rows, err := table.Copy(t)
	k.whole = rows.Cells
	return k, err
}

// Rows returns the number of rows.
func (k Kept) Rows() int {
	if k.sparse != nil {
		return k.sparse.Rows()
	}
	return k.whole.Rows
}

// RowCells returns the mean number of cells that a row stores.
func (k Kept) RowCells() int {
	if k.sparse != nil {
		return k.sparse.Filled() / k.Rows()
	}
	return k.whole.Cols
}

// weighed returns a copy of the rows with their weights multiplied, in the named column.
func (k Kept) weighed(column string, factor float64) table.Table {
	weigh := func(row []float64) {
		const leastWeight = 1e-100 // of no effect, but the row still counts
		row[len(row)-1] = max(row[len(row)-1]*factor, leastWeight)
	}
	header := append(slices.Clone(k.Columns), table.Column{Name: column})
	if k.sparse != nil {
		cells := k.sparse.Beside(dense.Matrix{Rows: k.Rows()})
		for i := range cells.Rows() {
			weigh(cells.Row(i).Values)
		}
		return &table.Sparse{Header: header, Cells: cells}
	}
	cells := dense.Clone(k.whole)
	for i := range cells.Rows {
		weigh(dense.Row(cells, i))
	}
	return table.Memory{Header: header, Cells: cells}
}

// After returns the input with earlier rows before its own, whose weights it
// multiplies by a factor. Those rows decide the columns, and whether all stay sparse.
func (in Input) After(earlier Kept, factor float64) Input {
	first, later := earlier.weighed(in.weightColumn(), factor), in.Source
	in.Source = func(yield func(table.Table, error) bool) {
		if yield(first, nil) {
			later(yield)
		}
	}
	if in.Weights != nil {
		in.Weights = append(slices.Repeat([]float64{1}, first.Rows()), in.Weights...)
	}
	in.Table, in.Folds, in.Split, in.Sparse = nil, nil, Split{}, earlier.sparse != nil
	return in
}

// Layout writes the rows, or reads them if there are none yet. Cells that do not make
// rows are dropped.
func (k *Kept) Layout(c *wire.Codec) {
	reading := k.Rows() == 0
	wire.List(c, &k.Columns, 4, func(column *table.Column) {
		c.String(&column.Name)
		c.Bool(&column.Target)
		c.Bool(&column.Categorical)
		c.Strings(&column.Categories)
	})
	c.Floats(&k.whole.Data)
	cells, width := k.whole.Data, len(k.Columns)+1
	if len(cells) > 0 {
		if reading && width > 2 && len(cells)%width == 0 {
			k.whole = dense.Over(cells, len(cells)/width, width)
		}
		return
	}
	var rows []csr.Row
	for i := range k.Rows() {
		rows = append(rows, k.sparse.Row(i))
	}
	wire.List(c, &rows, 2, func(row *csr.Row) {
		c.Ints(&row.Columns)
		c.Floats(&row.Values)
	})
	if reading && width > 2 {
		k.sparse = weighedRows(rows, width)
	}
}

// weighedRows returns the matrix of rows that each end in a weight, and otherwise nil.
func weighedRows(rows []csr.Row, width int) *csr.Matrix {
	m := &csr.Matrix{Cols: width}
	for _, row := range rows {
		n := len(row.Columns)
		if n == 0 || n != len(row.Values) || !csr.Ascending(row.Columns) || row.Columns[0] < 0 || row.Columns[n-1] != width-1 {
			return nil
		}
		m.AddAll(row)
		m.EndRow()
	}
	return m
}
