// Package encode turns a row of features into the inputs of a hidden layer. It
// summarises columns, fits their encodings, and applies them.
package encode

import (
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/golearnelm/elm/internal/data/table"
	"github.com/golearnelm/elm/internal/network/tabled"
)

// A Feature is one column of a row. sparsemodel.Feature, which converts to it,
// documents the fields.
type Feature struct {
	Name                string
	Categories          []string
	Fill, Offset, Scale []float64

	TailCentre, TailScale, TailLow, TailHigh float64
	MarksMissing                             bool

	Tables  []tabled.Table
	Typical float64
}

// Width returns the number of inputs that the feature becomes.
func (f Feature) Width() int {
	if len(f.Tables) > 0 {
		return tabled.Inputs(f.Tables)
	}
	width := max(len(f.Categories), 1)
	if f.TailScale != 0 {
		width++
	}
	if f.MarksMissing {
		width++
	}
	return width
}

// Clone returns a deep copy.
func (f Feature) Clone() Feature {
	f.Categories, f.Fill, f.Offset, f.Scale = slices.Clone(f.Categories), slices.Clone(f.Fill), slices.Clone(f.Offset), slices.Clone(f.Scale)
	f.Tables = tabled.Clone(f.Tables)
	return f
}

// Limit bounds the inputs, so that sums of their squares stay finite.
const Limit = 1e100

// An Encoder lays out the plain numeric features first, in order, and then the
// inputs of each other feature. It is immutable.
type Encoder struct {
	features []Feature
	numeric  []number
	expanded []expanded
	inputs   int
	sparse   func() *Sparse
}

type number struct {
	column                 int
	offset, scale, missing float64
}

// An encoding turns a cell into any number of inputs. A plain number needs none:
// those are scaled in one loop, which most of a row's time goes to.
type encoding interface {
	encode(inputs []float64, cell float64) error
}

type expanded struct {
	encoding
	column, width int
}

// oneHot has each category's input when it is not the row's, when it is, and when
// the cell is missing.
type oneHot struct{ off, on, missing []float64 }

func (h *oneHot) encode(inputs []float64, cell float64) error {
	switch {
	case math.IsNaN(cell):
		copy(inputs, h.missing)
	case cell < 0 || cell >= float64(len(h.on)) || cell != math.Trunc(cell):
		return fmt.Errorf("%v is not the index of one of its %d categories", cell, len(h.on))
	default:
		copy(inputs, h.off)
		inputs[int(cell)] = h.on[int(cell)]
	}
	return nil
}

// New checks the features and returns their encoder, which refers to them.
func New(features []Feature) (*Encoder, error) {
	e := &Encoder{features: features, numeric: make([]number, 0, len(features))}
	e.sparse = sync.OnceValue(e.newSparse)
	names := make(map[string]bool, len(features))
	for j, f := range features {
		n := f.Width()
		if names[f.Name] {
			return nil, fmt.Errorf("two features are named %q", f.Name)
		}
		names[f.Name] = true
		if category, ok := Repeated(f.Categories); ok {
			return nil, fmt.Errorf("feature %q has the category %q twice", f.Name, category)
		}
		if len(f.Tables) > 0 {
			rows, err := newTableRows(f)
			if err != nil {
				return nil, err
			}
			e.expanded, e.inputs = append(e.expanded, expanded{rows, j, n}), e.inputs+n
			continue
		}
		if len(f.Fill) != n || len(f.Offset) != n || len(f.Scale) != n {
			return nil, fmt.Errorf("feature %q needs %d each of Fill, Offset and Scale", f.Name, n)
		}
		if f.Awkward() {
			robust, err := newRobustNumber(f)
			if err != nil {
				return nil, err
			}
			e.expanded, e.inputs = append(e.expanded, expanded{robust, j, n}), e.inputs+n
			continue
		}
		hot := new(oneHot)
		for k := range n {
			missing := (f.Fill[k] - f.Offset[k]) * f.Scale[k]
			off, on := -f.Offset[k]*f.Scale[k], (1-f.Offset[k])*f.Scale[k]
			if !(math.Abs(missing) <= Limit) || len(f.Categories) > 0 && max(math.Abs(off), math.Abs(on)) > Limit {
				return nil, fmt.Errorf("the scaling of feature %q is not finite, or gives inputs beyond %g", f.Name, Limit)
			}
			if len(f.Categories) == 0 {
				e.numeric = append(e.numeric, number{j, f.Offset[0], f.Scale[0], missing})
				break
			}
			hot.off, hot.on = append(hot.off, off), append(hot.on, on)
			hot.missing = append(hot.missing, missing)
		}
		if len(f.Categories) > 0 {
			e.expanded = append(e.expanded, expanded{hot, j, n})
		}
		e.inputs += n
	}
	return e, nil
}

// Repeated returns a text that the list has more than once, if there is one.
func Repeated(list []string) (string, bool) {
	sorted := slices.Sorted(slices.Values(list))
	for i := 1; i < len(sorted); i++ {
		if sorted[i] == sorted[i-1] {
			return sorted[i], true
		}
	}
	return "", false
}

// Features returns the features, which the caller must not change.
func (e *Encoder) Features() []Feature { return e.features }

// Columns returns the columns that the encoder reads.
func (e *Encoder) Columns() []table.Column {
	columns := make([]table.Column, len(e.features))
	for j, f := range e.features {
		columns[j] = table.Column{Name: f.Name, Categorical: len(f.Categories) > 0, Categories: f.Categories}
	}
	return columns
}

// Inputs returns the length of an encoded row.
func (e *Encoder) Inputs() int { return e.inputs }

// Encode stores the inputs for a row in dst. The row has a cell for each
// feature: a number, the index of a category, or NaN for a missing value.
func (e *Encoder) Encode(dst, row []float64) error {
	numbers := dst[:len(e.numeric)]
	if !scale(numbers, row, e.numeric) {
		if err := e.clamp(numbers, row); err != nil {
			return err
		}
	}
	dst = dst[len(numbers):]
	for _, f := range e.expanded {
		if err := f.encode(dst[:f.width], row[f.column]); err != nil {
			return fmt.Errorf("column %q: %w", e.features[f.column].Name, err)
		}
		dst = dst[f.width:]
	}
	return nil
}

// scale stores the inputs of the numeric features, and reports whether all are
// well within the limit.
func scale(dst, row []float64, features []number) bool {
	dst, ordinary := dst[:len(features)], true
	for k := range features {
		f := &features[k]
		x := (row[f.column] - f.offset) * f.scale
		if dst[k] = x; !(x*x < Limit) {
			ordinary = false
		}
	}
	return ordinary
}

// clamp replaces the scaled numbers that are missing or beyond the limit.
func (e *Encoder) clamp(numbers, row []float64) (err error) {
	for k := 0; k < len(numbers) && err == nil; k++ {
		if !(math.Abs(numbers[k]) <= Limit) {
			numbers[k], err = e.number(k, row[e.numeric[k].column])
		}
	}
	return err
}

// BlockRows returns how many rows of the given width to process at a time, for
// them to stay in a core's cache.
func BlockRows(width int) int {
	const mostFloats = 1 << 21 // for rows so wide that a block of them would fill the memory
	width = max(width, 1)
	return min(min(max(1<<15/width, 48), 192)/48*48, max(mostFloats/width, 1))
}
