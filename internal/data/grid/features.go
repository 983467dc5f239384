package grid

import (
	"encoding/binary"
	"math"

	"github.com/sjwhitworth/golearn/base"

	"github.com/golearnelm/elm/internal/data/dense"
)

// WithFeatures returns a new grid of the table's targets, and of other features with the
// given names and values.
func (t *Table) WithFeatures(names []string, values dense.Matrix) (g base.FixedDataGrid, err error) {
	defer contain(&err)
	out, features := base.NewDenseInstances(), make([]base.AttributeSpec, len(names))
	for j, name := range names {
		features[j] = out.AddAttribute(&base.FloatAttribute{Name: name, Precision: 6})
	}
	var from, to []base.AttributeSpec
	for j, a := range t.attributes {
		if !t.columns[j].Target {
			continue
		}
		source, err := t.grid.GetAttribute(a)
		if err != nil {
			return nil, err
		}
		own := cloneAttribute(a)
		from, to = append(from, source), append(to, out.AddAttribute(own))
		dense.Must(out.AddClassAttribute(own))
	}
	dense.Must(out.Extend(t.rows))
	cell := make([]byte, 8)
	for i := range t.rows {
		for j, v := range dense.Row(values, i) {
			binary.LittleEndian.PutUint64(cell, math.Float64bits(v))
			out.Set(features[j], i, cell)
		}
		for k, source := range from {
			out.Set(to[k], i, t.grid.Get(source, i))
		}
	}
	return out, nil
}

// cloneAttribute copies a categorical attribute, which golearn changes as it writes.
func cloneAttribute(a base.Attribute) base.Attribute {
	categorical, ok := a.(*base.CategoricalAttribute)
	if !ok {
		return a
	}
	clone := &base.CategoricalAttribute{Name: a.GetName()}
	for _, value := range categorical.GetValues() {
		clone.GetSysValFromString(value)
	}
	return clone
}
