package trainer

import (
	"cmp"
	"math"
)

// thin drops, at random, rows of a pass whose derivatives are small, and scales up those of the
// small ones that stay. So the gradient keeps its expectation and nearly its variance, and most
// rows of a class that is plain to see need no backward pass. It is the minimal variance sampling
// of Ibragimov and Gusev, "Minimal variance sampling in stochastic gradient boosting".
//
// It stores the scaled derivatives of the rows that stay, and leaves only those rows in the pass.
func (t *Trainer) thin(r *Rows, list []int32, slopes []float64, scale float64) (dScores []float32) {
	outputs := t.current.outputs
	var sizes [passRows]float64
	var total float64
	for place := range list {
		for _, slope := range slopes[place*outputs:][:outputs] {
			sizes[place] += math.Abs(slope)
		}
		total += sizes[place]
	}
	perSize := float64(len(list)) / cmp.Or(total, 1) / t.problem.Constants.Thinning

	// This is systematic sampling, written without a branch that would be mispredicted.
	var places, kept [passRows]int32
	n := 0
	for place := range list {
		t.credit += min(sizes[place]*perSize, 1)
		stays := int(t.credit)
		places[n] = int32(place)
		n, t.credit = n+stays, t.credit-float64(stays)
	}
	dScores = t.dScores[:n*outputs]
	for k, place := range places[:n] {
		factor := scale / min(sizes[place]*perSize, 1)
		for output, slope := range slopes[int(place)*outputs:][:outputs] {
			dScores[k*outputs+output] = float32(factor * slope)
		}
		kept[k], t.pass.hidden[k] = list[place], t.pass.hidden[place]
	}
	t.pass.batch.Pick(r.Lookups, kept[:n])
	return dScores
}
