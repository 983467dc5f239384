package trainer

import (
	"cmp"
	"math"
	"slices"
)

// A trainingPass keeps what the backward pass needs of its rows.
type trainingPass struct {
	pass
	targets []float64
	// kept lists the places of the rows that thinning left, and dScores has the derivatives by their scores.
	kept    []int32
	dScores []float32
	credit  uint32 // the chance so far towards the next row to keep
}

// certain is a chance of 1. Whole numbers add up exactly, so no row can be kept twice.
const certain = 1 << 16

// thin drops, at random, rows whose derivatives are under a multiple of the mean, and scales up those of
// them that stay. So the gradient keeps its expectation and nearly its variance, and most
// rows of a class that is plain to see need no backward pass. It is the minimal variance sampling
// of Ibragimov and Gusev, "Minimal variance sampling in stochastic gradient boosting".
func (p *trainingPass) thin(slopes []float64, outputs int, scale, multiple float64) {
	rows := len(slopes) / outputs
	var sizes [passRows]float64
	var total float64
	for k := range outputs {
		for place := range sizes[:rows] {
			size := math.Abs(slopes[place*outputs+k])
			sizes[place], total = sizes[place]+size, total+size
		}
	}
	perSize := certain * float64(rows) / cmp.Or(total, 1) / multiple

	// This is systematic sampling, written without a branch that would be mispredicted.
	var chances [passRows]uint32
	kept, credit := slices.Grow(p.kept[:0], rows)[:rows], p.credit
	for place, size := range sizes[:rows] {
		chances[place] = 1 + uint32(min(uint64(int64(size*perSize)), certain-1))
		kept[credit/certain] = int32(place)
		credit += chances[place]
	}
	p.kept, p.credit = kept[:credit/certain], credit%certain

	dScores := slices.Grow(p.dScores[:0], len(slopes))[:len(p.kept)*outputs]
	for n, place := range p.kept {
		factor := scale * certain / float64(chances[place])
		for k := range outputs {
			dScores[n*outputs+k] = float32(factor * slopes[int(place)*outputs+k])
		}
	}
	p.dScores = dScores
}
