package dataset

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"math"
	"slices"
	"strconv"

	"github.com/sjwhitworth/golearn/base"
)

// cellBytes is the size of a cell in a grid: the bits of a float64, or the
// index of a category.
const cellBytes = 8

var (
	errChanged = errors.New("the file changed after it was opened")
	errStop    = errors.New("the caller wants no more rows")
)

// readGrids passes over the rows and yields them in grids of at most size rows.
func (t *table) readGrids(ctx context.Context, size int, yield func(*base.DenseInstances) bool) error {
	columns, targets := t.keptColumns(), t.withRole(RoleTarget)
	categorical, err := newCategoricalAttributes(columns)
	if err != nil {
		return err
	}
	omitted := make([]uint64, len(t.columns))
	for _, c := range columns {
		omitted[c.index], _ = c.convert(c.omitted, t.settings) // If it is ever needed, scan has checked it.
	}
	row := make([]uint64, len(t.columns))
	left := t.keptRows()
	var w *gridWriter
	_, err = t.eachRow(ctx, func(r *record) (err error) {
		if t.settings.schema == nil && t.isUnlabelled(r, targets) {
			return nil
		}
		if r.sparse || len(r.cells) < len(row) {
			copy(row, omitted)
		}
		if left == 0 || !t.convertRow(r, row) {
			return errChanged
		}
		if w == nil {
			if err := ctx.Err(); err != nil {
				return err
			}
			if w, err = newGridWriter(columns, categorical, min(size, left)); err != nil {
				return err
			}
		}
		left--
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

func (t *table) convertRow(r *record, row []uint64) (ok bool) {
	for i, cell := range r.cells {
		j := r.columnOf(i)
		if j >= len(row) {
			return false
		}
		if c := t.columns[j]; c.isKept() {
			if row[j], ok = c.convert(cell, t.settings); !ok {
				return false
			}
		}
	}
	return true
}

// convert returns a cell as a grid stores it.
func (c *column) convert(cell []byte, s *settings) (uint64, bool) {
	missing := c.seen.missing > 0 && c.isMissing(cell, s)
	switch {
	case c.codes != nil && missing:
		return uint64(len(c.categories)), true
	case c.codes != nil:
		code, ok := c.codes[string(cell)]
		return uint64(code), ok
	case missing:
		return missingCell, true
	}
	v, ok := c.number(cell)
	return math.Float64bits(v), ok
}

// number converts a cell of a numeric or date column.
func (c *column) number(cell []byte) (float64, bool) {
	if c.dates.layout != "" {
		return c.dates.layout.parse(cell)
	}
	if c.hasUnit {
		cell, _ = cutUnit(cell)
	}
	return parseNumber(cell, c.decimal)
}

// newCategoricalAttributes returns an attribute for each categorical column,
// and nil for the others.
func newCategoricalAttributes(columns []*column) ([]*base.CategoricalAttribute, error) {
	attributes := make([]*base.CategoricalAttribute, len(columns))
	for i, c := range columns {
		if c.kind != Categorical {
			continue
		}
		values := c.categories
		if c.seen.missing > 0 {
			values = append(slices.Clip(values), missingCategory)
		}
		// JSON is golearn's only way to set the values in linear time.
		encoded, err := json.Marshal(map[string][]string{"values": values})
		if err != nil {
			return nil, err
		}
		attributes[i] = &base.CategoricalAttribute{Name: c.name}
		if err := attributes[i].UnmarshalJSON(encoded); err != nil {
			return nil, err
		}
	}
	return attributes, nil
}

// A gridWriter fills a new grid row by row, straight into its storage.
type gridWriter struct {
	grid    *base.DenseInstances
	groups  []group
	targets map[int]*base.FloatAttribute // the numeric ones, by column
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

func newGridWriter(columns []*column, categorical []*base.CategoricalAttribute, rows int) (*gridWriter, error) {
	w := &gridWriter{grid: base.NewDenseInstances(), targets: map[int]*base.FloatAttribute{}, left: rows}
	for i, c := range columns {
		var attribute base.Attribute = categorical[i]
		if c.kind != Categorical {
			number := &base.FloatAttribute{Name: c.name, Precision: featureDecimals}
			if attribute = number; c.role == RoleTarget {
				number.Precision, w.targets[c.index] = 0, number
			}
		}
		joins := i > 0 && c.kind != Categorical && columns[i-1].kind != Categorical && c.role == columns[i-1].role
		if err := w.addAttribute(attribute, c, joins); err != nil {
			return nil, err
		}
	}
	if err := w.grid.Extend(rows); err != nil {
		return nil, err
	}
	for i := range w.groups {
		stored, err := w.grid.GetAttributeGroup(groupName(i))
		if err != nil {
			return nil, err
		}
		w.groups[i].free = stored.Storage()
	}
	return w, nil
}

func groupName(i int) string { return "GROUP" + strconv.Itoa(i) }

// addAttribute puts a column in the last group if it joins that, or in a new one.
func (w *gridWriter) addAttribute(attribute base.Attribute, c *column, joins bool) error {
	last := len(w.groups) - 1
	if !joins || len(w.groups[last].columns) == maxGroupColumns {
		w.groups, last = append(w.groups, group{}), last+1
		if err := w.grid.CreateAttributeGroup(groupName(last), cellBytes); err != nil {
			return err
		}
	}
	w.groups[last].columns = append(w.groups[last].columns, c.index)
	if _, err := w.grid.AddAttributeToAttributeGroup(attribute, groupName(last)); err != nil || c.role != RoleTarget {
		return err
	}
	return w.grid.AddClassAttribute(attribute)
}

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
	return w.left == 0
}
