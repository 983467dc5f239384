// Package interval turns a regressor's errors on held-out rows into prediction
// intervals.
//
// Each error is divided by the usual error at its prediction, and an interval reaches
// as far as a quantile of those ratios. That is the locally weighted conformal
// inference of Lei, G'Sell, Rinaldo, Tibshirani and Wasserman, "Distribution-free
// predictive inference for regression".
package interval

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/data/dense"
)

// A Spread describes the errors in one target. sparsemodel.Spread, which converts to
// it, documents the fields.
type Spread struct {
	Predictions, Scales  []float64
	Coverages, Multiples []float64
	NonNegative          bool
}

// coverages are those whose quantiles are kept. Between them a line errs on the wide
// side, since quantiles of errors rise ever faster.
var coverages = []float64{0, 0.25, 0.5, 2.0 / 3, 0.75, 0.8, 0.85, 0.9, 0.925, 0.95, 0.975, 0.99, 0.995, 0.999}

const (
	// A bin of 80 rows gives its scale to about a tenth. Ten bins follow an error
	// that grows with the prediction closely enough.
	rowsPerBin, mostBins = 80, 10
	// scaleQuantile is high, so that the usual coverages hold in each bin even if
	// its errors have a shape of their own, but not so high as to be noisy.
	scaleQuantile = 0.8
	// leastScale, as a share of the mean error, keeps the ratios finite in a bin
	// that is mostly predicted exactly.
	leastScale = 0.01
)

// A row is a prediction and the size of its error.
type row struct{ predicted, miss float64 }

// Fit describes the errors of some held-out predictions, of which there must be one
// or more.
func Fit(actual, predicted []float64) Spread {
	rows := make([]row, len(actual))
	for i, p := range predicted {
		rows[i] = row{p, math.Abs(actual[i] - p)}
	}
	return describe(rows, floats.Min(actual) >= 0)
}

func describe(rows []row, nonNegative bool) Spread {
	var total float64
	for _, r := range rows {
		total += r.miss
	}
	slices.SortFunc(rows, func(a, b row) int { return cmp.Compare(a.predicted, b.predicted) })

	s := Spread{NonNegative: nonNegative}
	for _, bin := range bins(rows) {
		misses := make([]float64, len(bin))
		for i, r := range bin {
			misses[i] = r.miss
		}
		slices.Sort(misses)
		s.Predictions = append(s.Predictions, bin[len(bin)/2].predicted)
		s.Scales = append(s.Scales, max(misses[int(scaleQuantile*float64(len(bin)))], leastScale*total/float64(len(rows))))
	}

	ratios := make([]float64, len(rows))
	for i, r := range rows {
		if r.miss > 0 {
			ratios[i] = r.miss / interpolate(s.Predictions, s.Scales, r.predicted)
		}
	}
	slices.Sort(ratios)
	ratios = slices.Insert(ratios, 0, 0)
	for _, coverage := range coverages {
		// A new row is as likely to rank at any of n + 1 places among the n held out.
		rank := int(math.Ceil(coverage*float64(len(rows)+1) - 1e-9))
		if rank > len(rows) {
			break
		}
		s.Coverages, s.Multiples = append(s.Coverages, coverage), append(s.Multiples, ratios[rank])
	}
	return s
}

// bins cuts sorted rows into runs of about equal length, and never between equal
// predictions.
func bins(rows []row) (all [][]row) {
	size := len(rows) / min(max(len(rows)/rowsPerBin, 1), mostBins)
	for len(rows) > 0 {
		end := size
		for end < len(rows) && rows[end].predicted == rows[end-1].predicted {
			end++
		}
		if len(rows)-end <= size/2 {
			end = len(rows)
		}
		all, rows = append(all, rows[:end]), rows[end:]
	}
	return all
}

// interpolate follows straight lines between points whose xs ascend, and is constant
// beyond the ends.
func interpolate(xs, ys []float64, x float64) float64 {
	k, _ := slices.BinarySearch(xs, x)
	switch k {
	case 0:
		return ys[0]
	case len(xs):
		return ys[k-1]
	}
	share := (x - xs[k-1]) / (xs[k] - xs[k-1])
	return ys[k-1] + share*(ys[k]-ys[k-1])
}

// Widest returns the highest coverage that the held-out rows can vouch for.
func (s Spread) Widest() float64 { return s.Coverages[len(s.Coverages)-1] }

// Around returns the interval about a prediction, for a coverage up to Widest.
func (s Spread) Around(predicted, coverage float64) (lower, upper float64) {
	reach := interpolate(s.Coverages, s.Multiples, coverage) * interpolate(s.Predictions, s.Scales, predicted)
	lower, upper = predicted-reach, predicted+reach
	if s.NonNegative {
		lower = max(lower, min(predicted, 0))
	}
	return lower, upper
}

// Check returns an error unless the spread could have come from Fit.
func (s Spread) Check() error {
	for _, points := range [][2][]float64{{s.Predictions, s.Scales}, {s.Coverages, s.Multiples}} {
		xs, ys := points[0], points[1]
		if len(xs) == 0 || len(xs) != len(ys) || !dense.Finite(xs) || !dense.Finite(ys) || !slices.IsSorted(xs) || floats.Min(ys) < 0 {
			return errors.New("a spread needs finite, ascending predictions and coverages, each with a value that is not negative")
		}
	}
	return nil
}
