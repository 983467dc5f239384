// Package level looks up the level of a row's series at the row's date.
package level

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/wire"
)

// Levels are a curve over time for each series. sparsemodel.Levels, which is this type,
// documents the fields.
type Levels struct {
	Date     string
	Keys     []string
	Relative []bool
	Last     float64
	Knots    []float64
	Series   []Series
}

// A Series is the rows of its parent that have one value of the next key.
type Series struct {
	Parent int
	Key    float64
	Values []float64
}

const (
	// MaxKeys is the most columns that tell series apart.
	MaxKeys = 4
	// KeyLimit is above any key.
	KeyLimit = 1 << 34
	// MaxSeries is above the number of series, so that a float64 holds every [Code] exactly.
	MaxSeries = 1 << 19
)

// IsKey reports whether a cell can stand for a series.
func IsKey(cell float64) bool { return cell >= 0 && cell < KeyLimit && cell == math.Trunc(cell) }

// Code returns one number for a parent and a key.
func Code(parent int, key float64) int64 { return int64(parent)*KeyLimit + int64(key) }

// A Table finds levels for rows of given columns. It is safe for concurrent use.
type Table struct {
	*Levels
	// DateCell and KeyCells are places in a row.
	DateCell int
	KeyCells []int

	children map[int64]int32
}

// NewTable checks the levels, and returns their table for rows of the named columns. It refers to them.
func NewTable(l *Levels, columns []string) (*Table, error) {
	t := &Table{Levels: l, DateCell: slices.Index(columns, l.Date), children: make(map[int64]int32, len(l.Series))}
	for _, key := range l.Keys {
		t.KeyCells = append(t.KeyCells, slices.Index(columns, key))
	}
	switch {
	case t.DateCell < 0 || slices.Contains(t.KeyCells, -1) || len(l.Keys) > MaxKeys:
		return nil, fmt.Errorf("the levels need a date and at most %d keys, all of them features", MaxKeys)
	case len(l.Knots) < 2 || !dense.Finite([]float64{l.Last}) || !dense.Finite(l.Knots) || !slices.IsSorted(l.Knots) || len(slices.Compact(slices.Clone(l.Knots))) < len(l.Knots):
		return nil, errors.New("the levels need two or more finite, ascending knots")
	case len(l.Series) == 0 || len(l.Series) > MaxSeries:
		return nil, fmt.Errorf("the levels have %d series, but need from 1 to %d", len(l.Series), MaxSeries)
	}
	for i, s := range l.Series {
		code := Code(s.Parent, s.Key)
		_, repeated := t.children[code]
		if i > 0 && (s.Parent < 0 || s.Parent >= i || !IsKey(s.Key) || repeated) {
			return nil, fmt.Errorf("series %d needs an earlier parent, and a whole key of its own", i)
		}
		if !l.suits(s.Values) {
			return nil, fmt.Errorf("series %d needs a finite level for each knot and target, and a relative one must be positive", i)
		}
		if i > 0 {
			t.children[code] = int32(i)
		}
	}
	return t, nil
}

func (l *Levels) suits(values []float64) bool {
	if len(values) != len(l.Knots)*len(l.Relative) || !dense.Finite(values) {
		return false
	}
	for i, v := range values {
		if l.Relative[i%len(l.Relative)] && v <= 0 {
			return false
		}
	}
	return true
}

// A Place is a series, and a point between two knots.
type Place struct {
	// Own tells that the series is the row's own, and not one of its parents.
	Own bool

	before, after []float64
	along         float64
}

// Find returns the place of a row. A missing date counts as the last of training.
func (t *Table) Find(row []float64) Place { return t.FindAt(row, row[t.DateCell]) }

// FindAt returns the place of a row's series at a date.
func (t *Table) FindAt(row []float64, date float64) Place {
	series, own := 0, true
	for _, j := range t.KeyCells {
		child, known := t.children[Code(series, row[j])]
		own = known && IsKey(row[j])
		if !own {
			break
		}
		series = int(child)
	}
	if math.IsNaN(date) {
		date = t.Last
	}
	k, _ := slices.BinarySearch(t.Knots, date)
	k = min(max(k, 1), len(t.Knots)-1)
	values, outputs := t.Series[series].Values, len(t.Relative)
	along := (date - t.Knots[k-1]) / (t.Knots[k] - t.Knots[k-1])
	return Place{own, values[(k-1)*outputs:], values[k*outputs:], min(max(along, 0), 1)}
}

// Level returns that of target k.
func (p Place) Level(k int) float64 { return (1-p.along)*p.before[k] + p.along*p.after[k] }

// Apply turns a network's predictions for a row into the model's.
func (t *Table) Apply(predictions, row []float64) {
	p := t.Find(row)
	for k, relative := range t.Relative {
		if relative {
			predictions[k] *= p.Level(k)
		} else {
			predictions[k] += p.Level(k)
		}
	}
}

// Clone returns a deep copy. l may be nil.
func (l *Levels) Clone() *Levels {
	if l == nil {
		return nil
	}
	c := *l
	c.Keys, c.Relative, c.Knots, c.Series = slices.Clone(l.Keys), slices.Clone(l.Relative), slices.Clone(l.Knots), slices.Clone(l.Series)
	for i := range c.Series {
		c.Series[i].Values = slices.Clone(c.Series[i].Values)
	}
	return &c
}

// Layout visits the levels.
func (l *Levels) Layout(c *wire.Codec) {
	const leastSeriesBytes = 10
	c.String(&l.Date)
	c.Strings(&l.Keys)
	wire.List(c, &l.Relative, 1, c.Bool)
	c.Float(&l.Last)
	c.Floats(&l.Knots)
	wire.List(c, &l.Series, leastSeriesBytes, func(s *Series) {
		c.Int(&s.Parent)
		c.Float(&s.Key)
		c.Floats(&s.Values)
	})
}
