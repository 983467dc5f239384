package dataset

import (
	"context"
	"errors"
	"math"
	"slices"
	"sync/atomic"

	"github.com/sjwhitworth/golearn/base"

	"github.com/golearnelm/elm/dataset/internal/layout"
	"github.com/golearnelm/elm/internal/data/cell"
)

// cellBytes is the size of a cell in a grid: the bits of a float64, or the
// index of a category.
const cellBytes = 8

const (
	// maxGridBytes is 8 GiB, or 1 GiB where an int has 32 bits.
	maxGridBytes = min(8<<30, math.MaxInt/2+1)

	maxBatchBytes = 4 << 20
	maxBatchRows  = 8192
)

var (
	errChanged = layout.ErrChanged
	errStop    = errors.New("the caller wants no more rows")
)

// readGrids passes over the rows and yields them in grids of at most size rows.
func (t *table) readGrids(ctx context.Context, size int, yield func(*base.DenseInstances) bool) error {
	targets, convert := t.columns.withRole(RoleTarget), t.newConverter()
	attributes := convert.kept.attributes()
	blocks := layout.Blocks{Divide: convert.divide}
	left, lacking := t.keptRows(), 0 // the rows that are still to come, and those of them for the current grid
	_, err := t.eachRow(ctx, func(r *layout.Row) error {
		if t.settings.schema.forTraining() && targets.areMissingIn(r) {
			return nil
		}
		if left == 0 {
			return errChanged
		}
		if lacking == 0 {
			if err := ctx.Err(); err != nil {
				return err
			}
			lacking = min(size, left)
			convert.grid, convert.written = newGridWriter(convert.kept, attributes, lacking), 0
		}
		blocks.Add(r)
		left, lacking = left-1, lacking-1
		if lacking > 0 {
			return nil
		}
		blocks.Flush()
		if convert.failed.Load() || !yield(convert.grid.finish()) {
			return errStop
		}
		return nil
	})
	blocks.Flush()
	switch {
	case convert.failed.Load(), err == nil && left > 0:
		return errChanged
	case errors.Is(err, errStop):
		return nil
	}
	return err
}

// A converter puts rows in a grid.
type converter struct {
	all, kept columns
	places    []int    // of each of the file's columns among the kept ones, or −1 for a text or one that is left out
	omitted   []uint64 // the cell that a sparse row leaves out, in each kept column

	grid    *gridWriter
	written int
	failed  atomic.Bool // a cell is not what the scan found
}

func (t *table) newConverter() *converter {
	kept := t.columns.kept()
	v := &converter{all: t.columns, kept: kept, places: slices.Repeat([]int{-1}, len(t.columns)), omitted: make([]uint64, len(kept))}
	for k, c := range kept {
		v.omitted[k], _ = c.convert(c.Omitted) // If it is ever needed, scan has checked it.
		if c.kind != Text {
			v.places[c.Index] = k
		}
	}
	return v
}

// divide divides the work on the grid's next rows. Texts are numbered in the order in which they
// come, so each such column is one part. The other parts are the rest of some of the rows.
func (v *converter) divide(rows []layout.Row) (parts int, do func(part int)) {
	first, texts, runs := v.written, v.grid.texts, min(len(rows), mostParts)
	v.written += len(rows)
	return len(texts) + runs, func(part int) {
		if part < len(texts) {
			texts[part].write(first, rows)
			return
		}
		lo, hi := span(part-len(texts), runs, len(rows))
		for i := lo; i < hi; i++ {
			if !v.convertRow(&rows[i], first+i) {
				v.failed.Store(true)
			}
		}
	}
}

// convertRow writes a row of the grid, but for its texts.
func (v *converter) convertRow(r *layout.Row, row int) bool {
	if r.Sparse || len(r.Cells) < len(v.all) {
		for k, c := range v.kept {
			if c.kind != Text {
				v.grid.places[k].set(row, v.omitted[k])
			}
		}
	}
	for i := range r.Cells {
		j := r.ColumnOf(i)
		if j >= len(v.all) {
			return false
		}
		if k := v.places[j]; k >= 0 {
			value, ok := v.all[j].convertCell(r, i)
			if !ok {
				return false
			}
			v.grid.places[k].set(row, value)
		}
	}
	return true
}

// convertCell is convert for the i'th cell of a row.
func (c *column) convertCell(r *layout.Row, i int) (uint64, bool) {
	if v, ok := c.numberIn(r, i); ok && c.kind == Numeric {
		return math.Float64bits(v), true
	}
	if t, ok := r.Time(i); ok && c.kind == Date && len(c.missing) == 0 {
		return math.Float64bits(c.Dates.Time(t)), true
	}
	return c.convert(r.Text(i))
}

// convert returns a cell as a grid stores it.
func (c *column) convert(text []byte) (uint64, bool) {
	missing := c.seen.Missing > 0 && c.isMissing(text)
	switch {
	case c.codes != nil && missing:
		return uint64(c.missingCode), true
	case c.codes != nil:
		code, ok := c.codes[string(text)]
		return uint64(code), ok
	case missing:
		return missingCell, true
	}
	v, ok := c.number(text)
	return math.Float64bits(v), ok
}

// number converts a cell of a numeric or date column.
func (c *column) number(text []byte) (float64, bool) {
	if !c.Dates.IsZero() {
		return c.Dates.Parse(text)
	}
	if c.unit != "" {
		text, _ = cell.CutUnit(text)
	}
	return cell.ParseNumber(text, c.decimal)
}
