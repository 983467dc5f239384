package interval

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/golearnelm/elm/internal/encode"
	"github.com/golearnelm/elm/internal/wire"
	"github.com/golearnelm/elm/parallel"
)

// A Reach describes the errors in one target by the rows that they come from. sparsemodel.Reach,
// which converts to it, documents the fields.
type Reach struct {
	Factors                 []Factor
	Coverages, Below, Above []float64
}

// FitReach describes the errors of all ranks' held-out rows, of which there must be one or more. The
// result is the same on every rank, and they exchange only sums and counts.
func FitReach(ctx context.Context, group parallel.Reducer, rows []Row, columns []Column) (Reach, error) {
	rows, err := flattened(ctx, group, rows)
	if err != nil {
		return Reach{}, err
	}
	all := func(v []float64) error { return group.AllReduce(ctx, v) }
	predictions := Column{Feature: ByPrediction}
	for _, r := range rows {
		predictions.Values = append(predictions.Values, r.Predicted)
	}
	factors, scales, err := fitFactors(rows, append([]Column{predictions}, columns...), all)
	if err != nil {
		return Reach{}, err
	}
	ratios := make([]Row, len(rows))
	for i, r := range rows {
		ratios[i] = Row{Actual: r.miss() / scales[i], Weight: r.Weight}
	}
	ratios, err = pool(ctx, group, ratios)
	if err != nil {
		return Reach{}, err
	}
	above := newQuantiles(ratios, Row.miss)
	below := newQuantiles(ratios, func(r Row) float64 { return -r.miss() })
	reach := Reach{Factors: factors}
	for _, coverage := range coverages {
		upper, known := above.conformal((1 + coverage) / 2)
		if !known {
			break
		}
		lower, _ := below.conformal((1 + coverage) / 2)
		reach.Coverages, reach.Below, reach.Above = append(reach.Coverages, coverage), append(reach.Below, roundUp(lower)), append(reach.Above, roundUp(upper))
	}
	return reach, nil
}

// Widest returns the highest coverage that the held-out rows can vouch for.
func (r Reach) Widest() float64 { return r.Coverages[len(r.Coverages)-1] }

// Around returns the interval about a row's prediction, for a coverage up to Widest.
func (r Reach) Around(predicted float64, row []float64, coverage float64) (lower, upper float64) {
	scale := 1.0
	for _, f := range r.Factors {
		if f.Feature == ByPrediction {
			scale *= f.At(predicted)
		} else {
			scale *= f.At(row[f.Feature])
		}
	}
	return predicted - scale*interpolate(r.Coverages, r.Below, coverage), predicted + scale*interpolate(r.Coverages, r.Above, coverage)
}

// Check returns an error unless the reach could have come from FitReach, on these features.
func (r Reach) Check(features []*encode.Feature) error {
	sound := isCurve(r.Coverages, r.Below) && isCurve(r.Coverages, r.Above)
	for _, f := range r.Factors {
		sound = sound && f.Feature >= ByPrediction && f.Feature < len(features) && isCurve(f.Knots, f.Scales) && f.Other >= 0 && f.Other <= math.MaxFloat64
		if sound && f.Categorical {
			sound = f.Feature != ByPrediction && f.Knots[0] >= 0 && f.Knots[len(f.Knots)-1] < float64(len(features[f.Feature].Categories))
		}
	}
	if !sound {
		return errors.New("a reach needs factors of its model's features, and finite, ascending knots and coverages, each with values that are not negative")
	}
	return nil
}

// Following returns the reach of errors that have grown or shrunk as those of a spread have.
func (r Reach) Following(before, after Spread) Reach {
	usual := func(s Spread) float64 {
		return stat.Mean(s.Scales, nil) * interpolate(s.Coverages, s.Multiples, scaleQuantile)
	}
	if usual(before) == 0 { // there is nothing to scale, so the spread itself serves
		return Reach{Coverages: []float64{0}, Below: []float64{0}, Above: []float64{0}}
	}
	r = r.Clone()
	floats.Scale(usual(after)/usual(before), r.Below)
	floats.Scale(usual(after)/usual(before), r.Above)
	return r
}

// Clone returns a deep copy.
func (r Reach) Clone() Reach {
	r = Reach{slices.Clone(r.Factors), slices.Clone(r.Coverages), slices.Clone(r.Below), slices.Clone(r.Above)}
	for k, f := range r.Factors {
		r.Factors[k].Knots, r.Factors[k].Scales = slices.Clone(f.Knots), slices.Clone(f.Scales)
	}
	return r
}

// LeastReachBytes is the size of the shortest reach in a file.
const LeastReachBytes = 4

// Layout visits the reach.
func (r *Reach) Layout(c *wire.Codec) {
	const leastFactorBytes = 12
	wire.List(c, &r.Factors, leastFactorBytes, func(f *Factor) {
		place := f.Feature - ByPrediction // a file has no negative integers
		c.Int(&place)
		if c.Reading() {
			f.Feature = place + ByPrediction
		}
		c.Bool(&f.Categorical)
		c.Floats(&f.Knots)
		c.Floats(&f.Scales)
		c.Float(&f.Other)
	})
	c.Floats(&r.Coverages)
	c.Floats(&r.Below)
	c.Floats(&r.Above)
}
