package encode

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/golearnelm/elm/internal/kernel/lookup"
	"github.com/golearnelm/elm/internal/network/tabled"
)

// Tabled returns what package tabled needs of a feature.
func (f Feature) Tabled() tabled.Feature {
	return tabled.Feature{Name: f.Name, Categories: len(f.Categories), Tables: f.Tables}
}

// tableRows is the encoding of a feature with tables. Each of their rows is an input,
// which is the weight that the cell gives to that row.
type tableRows struct{ *tabled.Encoder }

func newTableRows(f Feature) (tableRows, error) {
	if len(f.Fill)+len(f.Offset)+len(f.Scale) > 0 || f.Awkward() {
		return tableRows{}, fmt.Errorf("feature %q has tables, and so takes no scaling, fill or mark", f.Name)
	}
	e, err := tabled.NewEncoder([]tabled.Feature{f.Tabled()})
	if err != nil {
		return tableRows{}, err
	}
	if _, err := e.Append(nil, []float64{f.Typical}); err != nil {
		return tableRows{}, fmt.Errorf("the typical cell of %w", err)
	}
	return tableRows{e}, nil
}

func (t tableRows) encode(inputs []float64, cell float64) error {
	var room [2 * tabled.MaxTables]lookup.Entry
	entries, err := t.Append(room[:0], []float64{cell})
	if err != nil {
		return errors.Unwrap(err) // the caller names the column
	}
	clear(inputs)
	for _, e := range entries {
		inputs[e.Row-1] += float64(e.Weight)
	}
	return nil
}

// Verbatim returns an encoder of the same features whose inputs are the cells as they
// are, for a method that encodes them itself. They are in the order of the features' names,
// so that the order of a table's columns changes no fit.
func (e *Encoder) Verbatim() *Encoder {
	v := &Encoder{features: e.features, inputs: len(e.features)}
	for j, f := range e.features {
		v.expanded = append(v.expanded, expanded{encoding: verbatim{unused: f.Blank()}, column: j, width: 1})
	}
	slices.SortFunc(v.expanded, func(a, b expanded) int { return strings.Compare(e.features[a.column].Name, e.features[b.column].Name) })
	return v
}

// verbatim passes a cell on, or 0 for a feature that is unused.
type verbatim struct{ unused bool }

func (v verbatim) encode(inputs []float64, cell float64) error {
	if math.IsInf(cell, 0) {
		return errors.New("the value is not finite")
	}
	inputs[0] = cell
	if v.unused {
		inputs[0] = 0
	}
	return nil
}
