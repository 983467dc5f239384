// Package interval turns a regressor's errors on held-out rows into prediction
// intervals.
//
// Each error is divided by the usual error at its prediction or of rows like its own, and an interval reaches
// as far as a quantile of those ratios. That is the locally weighted conformal
// inference of Lei, G'Sell, Rinaldo, Tibshirani and Wasserman, "Distribution-free
// predictive inference for regression".
package interval

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/data/blur"
	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/parallel"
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

// A Row was held out.
type Row struct{ Actual, Predicted, Weight float64 }

func (r Row) miss() float64 { return r.Actual - r.Predicted }

// Fit describes the errors of all ranks' held-out rows by their predictions alone. The result is
// the same on every rank. It is false if no rank has a row.
func Fit(ctx context.Context, group parallel.Reducer, rows []Row) (Spread, bool, error) {
	negative := []float64{0}
	if slices.ContainsFunc(rows, func(r Row) bool { return r.Actual < 0 }) {
		negative[0] = 1
	}
	if err := group.AllReduce(ctx, negative); err != nil {
		return Spread{}, false, err
	}
	rows, err := flattened(ctx, group, rows)
	if err != nil {
		return Spread{}, false, err
	}
	rows, err = pool(ctx, group, rows)
	if err != nil || len(rows) == 0 {
		return Spread{}, false, err
	}
	size := func(r Row) float64 { return math.Abs(r.miss()) }
	var total, weight float64
	predictions := make([]float64, len(rows))
	for i, r := range rows {
		total, weight, predictions[i] = total+r.Weight*size(r), weight+r.Weight, r.Predicted
	}
	rows = dense.Pick(rows, dense.OrderOf(predictions))

	s := Spread{NonNegative: negative[0] == 0}
	for _, bin := range bins(rows) {
		scale, _ := newQuantiles(bin, size).conformal(scaleQuantile)
		scale = blur.Grid{Unit: total / weight}.Near(scale, scale/32) // it was one row's error
		s.Predictions, s.Scales = append(s.Predictions, middle(bin)), append(s.Scales, max(scale, leastScale*total/weight))
	}
	ratios := newQuantiles(rows, func(r Row) float64 {
		return size(r) / cmp.Or(interpolate(s.Predictions, s.Scales, r.Predicted), 1)
	})
	s.Coverages, s.Multiples = []float64{0}, []float64{0}
	for _, coverage := range coverages[1:] {
		if multiple, known := ratios.conformal(coverage); known {
			s.Coverages, s.Multiples = append(s.Coverages, coverage), append(s.Multiples, roundUp(multiple))
		}
	}
	return s, true, nil
}

// flattened returns the rows with one prediction, and their own errors, if the predictions differ
// by little more than holding a row out moves a mean. Those of a model that is all but constant
// tell a held-out row's own error, and nothing of a new row's.
func flattened(ctx context.Context, group parallel.Reducer, rows []Row) ([]Row, error) {
	const distinct = 5 // times that move, from which it has no bearing on the size of an error
	sums := []float64{0, 0}
	for _, r := range rows {
		sums[0], sums[1] = sums[0]+r.Weight, sums[1]+r.Weight*r.Predicted
	}
	if err := group.AllReduce(ctx, sums); err != nil {
		return nil, err
	}
	mean, sizes := sums[1]/sums[0], []float64{0, 0}
	for _, r := range rows {
		sizes[0], sizes[1] = sizes[0]+math.Abs(r.Predicted-mean), sizes[1]+math.Abs(r.miss())*r.Weight/sums[0]
	}
	err := group.AllReduce(ctx, sizes)
	if sizes[0] > distinct*sizes[1] {
		return rows, err
	}
	flat := make([]Row, len(rows))
	for i, r := range rows {
		flat[i] = Row{mean + r.miss(), mean, r.Weight}
	}
	return flat, err
}

// bins cuts sorted rows into runs of about equal length, and never between equal
// predictions.
func bins(rows []Row) (all [][]Row) {
	size := len(rows) / min(max(len(rows)/rowsPerBin, 1), mostBins)
	for len(rows) > 0 {
		end := size
		for end < len(rows) && rows[end].Predicted == rows[end-1].Predicted {
			end++
		}
		if len(rows)-end <= size/2 {
			end = len(rows)
		}
		all, rows = append(all, rows[:end]), rows[end:]
	}
	return all
}

// middle returns the mean of the middle fifth of some sorted rows' predictions. Unlike their median,
// it is no single row's.
func middle(rows []Row) float64 {
	rows = rows[max(2*len(rows)/5-1, 0):min(3*len(rows)/5+2, len(rows))]
	var above float64
	for _, r := range rows {
		above += r.Predicted - rows[0].Predicted
	}
	return rows[0].Predicted + above/float64(len(rows))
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
	return s.Floor(predicted-reach, predicted), predicted + reach
}

// Floor returns a prediction's lower bound, stopped at 0 if no target was negative.
func (s Spread) Floor(lower, predicted float64) float64 {
	if s.NonNegative {
		return max(lower, min(predicted, 0))
	}
	return lower
}

// Check returns an error unless the spread could have come from Fit.
func (s Spread) Check() error {
	if !isCurve(s.Predictions, s.Scales) || !isCurve(s.Coverages, s.Multiples) {
		return errors.New("a spread needs finite, ascending predictions and coverages, each with a value that is not negative")
	}
	return nil
}

// isCurve reports whether some points can be interpolated, and give nothing negative.
func isCurve(xs, ys []float64) bool {
	return len(xs) > 0 && len(xs) == len(ys) && dense.Finite(xs) && dense.Finite(ys) && slices.IsSorted(xs) && floats.Min(ys) >= 0
}
