package dataset

import (
	"bytes"
	"context"
	"errors"
	"iter"
	"math"
	"slices"

	"github.com/sjwhitworth/golearn/base"

	"github.com/golearnelm/elm/dataset/internal/layout"
	"github.com/golearnelm/elm/internal/data/csr"
	"github.com/golearnelm/elm/internal/data/grid"
)

// Compact reads all the rows into one grid, in the least memory. That of a sparse file
// (see [Summary]) stores only the cells that are not zero, and cannot be changed; the
// estimators of golearnelm keep its rows sparse. For any other file it is [File.Grid].
func (f *File) Compact(ctx context.Context) (base.FixedDataGrid, error) {
	t := f.table
	if !t.isSparse() {
		g, err := f.Grid(ctx)
		if err != nil {
			return nil, err
		}
		return g, nil
	}
	if err := t.checkGrid(true); err != nil {
		return nil, inFile(f.name, err)
	}
	var whole base.FixedDataGrid
	err := t.readSparse(ctx, t.keptRows(), t.sparseCells(), func(g base.FixedDataGrid) bool {
		whole = g
		return true
	})
	if err != nil {
		return nil, inFile(f.name, err)
	}
	return whole, nil
}

// CompactBatches is [File.Batches] with grids like that of [File.Compact].
func (f *File) CompactBatches(ctx context.Context) iter.Seq2[base.FixedDataGrid, error] {
	if !f.table.isSparse() {
		return f.Batches(ctx)
	}
	return func(yield func(base.FixedDataGrid, error) bool) {
		err := f.table.readSparse(ctx, maxBatchRows, maxBatchBytes/csr.CellBytes, func(g base.FixedDataGrid) bool { return yield(g, nil) })
		if err != nil {
			yield(nil, inFile(f.name, err))
		}
	}
}

// isSparse reports whether the file has enough zeros, written or not, for its grids to leave them out.
func (t *table) isSparse() bool {
	return t.declaresTypes() && !slices.ContainsFunc(t.columns.kept(), (*column).isText) && csr.Worthwhile(t.rows, len(t.columns.kept()), t.sparseCells())
}

// sparseCells returns the most cells that the sparse grids store.
func (t *table) sparseCells() int {
	cells := t.cells + t.rows*len(t.columns.kept().filledIfOmitted())
	for _, c := range t.columns {
		cells -= c.zeros
	}
	return cells
}

// couldOmit reports whether a cell means the same as none. drafted is the cell as a draft holds it.
func (c *column) couldOmit(text []byte, drafted uint64) bool {
	if c.Omitted == nil {
		return false
	}
	return c.Type == layout.Numbers && c.Dates.IsZero() && math.Float64frombits(drafted) == 0 || bytes.Equal(text, c.Omitted)
}

// filledIfOmitted lists the places of the columns whose omitted cell is not a zero in the
// grids, such as the weights.
func (cs columns) filledIfOmitted() (places []int) {
	for k, c := range cs {
		if v, _ := c.value(c.Omitted); v != 0 {
			places = append(places, k)
		}
	}
	return places
}

// value returns a cell as a number, or as the index of its category.
func (c *column) value(text []byte) (float64, bool) {
	bits, ok := c.convert(text)
	if c.kind == Categorical {
		return float64(bits), ok
	}
	return math.Float64frombits(bits), ok
}

// readSparse passes over the rows, and yields them in grids that end at so many rows, or
// past so many cells.
func (t *table) readSparse(ctx context.Context, rows, cells int, yield func(base.FixedDataGrid) bool) error {
	w, targets, left := t.newSparseWriter(), t.columns.withRole(RoleTarget), t.keptRows()
	var batch *csr.Matrix
	_, err := t.eachRow(ctx, func(r *layout.Row) error {
		if t.settings.schema.forTraining() && targets.areMissingIn(r) {
			return nil
		}
		if batch == nil {
			batch = csr.New(len(w.columns), min(rows, left), min(cells, t.sparseCells()))
		}
		if left == 0 || !w.write(batch, r) {
			return errChanged
		}
		left--
		if left > 0 && batch.Rows() < rows && batch.Filled() <= cells {
			return nil
		}
		if !yield(w.grid(batch)) {
			return errStop
		}
		batch = nil
		return ctx.Err()
	})
	switch {
	case errors.Is(err, errStop):
		return nil
	case err == nil && left > 0:
		return errChanged
	}
	return err
}

// A sparseWriter makes the sparse grids of one pass.
type sparseWriter struct {
	columns    columns
	attributes []base.Attribute
	places     []int // of each of the file's columns in the grids, or −1
	// filled lists the places whose omitted cells must be stored, and lines has for each
	// place the last line that gave it a cell.
	filled, lines []int
}

func (t *table) newSparseWriter() *sparseWriter {
	kept := t.columns.kept()
	w := &sparseWriter{kept, kept.attributes(), make([]int, len(t.columns)), kept.filledIfOmitted(), make([]int, len(kept))}
	for j := range w.places {
		w.places[j] = -1
	}
	for k, c := range kept {
		w.places[c.Index] = k
	}
	return w
}

// write appends a row, and reports whether its cells are what the scan found.
func (w *sparseWriter) write(dst *csr.Matrix, r *layout.Row) bool {
	for i, text := range r.Cells {
		if r.ColumnOf(i) >= len(w.places) {
			return false
		}
		if k := w.places[r.ColumnOf(i)]; k >= 0 {
			v, ok := w.columns[k].value(text)
			if !ok {
				return false
			}
			dst.Add(k, v)
			w.lines[k] = r.Line
		}
	}
	for _, k := range w.filled {
		if w.lines[k] != r.Line {
			v, _ := w.columns[k].value(w.columns[k].Omitted)
			dst.Add(k, v)
		}
	}
	dst.EndRow()
	return true
}

// grid returns the grid of some rows. As in a dense one, its numeric targets print exactly.
func (w *sparseWriter) grid(cells *csr.Matrix) base.FixedDataGrid {
	attributes := append([]base.Attribute(nil), w.attributes...)
	var classes []base.Attribute
	for k, c := range w.columns {
		if c.role != RoleTarget {
			continue
		}
		if c.kind != Categorical {
			target := &base.FloatAttribute{Name: c.Name}
			for i := range cells.Rows() {
				target.Precision = decimalsOf(cells.Row(i).At(k), target.Precision)
			}
			grid.SetReading(target, c.reading)
			attributes[k] = target
		}
		classes = append(classes, attributes[k])
	}
	return grid.NewSparse(attributes, classes, cells)
}
