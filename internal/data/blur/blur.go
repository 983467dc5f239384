// Package blur rounds values that a model would otherwise copy from a single row, such as
// quantiles and extremes, so that its file does not give them away.
package blur

import (
	"math"
	"slices"
)

// A Grid is the points that a column's values are rounded to. Its origin and unit are made of
// several rows, and follow the column's own, so rounding does not depend on those.
type Grid struct{ Origin, Unit float64 }

// phase keeps a grid's points, and the borders between them, off whole numbers and short fractions.
const phase = math.Phi - 1

// For returns the grid for some values in ascending order, of which there must be one or more.
func For(sorted []float64) Grid {
	n := len(sorted)
	g := Grid{Origin: (sorted[n/4] + sorted[n/2] + sorted[n*3/4]) / 3}
	for _, v := range sorted {
		g.Unit += math.Abs(v-g.Origin) / float64(n)
	}
	return g
}

// Near returns a point within reach of v.
func (g Grid) Near(v, reach float64) float64 { return g.round(v, reach, 0.5) }

// Below returns a point within reach below v.
func (g Grid) Below(v, reach float64) float64 { return min(g.round(v, reach, 0), v) }

// Above returns a point within reach above v.
func (g Grid) Above(v, reach float64) float64 { return max(g.round(v, reach, 1), v) }

// round cuts the line into steps of a power of two times the unit, and returns the point so far
// along v's step. Where floats are too coarse for that, it returns v.
func (g Grid) round(v, reach, along float64) float64 {
	step := g.Unit * math.Exp2(math.Floor(math.Log2(reach/g.Unit)-phase/8))
	point := g.Origin + step*(math.Floor((v-g.Origin)/step-phase)+phase+along)
	if !(math.Abs(point-v) <= reach) {
		return v
	}
	return point
}

// Knots moves each of some ascending knots that is the value of only one row, by up to a quarter
// of the way to the next. The first and the last move outwards. The rows' values are sorted.
func Knots(knots, sorted []float64) []float64 {
	if len(knots) == 1 && isLone(knots[0], sorted) {
		return []float64{0}
	}
	g, moved := For(sorted), slices.Clone(knots)
	for k, knot := range knots {
		switch {
		case !isLone(knot, sorted):
		case k == 0:
			moved[k] = g.Below(knot, (knots[1]-knot)/4)
		case k == len(knots)-1:
			moved[k] = g.Above(knot, (knot-knots[k-1])/4)
		default:
			moved[k] = g.Near(knot, min(knot-knots[k-1], knots[k+1]-knot)/4)
		}
	}
	return moved
}

// Median returns that of some values in ascending order, moved a little if only one row has it.
func Median(sorted []float64) float64 {
	n := len(sorted)
	switch median := sorted[n/2]; {
	case n == 1:
		return 0
	case isLone(median, sorted):
		return For(sorted).Near(median, (sorted[n*3/4]-sorted[(n-1)/4])/64)
	default:
		return median
	}
}

func isLone(v float64, sorted []float64) bool {
	i, found := slices.BinarySearch(sorted, v)
	return found && (i+1 == len(sorted) || sorted[i+1] != v)
}
