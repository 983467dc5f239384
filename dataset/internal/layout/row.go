package layout

import (
	"bytes"
	"fmt"
	"slices"
	"time"
)

// A Row is one row as text. Columns for which it has no cell hold their
// omitted value.
type Row struct {
	Line    int
	Cells   [][]byte
	Sparse  bool
	Columns []int // in a sparse row, the column of each cell
	// Numbers is empty unless the source has types. It then has the value of each cell that
	// is a number, and NaN for the others. [Row.Text] spells such a cell; Cells does not.
	Numbers []float64
	// Fault is why the row cannot be read, under [Hints.KeepGoing]. It may then lack cells.
	Fault error

	times []time.Time // like Numbers, up to the last time, and zero for other cells
	text  []byte      // of the cells that were spelled as the row was filled
}

// Reset starts another row.
func (r *Row) Reset(line int, sparse bool) {
	*r = Row{Line: line, Cells: r.Cells[:0], Sparse: sparse, Columns: r.Columns[:0], Numbers: r.Numbers[:0], times: r.times[:0], text: r.text[:0]}
}

// Add appends a cell to a sparse row.
func (r *Row) Add(column int, cell []byte) {
	r.Columns, r.Cells = append(r.Columns, column), append(r.Cells, cell)
}

// ColumnOf returns the column of the i'th cell.
func (r *Row) ColumnOf(i int) int {
	if r.Sparse {
		return r.Columns[i]
	}
	return i
}

// CellOf returns the cell of a column.
func (r *Row) CellOf(c *Column) []byte {
	i := c.Index
	if r.Sparse {
		i = slices.Index(r.Columns, c.Index)
	}
	if i < 0 || i >= len(r.Cells) {
		return c.Omitted
	}
	return r.Text(i)
}

// RepeatedColumn finds a column that has two cells in a sparse row.
func (r *Row) RepeatedColumn() (int, bool) {
	columns := r.Columns
	if !slices.IsSorted(columns) {
		columns = slices.Sorted(slices.Values(columns))
	}
	for i := 1; i < len(columns); i++ {
		if columns[i] == columns[i-1] {
			return columns[i], true
		}
	}
	return 0, false
}

// WrongWidth reports a ragged row. It is cutOff if the file ends inside it.
func WrongWidth(r *Row, width int, cutOff bool) error {
	var hint string
	switch {
	case cutOff && len(r.Cells) < width:
		hint = "; the file may be truncated"
	case len(r.Cells) > width:
		hint = "; a cell that holds the separator needs quotes"
	case UsedWidth(r.Cells) == 1 && bytes.IndexByte(r.Cells[0], ' ') >= 0:
		hint = "; if it is a footnote, remove it or start it with #"
	}
	return fmt.Errorf("line %d has %s, but the table has %s%s", r.Line, Count(len(r.Cells), "cell"), Count(width, "column"), hint)
}

// UsedWidth returns the number of cells up to the last one that is not blank.
func UsedWidth(cells [][]byte) int {
	n := len(cells)
	for n > 0 && len(cells[n-1]) == 0 {
		n--
	}
	return n
}

// Count gives "1 row" or "2 rows".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
