package dataset

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"math"
	"strconv"

	"github.com/golearnelm/elm/internal/data/grid"

	"github.com/golearnelm/elm/internal/data/dense"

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
	columns, targets := t.columns.kept(), t.columns.withRole(RoleTarget)
	attributes := columns.attributes()
	omitted := make([]uint64, len(t.columns))
	for _, c := range columns {
		omitted[c.Index], _ = c.convert(c.Omitted) // If it is ever needed, scan has checked it.
	}
	row := make([]uint64, len(t.columns))
	left := t.keptRows()
	var w *gridWriter
	_, err := t.eachRow(ctx, func(r *layout.Row) error {
		if t.settings.schema.forTraining() && targets.areMissingIn(r) {
			return nil
		}
		if r.Sparse || len(r.Cells) < len(row) {
			copy(row, omitted)
		}
		if left == 0 || !t.convertRow(r, row) {
			return errChanged
		}
		if w == nil {
			if err := ctx.Err(); err != nil {
				return err
			}
			w = newGridWriter(columns, attributes, min(size, left))
		}
		left--
		for c, texts := range w.texts {
			row[c.Index] = texts.code(c, r.CellOf(c.Column))
		}
		if full := w.write(row); full {
			if !yield(w.grid) {
				return errStop
			}
			w = nil
		}
		return nil
	})
	switch {
	case errors.Is(err, errStop):
		return nil
	case err == nil && left > 0:
		return errChanged
	}
	return err
}

func (t *table) convertRow(r *layout.Row, row []uint64) (ok bool) {
	for i := range r.Cells {
		j := r.ColumnOf(i)
		if j >= len(row) {
			return false
		}
		if c := t.columns[j]; c.isKept() && c.kind != Text {
			if row[j], ok = c.convertCell(r, i); !ok {
				return false
			}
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

// A gridWriter fills a new grid row by row, straight into its storage.
type gridWriter struct {
	grid    *base.DenseInstances
	groups  []group
	targets map[int]*base.FloatAttribute // the numeric ones, by column
	texts   map[*column]*gridTexts
	left    int
}

// A group is a run of columns that a grid stores together. Giving each run its
// own keeps the attributes in file order.
type group struct {
	columns []int
	free    []byte // the storage that is not yet written
}

const (
	// maxGroupColumns is small because adding to a group takes time in
	// proportion to its size.
	maxGroupColumns = 64
	// featureDecimals affects only how golearn prints a grid.
	featureDecimals = 6
)

// newGridWriter makes a grid. golearn would refuse only a repeated name or a
// change after Extend.
func newGridWriter(cs columns, attributes []base.Attribute, rows int) *gridWriter {
	w := &gridWriter{grid: base.NewDenseInstances(), targets: map[int]*base.FloatAttribute{}, texts: map[*column]*gridTexts{}, left: rows}
	for i, c := range cs {
		attribute, last := attributes[i], len(w.groups)-1
		if c.kind != Categorical && c.role == RoleTarget {
			w.targets[c.Index] = &base.FloatAttribute{Name: c.Name}
			grid.SetReading(w.targets[c.Index], c.reading)
			attribute = w.targets[c.Index]
		}
		if c.kind == Text {
			w.texts[c] = newGridTexts(c)
			attribute = w.texts[c].attribute
		}
		joins := i > 0 && attribute.GetType() == base.Float64Type && (cs[i-1].kind == Numeric || cs[i-1].kind == Date) && c.role == cs[i-1].role
		if !joins || len(w.groups[last].columns) == maxGroupColumns {
			w.groups, last = append(w.groups, group{}), last+1
			dense.Must(w.grid.CreateAttributeGroup(groupName(last), cellBytes))
		}
		w.groups[last].columns = append(w.groups[last].columns, c.Index)
		_, err := w.grid.AddAttributeToAttributeGroup(attribute, groupName(last))
		dense.Must(err)
		if c.role == RoleTarget {
			dense.Must(w.grid.AddClassAttribute(attribute))
		}
	}
	dense.Must(w.grid.Extend(rows))
	stored := w.grid.AllAttributeGroups()
	for i := range w.groups {
		w.groups[i].free = stored[groupName(i)].Storage()
	}
	return w
}

func groupName(i int) string { return "GROUP" + strconv.Itoa(i) }

// write stores a row, indexed by the file's columns, and reports whether the
// grid is now full.
func (w *gridWriter) write(row []uint64) (full bool) {
	for i := range w.groups {
		g := &w.groups[i]
		for k, j := range g.columns {
			binary.LittleEndian.PutUint64(g.free[k*cellBytes:], row[j])
		}
		g.free = g.free[len(g.columns)*cellBytes:]
	}
	// golearn compares numeric classes as text, so each must print exactly.
	for j, target := range w.targets {
		target.Precision = decimalsOf(math.Float64frombits(row[j]), target.Precision)
	}
	w.left--
	if w.left > 0 {
		return false
	}
	for _, texts := range w.texts {
		setValues(texts.attribute, texts.values)
	}
	return true
}

// decimalsOf returns the decimals that print v exactly, or atLeast if that is more.
func decimalsOf(v float64, atLeast int) int {
	if scale := math.Pow10(atLeast); math.IsNaN(v) || math.Round(v*scale)/scale == v {
		return atLeast
	}
	var buffer [32]byte
	_, fraction, _ := bytes.Cut(strconv.AppendFloat(buffer[:0], v, 'f', -1, 64), []byte("."))
	return max(atLeast, len(fraction))
}
