package score

import (
	"math"
	"math/rand/v2"
)

// sampleSize is the most rows that Residuals keeps.
const sampleSize = 5000

// Residuals sums up the errors in one numeric target. The zero value is empty.
type Residuals struct {
	// Rows counts all rows.
	Rows int
	// Sample has the true and the predicted value of up to 5000 rows, drawn evenly.
	Sample [][2]float64

	squared, absolute float64
	mean, spread      float64 // of the true values, by Welford's method
	random            rand.PCG
}

// Add counts a row.
func (r *Residuals) Add(actual, predicted float64) {
	r.Rows++
	r.squared += (actual - predicted) * (actual - predicted)
	r.absolute += math.Abs(actual - predicted)
	step := actual - r.mean
	r.mean += step / float64(r.Rows)
	r.spread += step * (actual - r.mean)

	if pair := [2]float64{actual, predicted}; r.Rows <= sampleSize {
		r.Sample = append(r.Sample, pair)
	} else if slot := r.random.Uint64() % uint64(r.Rows); slot < sampleSize {
		r.Sample[slot] = pair
	}
}

// Summarise returns the figures of golearnelm's RMSE, MAE and R2 for some targets.
func Summarise(targets ...Residuals) (rmse, mae, r2 float64) {
	var squared, absolute, cells float64
	for _, r := range targets {
		squared, absolute, cells = squared+r.squared, absolute+r.absolute, cells+float64(r.Rows)
		if r.spread > 0 {
			r2 += 1 - r.squared/r.spread
		} else if r.squared == 0 {
			r2++
		}
	}
	return math.Sqrt(squared / cells), absolute / cells, r2 / float64(len(targets))
}
