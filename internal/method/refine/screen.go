package refine

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/kernel/lookup"
	"github.com/golearnelm/elm/internal/network/tabled"
	"github.com/golearnelm/elm/internal/survey"
)

// In a wide table a few columns may count, and the others only share out the knots and add noise.
// So each column is tested alone against the targets (Fan, Feng and Song, "Nonparametric
// independence screening in sparse ultra-high-dimensional additive models"). If few pass, scouts
// train on those, and held-out rows choose between them and the scouts that had all columns.

const (
	// leastScreened is the number of columns from which a table is screened.
	leastScreened = 128
	// chanceColumns is about how many of those that tell nothing pass all the same.
	chanceColumns = 2
)

// screened returns the fit of only the columns that tell something, if that does better on the
// held-out rows.
func (f *fit) screened() (*fit, error) {
	if len(f.job.Columns) < leastScreened || len(f.trials) == 0 {
		return f, nil
	}
	idle, err := f.idleColumns(f.trials[0].Kept)
	if err != nil {
		return nil, err
	}
	job, left := f.job, 0
	job.Columns = slices.Clone(job.Columns)
	for j, isIdle := range idle {
		job.Columns[j].idle = isIdle
		if !isIdle {
			left++
		}
	}
	if left == 0 || 4*left > len(idle) {
		return f, nil
	}
	narrow, err := job.prepare(f.Context())
	if err != nil {
		return nil, err
	}
	if err := narrow.scout(); err != nil {
		return nil, err
	}
	// The rows that later trials hold out had a part in the tests.
	c, err := f.compare(f.scoutLosses(1), narrow.scoutLosses(1))
	if err != nil || !c.gains(0) {
		return f, err
	}
	return narrow, nil
}

// idleColumns reports, for each column, whether the listed rows' targets vary with it no more than
// by chance. The test is an analysis of variance, in which a row belongs to its nearest knot.
func (f *fit) idleColumns(list []int32) ([]bool, error) {
	residuals := f.residuals(f.startScores(list), list)
	outputs := residuals.Cols
	// For each row of the encoder's tables: the sums of the residuals, of their squares, and of the rows.
	sums := dense.New(1+f.layout.encoder.Inputs(), outputs+2)
	var entries []lookup.Entry
	for place := 0; place < len(list); place += f.layout.copies() {
		var err error
		entries, err = f.layout.encoder.Append(entries[:0], f.cells(list[place]))
		if err != nil {
			return nil, err
		}
		residual := dense.Row(residuals, place)
		square := floats.Dot(residual, residual)
		for _, e := range entries {
			if sum := dense.Row(sums, int(e.Row)); e.Weight > 0.5 {
				floats.Add(sum[:outputs], residual)
				sum[outputs], sum[outputs+1] = sum[outputs]+square, sum[outputs+1]+1
			}
		}
	}
	if err := f.Sum(sums.Data); err != nil {
		return nil, err
	}
	idle, first := make([]bool, len(f.job.Columns)), 1
	least := distuv.UnitNormal.Quantile(1 - chanceColumns/float64(len(idle)))
	for j, feature := range f.layout.encoder.Features() {
		rows := tabled.Inputs(feature.Tables)
		idle[j] = !f.job.Columns[j].Date && !(significance(dense.Rows(sums, first, first+rows)) > least)
		first += rows
	}
	return idle, nil
}

// significance returns by how many standard deviations the means of some groups differ more than
// by chance, given each one's sums. It takes χ² to a normal variable as Wilson and Hilferty do.
func significance(groups dense.Matrix) float64 {
	outputs := groups.Cols - 2
	total, between, freedom := make([]float64, groups.Cols), 0.0, -float64(outputs)
	for i := range groups.Rows {
		if g := dense.Row(groups, i); g[outputs+1] > 0 {
			floats.Add(total, g)
			between += floats.Dot(g[:outputs], g[:outputs]) / g[outputs+1]
			freedom += float64(outputs)
		}
	}
	rows := total[outputs+1]
	ofMean := floats.Dot(total[:outputs], total[:outputs]) / rows
	chi := (between - ofMean) / ((total[outputs] - ofMean) / rows / float64(outputs))
	variance := 2 / (9 * freedom)
	return (math.Cbrt(chi/freedom) - 1 + variance) / math.Sqrt(variance)
}

// addNothing is the encoding of a column that the layer does not read.
func (b *builder) addNothing(c Column, _ survey.Distribution) []tabled.Table {
	if !c.idle {
		return nil
	}
	var knots []float64
	if len(c.Categories) == 0 {
		knots = []float64{0}
	}
	b.rowOf = append(b.rowOf, make([]uint32, len(knots)+1)...)
	return []tabled.Table{{Knots: knots}}
}
