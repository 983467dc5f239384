package golearnelm

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/golearnelm/elm/internal/dense"
	"github.com/golearnelm/elm/internal/encode"
	"github.com/golearnelm/elm/internal/pipeline"
	"github.com/golearnelm/elm/internal/tune"
	"github.com/golearnelm/elm/optim"
)

// chooseRobustly keeps outliers from steering the search, by searching on
// reweighted rows. For WR-ELM those are the rows to fit as well. The absolute
// loss takes the choice to the original rows, with the C that pulls as hard on a
// typical residual.
func (j *job) chooseRobustly(set *pipeline.Set) (*tune.Choice, error) {
	space := j.space
	if j.absolute() && space.Fixed() && space.Budget == 0 {
		return tune.Search(j.ctx, set, space)
	}
	clean, deviation, err := j.reweight(set)
	if err != nil {
		return nil, err
	}
	if !j.absolute() {
		return tune.Search(j.ctx, clean, space)
	}

	// For normal residuals, the absolute loss has the curvature √(2/π)/σ.
	factor := deviation * math.Sqrt(math.Pi/2)
	space.Cs = floats.ScaleTo(make([]float64, len(space.Cs)), 1/factor, space.Cs)
	c, err := tune.Search(j.ctx, clean, space)
	if err != nil {
		return nil, err
	}
	h := c.Hidden.On(set)
	if space.Budget > 0 {
		s, err := j.solveWhole(c)
		if err != nil {
			return nil, err
		}
		if layer, _ := pipeline.Survivors(h.Layer, s.Result); len(layer.Bias) > 0 {
			h = &pipeline.Hidden{Set: set, Layer: layer, Intercept: h.Intercept}
		} else {
			return c, nil
		}
	}
	if i := slices.Index(space.Cs, c.Penalty.C); i >= 0 {
		c.Penalty.C = j.space.Cs[i]
	} else { // on data without noise, λ₁ leaves far larger residuals than the ridge fit did
		c.Penalty.C = tune.Round(c.Penalty.C * factor * max(1, math.Sqrt(c.Score.Loss)/deviation))
	}
	c.Hidden, c.Path = h, nil
	return c, j.refineAbsolute(c, clean.Sample.W)
}

// reweight returns the rows with outliers weighted down, and the standard
// deviation of the other rows' residuals. Outliers bend the first ridge fit, so
// the weights are found again from fits that they bend less.
func (j *job) reweight(set *pipeline.Set) (clean *pipeline.Set, deviation float64, err error) {
	const rounds = 3
	pilot := j.space
	pilot.Lambda1s, pilot.Budget = []float64{0}, 0
	if j.absolute() || j.pruning != nil { // their C is not a ridge fit's
		pilot.Cs, pilot.Lambda2 = nil, 1
	}
	clean = set
	for range rounds {
		c, err := tune.Search(j.ctx, clean, pilot)
		if err != nil {
			return nil, 0, err
		}
		p, err := c.Hidden.Problem(j.ctx)
		if err != nil {
			return nil, 0, err
		}
		r, err := optim.Ridge(p, c.Penalty.C)
		if err != nil {
			return nil, 0, err
		}
		residuals := c.Hidden.Scores(r, set.Sample.X)
		floats.Sub(residuals.Data, set.Sample.T.Data)
		rows := set.Sample
		rows.W = outlierWeights(dense.Transpose(residuals), rows, len(set.Schema.Classes))
		clean, deviation = set.Of(rows), max(math.Sqrt(c.Score.Loss), 1e-6)
	}
	return clean, deviation, nil
}

// outlierWeights scales the weights by the square of the factor of Deng, Zheng
// and Chen: 1 for a residual within 2.5 robust standard deviations, falling to
// 1e-4 at 3. The residuals have a row for each output.
func outlierWeights(residuals dense.Matrix, rows pipeline.Block, classes int) []float64 {
	const near, far, least = 2.5, 3, 1e-4
	weights := rows.W
	worst := make([]float64, len(weights))
	for k := range residuals.Rows {
		e := dense.Row(residuals, k)
		values, w := slices.Clone(e), slices.Clone(weights)
		stat.SortWeighted(values, w)
		quantile := func(p float64) float64 { return stat.Quantile(p, stat.Empirical, values, w) }
		centre, deviation := quantile(0.5), (quantile(0.75)-quantile(0.25))/1.349
		if classes > 0 { // a label is an outlier only far on the wrong side of the boundary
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

// labelDeviation is the least deviation of a classifier's residuals.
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
