package objective

import "math"

// A bulk is the range of nearly all of a target's values. One that lies more than the margin
// outside is taken for a mistake, such as a code for a missing value, which would outweigh all
// other rows in a squared loss.
type bulk struct{ low, high, margin float64 }

// unclipped takes no value for a mistake.
var unclipped = bulk{margin: math.Inf(1)}

// bulkOf returns the range of all but the outer hundredths of some values in ascending order.
// Its margin is so wide that the heavy tails of prices or claims fit in it.
func bulkOf(sorted []float64) bulk {
	const leastRows, ranges = 20, 30
	n := len(sorted)
	if n < leastRows || sorted[n/20] == sorted[n-1-n/20] {
		return unclipped
	}
	outer := max(n/100, 1)
	low, high := sorted[outer], sorted[n-1-outer]
	return bulk{low, high, ranges * (high - low)}
}

// clip moves a mistake to the end of the range.
func (b bulk) clip(y float64) float64 {
	switch {
	case y < b.low-b.margin:
		return b.low
	case y > b.high+b.margin:
		return b.high
	}
	return y
}
