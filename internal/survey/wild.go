package survey

import (
	"math"
	"slices"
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

// A WildTarget is a value so far from the others that it would decide a fit.
type WildTarget struct {
	Column string
	Value  float64
	// Row counts from 1, or is 0 if it is another rank's.
	Row int
}

// wildTargets finds those of all ranks.
func (s *Survey) wildTargets(all findings) (found []WildTarget) {
	for _, target := range all.targets {
		value, ok := target.Wild()
		if !ok {
			continue
		}
		wild := WildTarget{Column: target.Name, Value: value}
		for k, e := range s.extremes {
			if side := slices.Index(e.values[:], value); side >= 0 && s.targets[k].Name == target.Name {
				wild.Row = e.rows[side]
			}
		}
		found = append(found, wild)
	}
	return found
}

// WildAfter returns the wild targets of rows that join those of an earlier schema. A batch
// may be too small to judge by itself, so its extremes are also measured by their scaling.
func (s *Survey) WildAfter(known *Schema) []WildTarget {
	const far = 100 // deviations
	if found := s.wildTargets(findings{targets: s.targets}); found != nil {
		return found
	}
	for k, scale := range known.Scale {
		e := s.extremes[k]
		for side, value := range e.values {
			if scale != 1 && math.Abs(value-known.Offset[k]) > far*scale { // a scale of 1 tells nothing
				return []WildTarget{{known.Targets[k], value, e.rows[side]}}
			}
		}
	}
	return nil
}

// Negative reports whether this rank's rows have target k below zero.
func (s *Survey) Negative(k int) bool { return s.extremes[k].values[0] < 0 }
