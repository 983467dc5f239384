// Package direct is the linear term that links a row's numeric cells straight to the outputs,
// beside a hidden layer.
package direct

import (
	"math"

	"github.com/golearnelm/elm/internal/data/dense"
)

// Links give each output the sum of weight·(cell − centre), within bounds.
type Links struct {
	// Columns lists the linked cells. Centres and Needed have an element for each.
	Columns []int
	Centres []float64
	// Needed tells that without this cell all sums are 0. Any other missing cell adds nothing.
	Needed []bool
	// Weights has a row for each output, and a column for each linked cell.
	Weights dense.Matrix
	// Low and High bound each output's sum.
	Low, High []float64
}

// Limit bounds a cell's distance from its centre, so that the sums stay finite.
const Limit = 1e100

// Distance returns how far the k'th linked cell of a row is from its centre, or 0 if it is missing.
func (l *Links) Distance(row []float64, k int) float64 {
	switch d := row[l.Columns[k]] - l.Centres[k]; {
	case math.Abs(d) <= Limit:
		return d
	case math.IsNaN(d):
		return 0
	default:
		return math.Copysign(Limit, d)
	}
}

// Lacking returns the first needed cell that a row lacks, or −1.
func (l *Links) Lacking(row []float64) int {
	for k, j := range l.Columns {
		if l.Needed[k] && math.IsNaN(row[j]) {
			return j
		}
	}
	return -1
}

// Add adds a row's sums to its scores. It does not allocate.
func (l *Links) Add(scores, row []float64) {
	if l.Lacking(row) >= 0 {
		return
	}
	for output := range scores {
		scores[output] += min(max(l.Sum(output, row), l.Low[output]), l.High[output])
	}
}

// Sum returns an output's sum before its bounds, for a row that lacks no needed cell.
func (l *Links) Sum(output int, row []float64) (sum float64) {
	for k, w := range dense.Row(l.Weights, output) {
		sum += w * l.Distance(row, k)
	}
	return sum
}
