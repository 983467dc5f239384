package interval

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/golearnelm/elm/internal/data/dense"
)

// quantiles are those of some weighted values.
type quantiles struct {
	// values ascend, and upTo has the weight of each with all before it.
	values, upTo []float64
}

func newQuantiles(rows []Row, value func(Row) float64) quantiles {
	q := quantiles{make([]float64, len(rows)), make([]float64, len(rows))}
	for i, r := range rows {
		q.values[i], q.upTo[i] = value(r), r.Weight
	}
	if slices.Min(q.upTo) == slices.Max(q.upTo) { // as they mostly are, and then this is far quicker
		dense.Sort(q.values)
	} else {
		stat.SortWeighted(q.values, q.upTo)
	}
	floats.CumSum(q.upTo, q.upTo)
	return q
}

// at returns the least value that has a share of the weight at or below it, and whether there is one.
func (q quantiles) at(share float64) (float64, bool) {
	k, _ := slices.BinarySearch(q.upTo, (share-1e-11)*q.upTo[len(q.upTo)-1])
	return q.values[min(k, len(q.values)-1)], k < len(q.values)
}

// conformal returns the value that a new row is at or below with the given chance: it is as
// likely to rank at any of n + 1 places among the n held out.
func (q quantiles) conformal(chance float64) (float64, bool) {
	n := float64(len(q.values))
	return q.at(chance * (n + 1) / n)
}

// roundUp raises a quantile of the errors by under 1%, and to at least 0. As it was, it would give
// away one row's error, and with that its target.
func roundUp(quantile float64) float64 {
	const stepsPerOctave = 128
	return math.Exp2((math.Ceil(stepsPerOctave*math.Log2(max(quantile, 0))-0.5) + 0.5) / stepsPerOctave)
}
