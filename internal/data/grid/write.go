package grid

import (
	"encoding/binary"
	"math"
	"strconv"
	"strings"

	"github.com/sjwhitworth/golearn/base"

	"github.com/golearnelm/elm/internal/data/dense"
)

// classGrid returns a grid whose columns are all class attributes. They must be
// the caller's own: golearn changes a categorical attribute that it writes to.
func classGrid(rows int, attributes ...base.Attribute) (*base.DenseInstances, []base.AttributeSpec) {
	g, specs := base.NewDenseInstances(), make([]base.AttributeSpec, len(attributes))
	for k, a := range attributes {
		specs[k] = g.AddAttribute(a)
		dense.Must(g.AddClassAttribute(a))
	}
	dense.Must(g.Extend(rows))
	return g, specs
}

// Empty returns a grid with a class column and no rows. It goes with an error,
// since golearn's ensembles use a member's result without looking at its error.
func Empty() base.FixedDataGrid {
	g, _ := classGrid(0, &base.CategoricalAttribute{Name: "class"})
	return g
}

// Numbers returns the grid of the given values, with a named column for each of
// theirs.
func Numbers(names []string, values dense.Matrix) base.FixedDataGrid {
	attributes := make([]base.Attribute, len(names))
	for k, name := range names {
		attributes[k] = &base.FloatAttribute{Name: name, Precision: 6}
	}
	g, specs := classGrid(values.Rows, attributes...)
	cell := make([]byte, 8)
	for i := range values.Rows {
		for k, v := range dense.Row(values, i) {
			binary.LittleEndian.PutUint64(cell, math.Float64bits(v))
			g.Set(specs[k], i, cell)
		}
	}
	return g
}

// Classes returns the grid whose row i is labels[class(i)]. golearn compares
// classes as text, so the column takes after like, the test data's own class
// attribute, as far as the labels allow. like may be nil.
func Classes(name string, labels []string, numeric bool, like base.Attribute, rows int, class func(row int) int) base.FixedDataGrid {
	attribute := classAttribute(name, labels, numeric, like)
	cells := make([][]byte, len(labels))
	for k, label := range labels {
		cells[k] = attribute.GetSysValFromString(label)
	}
	g, specs := classGrid(rows, attribute)
	for i := range rows {
		g.Set(specs[0], i, cells[class(i)])
	}
	return g
}

func classAttribute(name string, labels []string, numeric bool, like base.Attribute) base.Attribute {
	numbers, flags, decimals := true, true, 0
	for _, label := range labels {
		_, err := strconv.ParseFloat(label, 64)
		_, fraction, _ := strings.Cut(label, ".")
		numbers, flags, decimals = numbers && err == nil, flags && (label == "0" || label == "1"), max(decimals, len(fraction))
	}
	text := &base.CategoricalAttribute{Name: name}
	switch like := like.(type) {
	case *base.BinaryAttribute:
		if flags {
			return base.NewBinaryAttribute(name)
		}
	case *base.FloatAttribute:
		if numbers {
			return &base.FloatAttribute{Name: name, Precision: like.Precision}
		}
	case *base.CategoricalAttribute:
		for _, value := range like.GetValues() {
			text.GetSysValFromString(value)
		}
	}
	if numeric {
		return &base.FloatAttribute{Name: name, Precision: decimals}
	}
	return text
}
