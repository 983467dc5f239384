package grid

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/sjwhitworth/golearn/base"

	"github.com/golearnelm/elm/internal/data/csr"
)

// Sparse is a golearn grid that stores only the cells that are not zero. Its cells
// cannot be changed.
type Sparse struct {
	attributes []base.Attribute
	classes    []base.Attribute
	cells      *csr.Matrix
	byName     func() map[string]int
}

// NewSparse returns the grid of the cells, with a float or categorical attribute for
// each column. Their names must differ.
func NewSparse(attributes, classes []base.Attribute, cells *csr.Matrix) *Sparse {
	return &Sparse{attributes, classes, cells, sync.OnceValue(func() map[string]int {
		columns := make(map[string]int, len(attributes))
		for j, a := range attributes {
			columns[a.GetName()] = j
		}
		return columns
	})}
}

func (g *Sparse) column(a base.Attribute) (int, error) {
	if a != nil {
		if j, ok := g.byName()[a.GetName()]; ok && g.attributes[j].Equals(a) {
			return j, nil
		}
	}
	return 0, fmt.Errorf("the grid has no attribute %v", a)
}

// GetAttribute implements base.DataGrid. Only a dense grid can make a spec, of which
// this grid uses just the attribute.
func (g *Sparse) GetAttribute(a base.Attribute) (base.AttributeSpec, error) {
	j, err := g.column(a)
	if err != nil {
		return base.AttributeSpec{}, err
	}
	return base.NewDenseInstances().AddAttribute(g.attributes[j]), nil
}

// AllAttributes implements base.DataGrid.
func (g *Sparse) AllAttributes() []base.Attribute { return slices.Clone(g.attributes) }

// AllClassAttributes implements base.DataGrid.
func (g *Sparse) AllClassAttributes() []base.Attribute { return slices.Clone(g.classes) }

// AddClassAttribute implements base.DataGrid.
func (g *Sparse) AddClassAttribute(a base.Attribute) error {
	j, err := g.column(a)
	if err == nil && !slices.Contains(g.classes, g.attributes[j]) {
		g.classes = append(g.AllClassAttributes(), g.attributes[j])
	}
	return err
}

// RemoveClassAttribute implements base.DataGrid.
func (g *Sparse) RemoveClassAttribute(a base.Attribute) error {
	j, err := g.column(a)
	if err == nil {
		g.classes = slices.DeleteFunc(g.AllClassAttributes(), func(c base.Attribute) bool { return c == g.attributes[j] })
	}
	return err
}

// Get implements base.DataGrid.
func (g *Sparse) Get(spec base.AttributeSpec, row int) []byte {
	return g.bytes(g.byName()[spec.GetAttribute().GetName()], row)
}

func (g *Sparse) bytes(column, row int) []byte {
	v := g.cells.Row(row).At(column)
	if g.attributes[column].GetType() == base.CategoricalType {
		return binary.LittleEndian.AppendUint64(nil, uint64(v))
	}
	return binary.LittleEndian.AppendUint64(nil, math.Float64bits(v))
}

// MapOverRows implements base.DataGrid.
func (g *Sparse) MapOverRows(specs []base.AttributeSpec, visit func([][]byte, int) (bool, error)) error {
	cells := make([][]byte, len(specs))
	for row := range g.cells.Rows() {
		for k, spec := range specs {
			cells[k] = g.Get(spec, row)
		}
		more, err := visit(cells, row)
		if err != nil || !more {
			return err
		}
	}
	return nil
}

// RowString implements base.FixedDataGrid.
func (g *Sparse) RowString(row int) string {
	texts := make([]string, len(g.attributes))
	for j, a := range g.attributes {
		texts[j] = a.GetStringFromSysVal(g.bytes(j, row))
	}
	return strings.Join(texts, " ")
}

// Size implements base.FixedDataGrid.
func (g *Sparse) Size() (cols, rows int) { return len(g.attributes), g.cells.Rows() }
