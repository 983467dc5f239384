package trainer

import (
	"cmp"
	"math"
)

// A trainingPass keeps what the backward pass needs of its rows.
type trainingPass struct {
	pass
	targets []float64
	// kept lists the rows that thinning left, whose hidden outputs are the pass's first. dScores has
	// the derivatives by their scores.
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
func (p *trainingPass) thin(list []int32, slopes []float64, scale, multiple float64) {
	outputs := len(slopes) / len(list)
	var sizes [passRows]float64
	var total float64
	for place := range list {
		for _, slope := range slopes[place*outputs:][:outputs] {
			sizes[place] += math.Abs(slope)
		}
		total += sizes[place]
	}
	perSize := certain * float64(len(list)) / cmp.Or(total, 1) / multiple

	// This is systematic sampling, written without a branch that would be mispredicted.
	var places [passRows]int
	var chances [passRows]uint32
	for place := range list {
		chances[place] = 1 + uint32(min(sizes[place]*perSize, certain-1))%certain
		places[p.credit/certain] = place
		p.credit += chances[place]
	}
	n := p.credit / certain
	p.credit, p.kept, p.dScores = p.credit%certain, p.kept[:0], p.dScores[:0]
	for k, place := range places[:n] {
		factor := scale * certain / float64(chances[place])
		for _, slope := range slopes[place*outputs:][:outputs] {
			p.dScores = append(p.dScores, float32(factor*slope))
		}
		p.kept, p.hidden[k] = append(p.kept, list[place]), p.hidden[place]
	}
}
