package survey

import (
	"context"
	"math"
	"slices"

	"github.com/golearnelm/elm/internal/data/table"
	"github.com/golearnelm/elm/internal/encode"
)

// A wild target is one that is taken for a mistake, such as a code for a missing value. One of
// them can outweigh all other rows, so a fit leaves its row out. A value is wild if all of these hold:
//
//   - it lies more than a margin outside the bulk of the values;
//   - a gap parts it from those, as does not happen along a heavy tail;
//   - no feature tells the rows with such values from the others, as a price plan would.
const (
	marginRanges = 10 // times the range of the bulk
	gapFactor    = 10 // times the distance from the median of the farthest value that is believed
	// LeastBulkRows is the number of rows from which they have a bulk.
	LeastBulkRows = 20
)

// extremes are the least and the greatest of a rank's values, and their rows from 1.
type extremes struct {
	values [2]float64
	rows   [2]int
}

func (e *extremes) add(v float64, row int) {
	if e.rows[0] == 0 || v < e.values[0] {
		e.values[0], e.rows[0] = v, row+1
	}
	if e.rows[1] == 0 || v > e.values[1] {
		e.values[1], e.rows[1] = v, row+1
	}
}

// A WildTarget is the farthest of a target's wild values.
type WildTarget struct {
	Column string
	Value  float64
	// Row counts from 1, or is 0 if it is another rank's.
	Row int
}

// A Fence holds the values of a target that are not wild.
type Fence struct {
	Column    string
	Low, High float64
}

func (f Fence) holds(v float64) bool { return f.Low <= v && v <= f.High }

// fencesOf returns a fence for each of some targets, or nil if the input has none.
func (in Input) fencesOf(targets []table.Column) (fences []Fence) {
	for k := 0; k < len(targets) && in.Fences != nil; k++ {
		f := Fence{Low: math.Inf(-1), High: math.Inf(1)}
		if i := slices.IndexFunc(in.Fences, func(f Fence) bool { return f.Column == targets[k].Name }); i >= 0 {
			f = in.Fences[i]
		}
		fences = append(fences, f)
	}
	return fences
}

// wild returns the farthest of a target's values that lies outside the fence, if any does.
func (s *Survey) wild(target *encode.Summary, f Fence) (w WildTarget, ok bool) {
	w = WildTarget{Column: target.Name, Value: target.Max}
	if f.Low-target.Min > target.Max-f.High {
		w.Value = target.Min
	}
	e := s.extremes[s.targetIndex(target.Name)]
	if side := slices.Index(e.values[:], w.Value); side >= 0 {
		w.Row = e.rows[side]
	}
	return w, !f.holds(w.Value)
}

func (s *Survey) targetIndex(name string) int {
	return slices.IndexFunc(s.targets, func(t encode.Summary) bool { return t.Name == name })
}

// Fences returns one for each target that has a wild value on any rank, and the farthest such
// value of each. It reads the rows again only if some lie outside the margin.
//
// If the rows join those of a schema, which may be nil, a value that is near by its scaling is
// not wild. That alone decides in a batch too small to have a bulk.
func (s *Survey) Fences(ctx context.Context, known *Schema) (fences []Fence, wild []WildTarget, err error) {
	const far = 100 // deviations
	targets, rows := s.pooledTargets, s.Total
	if targets == nil {
		targets, rows = s.targets, s.Rows
	}
	for k := 0; k < len(targets) && s.task == table.Regression; k++ {
		target := &targets[k]
		f, scaled := Fence{target.Name, math.Inf(1), math.Inf(-1)}, known != nil && known.Scale[k] != 1 // a scale of 1 tells nothing
		if scaled {
			f.Low, f.High = known.Offset[k]-far*known.Scale[k], known.Offset[k]+far*known.Scale[k]
		}
		switch {
		case rows >= LeastBulkRows:
			f, err = s.widen(ctx, f, target, rows)
		case !scaled:
			continue
		}
		if err != nil {
			return nil, nil, err
		}
		if w, ok := s.wild(target, f); ok {
			fences, wild = append(fences, f), append(wild, w)
		}
	}
	return fences, wild, nil
}

// widen returns a fence that also holds all that is believed of a target's values, on any rank.
func (s *Survey) widen(ctx context.Context, f Fence, target *encode.Summary, rows int) (Fence, error) {
	median, low, high := target.Bulk(rows)
	f.Low, f.High = min(f.Low, low-marginRanges*(high-low)), max(f.High, high+marginRanges*(high-low))
	if f.holds(target.Min) && f.holds(target.Max) {
		return f, nil
	}
	t, err := s.readTails(ctx, f, median)
	if err != nil {
		return f, err
	}
	rank, ranks := s.in.Group.Rank(), s.in.Group.Size()
	below, above := make([]float64, ranks), make([]float64, ranks)
	below[rank], above[rank] = t.believed(0), t.believed(1)
	for _, distances := range [][]float64{below, above} {
		if err := s.in.Group.AllReduce(ctx, distances); err != nil {
			return f, err
		}
	}
	f.Low, f.High = min(f.Low, median-gapFactor*slices.Max(below)), max(f.High, median+gapFactor*slices.Max(above))
	return f, nil
}

// Dominant returns the targets whose bulk itself has values so far from the others that they
// decide a fit. They are too many to be left out.
func (s *Survey) Dominant() (found []WildTarget) {
	for k := 0; k < len(s.pooledTargets) && s.task == table.Regression; k++ {
		target := &s.pooledTargets[k]
		median, low, high := target.Bulk(s.Total)
		if value, ok := target.Wild(); ok && math.Abs(value-median) < 2*(high-low) {
			w, _ := s.wild(target, Fence{Low: median, High: median})
			found = append(found, w)
		}
	}
	return found
}

// Negative reports whether this rank's rows have target k below zero.
func (s *Survey) Negative(k int) bool { return s.extremes[k].values[0] < 0 }
