package interval

import (
	"context"
	"math"

	"github.com/golearnelm/elm/parallel"
)

// Widening returns the factor start + growth·distance by which the spread's intervals must widen, to
// cover rows that came later than all of its own. Their distances are from 0 to 1. The result is the
// same on every rank.
//
// The later rows share one period's luck. So the factor is never under 1, and for a model that
// continues a trend it always grows. For another it stays 1 if they were predicted as well as any.
func (s Spread) Widening(ctx context.Context, group parallel.Reducer, later []Row, distances []float64, trend bool) (start, growth float64, err error) {
	const (
		usualCoverage = 0.9
		// The bounds of growth over start. The error of a random walk grows by less than the
		// most, from the first half of a period to the second.
		leastGrowth, mostGrowth = 0.5, 3.0
	)
	coverage := min(usualCoverage, s.Widest())
	ratios := make([]Row, len(later)) // each predicts its distance, and misses by its error over its interval's reach
	for i, r := range later {
		_, upper := s.Around(r.Predicted, coverage)
		ratios[i] = Row{distances[i], distances[i], r.Weight}
		if upper > r.Predicted {
			ratios[i].Actual += math.Abs(r.miss()) / (upper - r.Predicted)
		}
	}
	ratios, err = pool(ctx, group, ratios)
	switch {
	case err != nil || len(ratios) == 0 && !trend:
		return 1, 0, err
	case len(ratios) == 0:
		return 1, leastGrowth, nil
	}
	var sizes, weights [2]float64
	for _, r := range ratios {
		half := nearest(r.Predicted, 2)
		sizes[half], weights[half] = sizes[half]+r.Weight*math.Abs(r.miss()), weights[half]+r.Weight
	}
	relative := leastGrowth
	if rise := sizes[1] / weights[1] / (sizes[0] / weights[0]); rise > 1 { // which is (1 + ¾·relative) / (1 + ¼·relative)
		relative = min(max(4*(rise-1)/max(3-rise, 0), leastGrowth), mostGrowth)
	}
	start, _ = newQuantiles(ratios, func(r Row) float64 { return math.Abs(r.miss()) / (1 + relative*max(r.Predicted, 0)) }).conformal(coverage)
	if start < 1 && !trend { // keep the factor at the middle distance
		return 1, max(start*(2+relative)-2, 0), nil
	}
	start = max(start, 1)
	return start, start * relative, nil
}
