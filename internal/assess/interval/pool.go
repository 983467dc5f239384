package interval

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/parallel"
)

// The ranks count their rows on a grid. Its columns are a quarter of a deviation of
// the predictions wide. Its rows are a sixth of an octave of the errors high,
// from 1/32 to 128 times their mean, on each side of zero.
const (
	columns, columnsPerDeviation = 32, 4
	levels, levelsPerOctave      = 72, 6
	lowestOctave                 = -5
)

// pool returns rows with the predictions, errors and weights of all ranks' rows, which exchange
// only sums and counts. They are the same on every rank.
func pool(ctx context.Context, group parallel.Reducer, rows []Row) ([]Row, error) {
	if group.Size() == 1 {
		return rows, nil
	}
	sums := []float64{float64(len(rows)), 0, 0}
	for _, r := range rows {
		sums[1], sums[2] = sums[1]+r.Predicted, sums[2]+math.Abs(r.miss())
	}
	if err := group.AllReduce(ctx, sums); err != nil || sums[0] == 0 {
		return nil, err
	}
	n, mean, usualMiss := sums[0], sums[1]/sums[0], sums[2]/sums[0]
	squares := []float64{0}
	for _, r := range rows {
		squares[0] += (r.Predicted - mean) * (r.Predicted - mean)
	}
	if err := group.AllReduce(ctx, squares); err != nil {
		return nil, err
	}
	width := math.Sqrt(squares[0]/n) / columnsPerDeviation

	cells := dense.New(2*columns*levels, 2) // the rows of each, and their weight
	for _, r := range rows {
		column := nearest((r.Predicted-mean)/width+columns/2, columns)
		level := nearest((math.Log2(math.Abs(r.miss())/usualMiss)-lowestOctave)*levelsPerOctave, levels)
		place := 2 * (column*levels + level)
		if r.miss() > 0 {
			place++
		}
		floats.Add(dense.Row(cells, place), []float64{1, r.Weight})
	}
	if err := group.AllReduce(ctx, cells.Data); err != nil {
		return nil, err
	}
	var all []Row
	for place := range cells.Rows {
		count, weight := dense.Row(cells, place)[0], dense.Row(cells, place)[1]
		column, level, sign := float64(place/2/levels), float64(place/2%levels), float64(2*(place%2)-1)
		for k := range int(count) {
			height := level + (float64(k)+0.5)/count - 0.5 // evenly through the cell
			predicted := mean + (column-columns/2)*width
			all = append(all, Row{predicted + sign*usualMiss*math.Exp2(height/levelsPerOctave+lowestOctave), predicted, weight / count})
		}
	}
	return all, nil
}

// nearest returns the index below n that is nearest to x, or 0 for NaN.
func nearest(x float64, n int) int {
	if math.IsNaN(x) {
		return 0
	}
	return int(math.Round(min(max(x, 0), float64(n-1))))
}
