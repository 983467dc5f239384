// Package grid reads golearn grids as tables, and writes predictions as grids.
//
// It keeps to the parts of golearn that are right on every kind of grid: columns
// are found by name, and cells are read with Get, or from a dense grid's storage.
// MapOverRows ignores the row order of views, so it is never used.
package grid

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/sjwhitworth/golearn/base"

	"github.com/golearnelm/elm/internal/data/table"
)

// A Table is a golearn grid seen as a table.Table.
type Table struct {
	grid       base.FixedDataGrid
	attributes []base.Attribute
	columns    []table.Column
	rows       int
}

// New returns the table of a grid, with its class attributes as the targets.
func New(g base.FixedDataGrid) (t *Table, err error) {
	if v := reflect.ValueOf(g); g == nil || v.Kind() == reflect.Pointer && v.IsNil() {
		return nil, errors.New("the grid is nil")
	}
	defer contain(&err)
	t = &Table{grid: g, attributes: slices.Clone(g.AllAttributes())}
	// A templated grid lists its types in any order. Binary columns become inputs
	// among the numeric ones, so fix their place.
	isBinary := func(a base.Attribute) int {
		if a.GetType() == base.BinaryType {
			return 1
		}
		return 0
	}
	slices.SortStableFunc(t.attributes, func(a, b base.Attribute) int { return isBinary(a) - isBinary(b) })
	_, t.rows = g.Size()
	targets := make(map[string]bool)
	for _, a := range g.AllClassAttributes() {
		targets[a.GetName()] = true
	}
	t.columns = make([]table.Column, 0, len(t.attributes))
	for _, a := range t.attributes {
		c := table.Column{Name: a.GetName(), Target: targets[a.GetName()], Reading: readingOf(a), Filtered: t.isFiltered(a)}
		if categorical, ok := a.(*base.CategoricalAttribute); ok {
			c.Categorical, c.Categories = true, slices.Clone(categorical.GetValues())
		}
		t.columns = append(t.columns, c)
	}
	return t, nil
}

// isFiltered reports whether a filter makes an attribute's cells. Through a view, that shows
// only in its spec, which has no place in storage.
func (t *Table) isFiltered(a base.Attribute) bool {
	if _, sparse := t.grid.(*Sparse); sparse || t.Dense() || a.GetType() != base.Float64Type {
		return false
	}
	spec, err := t.grid.GetAttribute(a)
	return err == nil && strings.Contains(spec.String(), "Pond: -1/")
}

// contain turns a panic, which is how golearn reports a bad grid, into an error.
func contain(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("the grid cannot be read: %v", cause)
	}
}

// Columns implements table.Table.
func (t *Table) Columns() []table.Column { return t.columns }

// Rows implements table.Table.
func (t *Table) Rows() int { return t.rows }

// Dense reports whether cells are read straight from storage. Reading any other
// grid costs ten times as much, or more.
func (t *Table) Dense() bool {
	_, ok := t.grid.(*base.DenseInstances)
	return ok
}

// Sparse returns the storage of a [Sparse] grid, and otherwise nil.
func (t *Table) Sparse() *table.Sparse {
	if g, ok := t.grid.(*Sparse); ok {
		return &table.Sparse{Header: t.columns, Cells: g.cells}
	}
	return nil
}

// Attribute returns the attribute of the given name, or nil.
func (t *Table) Attribute(name string) base.Attribute {
	if j := slices.IndexFunc(t.columns, func(c table.Column) bool { return c.Name == name }); j >= 0 {
		return t.attributes[j]
	}
	return nil
}

// Reader implements table.Table.
func (t *Table) Reader(columns []int) (read table.Reader, err error) {
	defer contain(&err)
	if s := t.Sparse(); s != nil {
		return s.Reader(columns)
	}
	if read := t.storageReader(columns); read != nil {
		return read, nil
	}
	specs := make([]base.AttributeSpec, len(columns))
	for k, j := range columns {
		if specs[k], err = t.grid.GetAttribute(t.attributes[j]); err != nil {
			return nil, fmt.Errorf("column %q: %w", t.columns[j].Name, err)
		}
	}
	return func(dst []float64, row int) (err error) {
		defer contain(&err)
		for k, spec := range specs {
			switch cell := t.grid.Get(spec, row); {
			case len(cell) == 1: // binary
				dst[k] = float64(min(cell[0], 1))
			case t.columns[columns[k]].Categorical:
				dst[k] = float64(binary.LittleEndian.Uint64(cell))
			default:
				dst[k] = math.Float64frombits(binary.LittleEndian.Uint64(cell))
			}
		}
		return nil
	}, nil
}

// A run is some cells of one type that lie side by side in a dense grid.
type run struct {
	group        base.AttributeGroup
	storage      []byte
	stride       int
	first, count int // positions in the group
	kind         int
}

// storageReader returns a reader of a dense grid's storage, or nil if the grid
// is of another kind, or stores a column in an unusual way.
func (t *Table) storageReader(columns []int) table.Reader {
	g, ok := t.grid.(*base.DenseInstances)
	if !ok {
		return nil
	}
	homes := make(map[base.Attribute]run, len(t.attributes))
	for _, group := range g.AllAttributeGroups() {
		_, bits := group.(*base.BinaryAttributeGroup)
		attributes := group.Attributes()
		for position, a := range attributes {
			if bits == (a.GetType() == base.BinaryType) && (bits || group.RowSizeInBytes() == 8*len(attributes)) {
				homes[a] = run{group, group.Storage(), group.RowSizeInBytes(), position, 1, a.GetType()}
			}
		}
	}
	var runs []run
	for _, j := range columns {
		r, ok := homes[t.attributes[j]]
		if !ok || len(r.storage) < r.stride*t.rows {
			return nil
		}
		if n := len(runs) - 1; n >= 0 && runs[n].group == r.group && runs[n].kind == r.kind && runs[n].first+runs[n].count == r.first {
			runs[n].count++
		} else {
			runs = append(runs, r)
		}
	}
	return func(dst []float64, row int) error {
		for i := range runs {
			runs[i].read(dst[:runs[i].count], row)
			dst = dst[runs[i].count:]
		}
		return nil
	}
}

func (r *run) read(dst []float64, row int) {
	cells := r.storage[row*r.stride:]
	switch r.kind {
	case base.BinaryType:
		for k := range dst {
			dst[k] = float64(cells[(r.first+k)/8] >> ((r.first + k) % 8) & 1)
		}
	case base.CategoricalType:
		for k := range dst {
			dst[k] = float64(binary.LittleEndian.Uint64(cells[8*(r.first+k):]))
		}
	default:
		cells = cells[8*r.first:]
		for k := 0; k < len(dst) && len(cells) >= 8; k, cells = k+1, cells[8:] {
			dst[k] = math.Float64frombits(binary.LittleEndian.Uint64(cells))
		}
	}
}
