package solver

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/encode"
	"github.com/golearnelm/elm/internal/survey"
)

// OutlierWeights scales the weights by the square of the factor of Deng, Zheng and
// Chen, "Regularized Extreme Learning Machine": 1 for a residual within 2.5 robust
// standard deviations, falling to 1e-4 at 3. The residuals have a row for each output.
func OutlierWeights(residuals dense.Matrix, rows survey.Block, classes int) []float64 {
	const near, far, least = 2.5, 3, 1e-4
	weights := rows.W
	worst := make([]float64, len(weights))
	for k := range residuals.Rows {
		e := dense.Row(residuals, k)
		values, w := slices.Clone(e), slices.Clone(weights)
		stat.SortWeighted(values, w)
		quantile := func(p float64) float64 { return stat.Quantile(p, stat.Empirical, values, w) }
		centre, deviation := quantile(0.5), (quantile(0.75)-quantile(0.25))/1.349 // the quartiles of a normal are 1.349 apart
		if classes > 0 {                                                          // a label is an outlier only far on the wrong side of the boundary
			centre, deviation = 0, max(deviation, labelDeviation)
		}
		for i, v := range e {
			worst[i] = max(worst[i], math.Abs(v-centre)/max(deviation, 1e-9))
		}
	}
	if classes > 0 {
		spareClasses(worst, rows.T, classes)
	}
	scaled := make([]float64, len(weights))
	for i, z := range worst {
		d := max(least, min((far-z)/(far-near), 1))
		scaled[i] = weights[i] * d * d
	}
	return scaled
}

// labelDeviation is the least deviation of a classifier's residuals. It puts 2.5
// deviations at a score of 0.5 on the wrong side of the boundary.
const labelDeviation = 0.6

// spareClasses keeps a class that the fit mostly gets wrong, such as a rare one,
// from counting as outliers as a whole. It lowers that class's residuals, which
// are in deviations, until their median is on the boundary.
func spareClasses(residuals []float64, targets dense.Matrix, classes int) {
	members := make([][]int, classes)
	for i := range residuals {
		k := encode.Decide(dense.Row(targets, i), classes)
		members[k] = append(members[k], i)
	}
	for _, rows := range members {
		own := dense.Pick(residuals, rows)
		slices.Sort(own)
		for _, i := range rows {
			residuals[i] -= max(0, own[len(own)/2]-1/labelDeviation)
		}
	}
}

// LabelOutlierWeights is OutlierWeights for rows with several labels. It judges each label
// as two classes, and a row by its worst.
func LabelOutlierWeights(residuals dense.Matrix, rows survey.Block) []float64 {
	least := slices.Clone(rows.W)
	for k := range residuals.Rows {
		label := survey.Block{T: dense.Columns(rows.T, k, k+1), W: rows.W}
		for i, w := range OutlierWeights(dense.Rows(residuals, k, k+1), label, 2) {
			least[i] = min(least[i], w)
		}
	}
	return least
}
