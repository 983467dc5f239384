package interval

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/parallel"
)

// The ranks count their rows on a grid. Its columns are a quarter of a deviation of
// the predictions wide. Its rows are a sixth of an octave of the errors high,
// from 1/32 to 128 times their mean.
const (
	columns, columnsPerDeviation = 32, 4
	levels, levelsPerOctave      = 72, 6
	lowestOctave                 = -5
)

// Pooled is Fit for the rows of all ranks, which exchange only sums and counts. The
// result is the same on every rank. It is false if no rank has a row.
func Pooled(ctx context.Context, group parallel.Reducer, actual, predicted []float64) (Spread, bool, error) {
	if group.Size() == 1 {
		if len(actual) == 0 {
			return Spread{}, false, nil
		}
		return Fit(actual, predicted), true, nil
	}
	sums := []float64{float64(len(actual)), floats.Sum(predicted), floats.Distance(actual, predicted, 1), float64(floats.Count(math.Signbit, actual))}
	if err := group.AllReduce(ctx, sums); err != nil || sums[0] == 0 {
		return Spread{}, false, err
	}
	n, mean, usualMiss, negatives := sums[0], sums[1]/sums[0], sums[2]/sums[0], sums[3]
	squares := []float64{0}
	for _, p := range predicted {
		squares[0] += (p - mean) * (p - mean)
	}
	if err := group.AllReduce(ctx, squares); err != nil {
		return Spread{}, false, err
	}
	width := math.Sqrt(squares[0]/n) / columnsPerDeviation

	counts := make([]float64, columns*levels)
	for i, p := range predicted {
		column := nearest((p-mean)/width+columns/2, columns)
		level := nearest((math.Log2(math.Abs(actual[i]-p)/usualMiss)-lowestOctave)*levelsPerOctave, levels)
		counts[column*levels+level]++
	}
	if err := group.AllReduce(ctx, counts); err != nil {
		return Spread{}, false, err
	}
	var rows []row
	for cell, count := range counts {
		column, level := float64(cell/levels), float64(cell%levels)
		for k := range int(count) {
			height := level + (float64(k)+0.5)/count - 0.5 // evenly through the cell
			rows = append(rows, row{mean + (column-columns/2)*width, usualMiss * math.Exp2(height/levelsPerOctave+lowestOctave)})
		}
	}
	return describe(rows, negatives == 0), true, nil
}

// nearest returns the index below n that is nearest to x, or 0 for NaN.
func nearest(x float64, n int) int {
	if math.IsNaN(x) {
		return 0
	}
	return int(math.Round(min(max(x, 0), float64(n-1))))
}
