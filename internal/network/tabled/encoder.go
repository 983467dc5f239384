// Package tabled is a hidden layer whose input weights are tables: a row's cells
// choose a few table rows, and their weighted sum is the neurons' pre-activations.
package tabled

import (
	"fmt"
	"math"
	"slices"

	"github.com/golearnelm/elm/internal/data/calendar"
	"github.com/golearnelm/elm/internal/kernel/lookup"
)

// A Table has a row for each knot, and then one for a missing value.
//
// A number takes the rows of the two knots around it, with the weights of linear
// interpolation, or past the ends the row of the nearest knot. A category takes the
// row of the knot that equals its index, and none if there is no such knot.
type Table struct {
	Of    calendar.Aspect
	Knots []float64
}

// A Feature is a cell of a row, and its tables.
type Feature struct {
	Name string
	// Categories is 0 for a number.
	Categories int
	Tables     []Table
	// Monotone has a [Network] round so that no neuron moves against the order of its weights.
	Monotone bool
}

// Inputs returns the number of rows of some tables.
func Inputs(tables []Table) (rows int) {
	for _, t := range tables {
		rows += len(t.Knots) + 1
	}
	return rows
}

// An Encoder turns rows of cells into look-ups. It numbers the rows of all tables
// in turn from 1, since row 0 is the bias.
type Encoder struct {
	features    []Feature
	numeric     []placed
	knots       lookup.Knots // of the numeric tables
	categorical []placed
	inputs      int
}

// A placed table knows its cell, and its rows among those of all tables.
type placed struct {
	Table
	cell           int
	first, missing uint32
	rows           []uint32 // of each category, or 0
	gaps           []gap    // after each knot of a number
}

// A gap leads from a knot to the next. The last has no end.
type gap struct{ start, length float64 }

func gaps(knots []float64) []gap {
	list := make([]gap, len(knots))
	for k, knot := range knots {
		list[k] = gap{knot, math.Inf(1)}
		if k+1 < len(knots) {
			list[k].length = knots[k+1] - knot
		}
	}
	return list
}

// MaxTables is the most tables of one feature.
const MaxTables = 8

// maxKnot keeps the gaps between knots finite.
const maxKnot = 1e300

// NewEncoder checks the features and returns their encoder, which refers to them.
func NewEncoder(features []Feature) (*Encoder, error) {
	e := &Encoder{features: features}
	for j, f := range features {
		if err := f.check(); err != nil {
			return nil, fmt.Errorf("feature %q %w", f.Name, err)
		}
		for _, t := range f.Tables {
			p := placed{Table: t, cell: j, first: uint32(1 + e.inputs), missing: uint32(1 + e.inputs + len(t.Knots))}
			e.inputs += len(t.Knots) + 1
			if f.Categories == 0 {
				p.gaps = gaps(t.Knots)
				e.knots.Append(t.Knots)
				e.numeric = append(e.numeric, p)
				continue
			}
			p.rows = make([]uint32, f.Categories)
			for k, category := range t.Knots {
				p.rows[int(category)] = p.first + uint32(k)
			}
			e.categorical = append(e.categorical, p)
		}
	}
	return e, nil
}

func (f Feature) check() error {
	if len(f.Tables) == 0 || len(f.Tables) > MaxTables || f.Categories > 0 && len(f.Tables) > 1 {
		return fmt.Errorf("has %d tables, but needs one, or up to %d if it is numeric", len(f.Tables), MaxTables)
	}
	for _, t := range f.Tables {
		if t.Of < calendar.Value || t.Of > calendar.WeekdayInYear || f.Categories > 0 && t.Of != calendar.Value {
			return fmt.Errorf("has a table of the aspect %d, which it lacks", t.Of)
		}
		if f.Categories == 0 && len(t.Knots) == 0 {
			return fmt.Errorf("has a table of %d knots, but needs at least one", len(t.Knots))
		}
		for k, knot := range t.Knots {
			if !(math.Abs(knot) <= maxKnot) || k > 0 && knot <= t.Knots[k-1] {
				return fmt.Errorf("has the knot %v, but its knots must ascend within ±%g", knot, maxKnot)
			}
			if f.Categories > 0 && !isIndex(knot, f.Categories) {
				return fmt.Errorf("has the knot %v, which is not the index of one of its %d categories", knot, f.Categories)
			}
		}
	}
	return nil
}

