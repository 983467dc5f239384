package refine

import (
	"cmp"
	"math"
	"slices"

	"github.com/golearnelm/elm/internal/data/blur"
)

// chooseKnots returns the knots for some values in ascending order: about bins + 1
// quantiles, or every distinct value if there are not many more. None is a single row's value.
func chooseKnots(sorted []float64, bins int) []float64 {
	if len(sorted) == 0 {
		return []float64{0}
	}
	distinct := slices.CompactFunc(slices.Clone(sorted), indistinct)
	if len(distinct) <= 2*bins {
		return blur.Knots(distinct, sorted)
	}
	// Where ties merge some quantiles, those of the distinct values make up for them.
	knots := slices.CompactFunc(quantiles(sorted, bins), indistinct)
	knots = append(knots, quantiles(distinct, max(bins+2-len(knots), 1))...)
	slices.Sort(knots)
	return blur.Knots(slices.CompactFunc(knots, indistinct), sorted)
}

// indistinct reports whether two values differ by no more than rounding.
func indistinct(a, b float64) bool { return math.Abs(a-b) <= 0x1p-50*math.Abs(a) }

// quantiles returns the least and the greatest value, and bins − 1 between them.
func quantiles(sorted []float64, bins int) []float64 {
	values := make([]float64, bins+1)
	for i := range values {
		values[i] = sorted[(i*(len(sorted)-1)+bins/2)/bins]
	}
	return values
}

// knotShares returns the mean weight that some values, in ascending order, give to
// each of two knots or more.
func knotShares(sorted, knots []float64) []float64 {
	shares := make([]float64, len(knots))
	each, k := 1/float64(len(sorted)), 0
	for _, v := range sorted {
		for k+2 < len(knots) && knots[k+1] <= v {
			k++
		}
		along := min((v-knots[k])/(knots[k+1]-knots[k]), 1)
		shares[k] += each * (1 - along)
		shares[k+1] += each * along
	}
	return shares
}

// trend returns a rising curve at the knots, with a variance of 1: a softened
// distance from the median, plus a share of the rank.
func trend(sorted, knots, shares []float64, rankShare float64) []float64 {
	const normalRange = 2.56 // deviations from the lowest tenth to the highest
	n := len(sorted)
	median := sorted[n/2]
	spread := (sorted[n*9/10] - sorted[n/10]) / normalRange
	if spread == 0 {
		spread = typicalDistance(sorted, median)
	}
	distances, ranks := make([]float64, len(knots)), make([]float64, len(knots))
	var below float64
	for k, knot := range knots {
		distances[k] = math.Asinh(min(max((knot-median)/spread/2, -1e6), 1e6))
		ranks[k] = below + shares[k]/2
		below += shares[k]
	}
	standardise(distances, shares)
	standardise(ranks, shares)
	for k, rank := range ranks {
		distances[k] += rankShare * rank
	}
	standardise(distances, shares)
	return distances
}

// typicalDistance returns the median distance from a value of those that differ from it.
func typicalDistance(values []float64, from float64) float64 {
	var distances []float64
	for _, v := range values {
		if v != from {
			distances = append(distances, math.Abs(v-from))
		}
	}
	slices.Sort(distances)
	return distances[len(distances)/2]
}

// standardise gives a curve a mean of 0 and a variance of 1 under the shares.
func standardise(curve, shares []float64) {
	var mean, variance float64
	for k, v := range curve {
		mean += shares[k] * v
	}
	for k, v := range curve {
		variance += shares[k] * (v - mean) * (v - mean)
	}
	for k, v := range curve {
		curve[k] = (v - mean) / cmp.Or(math.Sqrt(variance), 1)
	}
}
