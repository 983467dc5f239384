package metric

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/golearnelm/elm/internal/data/dense"
)

// residualRoom is the cells that Residuals keeps: 24 MiB, for 2²⁰ rows.
const residualRoom = 3 << 20

// Residuals sums up the errors in one numeric target. The zero value is empty.
type Residuals struct {
	// Rows counts all rows.
	Rows int

	weight            float64
	squared, absolute float64
	mean, spread      float64 // of the true values, by West's method
	pairs             sample  // of the true value, the predicted one and the weight
}

// Add counts a row of positive weight.
func (r *Residuals) Add(actual, predicted, weight float64) {
	r.Rows, r.weight = r.Rows+1, r.weight+weight
	r.squared += weight * (actual - predicted) * (actual - predicted)
	r.absolute += weight * math.Abs(actual-predicted)
	step := actual - r.mean
	r.mean += step * (weight / r.weight)
	r.spread += weight * step * (actual - r.mean)
	r.pairs.add(residualRoom, actual, predicted, weight)
}

// Compare returns the residuals of each column, with all rows of the same weight.
func Compare(actual, predicted dense.Matrix) []Residuals {
	targets := make([]Residuals, actual.Cols)
	for i := range actual.Rows {
		for k, v := range dense.Row(actual, i) {
			targets[k].Add(v, dense.Row(predicted, i)[k], 1)
		}
	}
	return targets
}

// Pairs returns the true and the predicted value of at most so many rows, drawn
// evenly.
func (r *Residuals) Pairs(most int) [][2]float64 {
	rows := rand.New(rand.NewPCG(1, 1)).Perm(len(r.pairs.cells) / 3)
	pairs := make([][2]float64, min(most, len(rows)))
	for k := range pairs {
		pairs[k] = [2]float64(r.pairs.cells[3*rows[k]:])
	}
	return pairs
}

// Errors are the figures of a regressor.
type Errors struct {
	// RMSE and MAE are over all rows and targets.
	RMSE, MAE float64
	// R2 is the mean over the targets. A constant target counts as 1 if it is
	// predicted exactly, and otherwise as 0.
	R2 float64
}

// Summarise returns the figures for some targets together.
func Summarise(targets ...Residuals) Errors {
	var squared, absolute, r2, cells float64
	for _, r := range targets {
		squared, absolute, cells = squared+r.squared, absolute+r.absolute, cells+r.weight
		if r.spread > 0 {
			r2 += 1 - r.squared/r.spread
		} else if r.squared == 0 {
			r2++
		}
	}
	return Errors{math.Sqrt(squared / cells), absolute / cells, r2 / float64(len(targets))}
}

// Baseline returns the figures of always predicting each target's mean. Past 2²⁰
// rows, the MAE is that of a sample.
func Baseline(targets ...Residuals) Errors {
	constant := make([]Residuals, len(targets))
	for k, r := range targets {
		var distance, kept float64
		for row := range slices.Chunk(r.pairs.cells, 3) {
			distance, kept = distance+row[2]*math.Abs(row[0]-r.mean), kept+row[2]
		}
		constant[k] = Residuals{weight: r.weight, squared: r.spread, spread: r.spread, absolute: distance * r.weight / kept}
	}
	return Summarise(constant...)
}