func isIndex(v float64, n int) bool { return v >= 0 && v < float64(n) && v == float64(int(v)) }

// Features returns the features, which the caller must not change.
func (e *Encoder) Features() []Feature { return e.features }

// Inputs returns the number of rows of all tables.
func (e *Encoder) Inputs() int { return e.inputs }

// MostEntries returns the most look-ups that a row takes.
func (e *Encoder) MostEntries() int { return 2*len(e.numeric) + len(e.categorical) }

// Append appends the look-ups of a row to dst. The row has a cell for each feature: a
// number, the index of a category, or NaN for a missing value.
func (e *Encoder) Append(dst []lookup.Entry, row []float64) (_ []lookup.Entry, err error) {
	dst = slices.Grow(dst, e.MostEntries())
	for first := 0; first < len(e.numeric); first += atOnce {
		dst, err = e.appendNumbers(dst, row, first)
		if err != nil {
			return dst, err
		}
	}
	for i := range e.categorical {
		t := &e.categorical[i]
		switch v := row[t.cell]; {
		case math.IsNaN(v):
			dst = append(dst, lookup.Entry{Row: t.missing, Weight: 1})
		case !isIndex(v, len(t.rows)):
			return dst, e.badCell(t.cell, fmt.Errorf("%v is not the index of one of its %d categories", v, len(t.rows)))
		case t.rows[int(v)] != 0:
			dst = append(dst, lookup.Entry{Row: t.rows[int(v)], Weight: 1})
		}
	}
	return dst, nil
}

func (e *Encoder) badCell(cell int, cause error) error {
	return fmt.Errorf("column %q: %w", e.features[cell].Name, cause)
}

// atOnce is the number of tables whose knots are searched in one call.
const atOnce = 32

// appendNumbers appends the look-ups of some numeric tables, for which dst has room.
func (e *Encoder) appendNumbers(dst []lookup.Entry, row []float64, first int) ([]lookup.Entry, error) {
	var (
		values  [atOnce]float64
		rounded [atOnce]float32
		counts  [atOnce]int32
	)
	tables := e.numeric[first:min(first+atOnce, len(e.numeric))]
	for i := range tables {
		t := &tables[i]
		v := row[t.cell]
		if math.Abs(v) > maxKnot {
			if math.IsInf(v, 0) {
				return dst, e.badCell(t.cell, fmt.Errorf("the value is %v, but must be finite", v))
			}
			v = math.Copysign(maxKnot, v)
		}
		if t.Of != calendar.Value {
			v = t.Of.Of(v)
		}
		values[i], rounded[i] = v, float32(v)
	}
	e.knots.Count(counts[:len(tables)], rounded[:len(tables)], first)

	n, dst := len(dst), dst[:cap(dst)]
	for i := range tables {
		t, v, k := &tables[i], values[i], counts[i]-1
		for k >= 0 && t.gaps[k].start > v { // they were equal in float32
			k--
		}
		switch {
		case k >= 0:
			along := float32((v - t.gaps[k].start) / t.gaps[k].length)
			dst[n], dst[n+1] = lookup.Entry{Row: t.first + uint32(k), Weight: 1 - along}, lookup.Entry{Row: t.first + uint32(k) + 1, Weight: along}
			n += int(min(math.Float32bits(along), 1)) // the second counts unless its weight is 0
		case math.IsNaN(v):
			dst[n] = lookup.Entry{Row: t.missing, Weight: 1}
		default:
			dst[n] = lookup.Entry{Row: t.first, Weight: 1}
		}
		n++
	}
	return dst[:n], nil
}
