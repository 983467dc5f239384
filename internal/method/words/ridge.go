package words

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/survey"
	"github.com/golearnelm/elm/parallel"
)

// Folds is the number of parts of the rows, each of which is scored by a fit to the others.
const Folds = 7

// lanes has a number for the fit that leaves out each fold, and then for the fit to all rows.
type lanes [Folds + 1]float32

// A quad is four of the lanes. They are solved side by side, so a token's weights are fetched once
// for all four. The quads do not depend on each other, and each has a core.
type quad [4]float32

const quads = len(lanes{}) / len(quad{})

const allRows = Folds

// A ridge is the regression of one output on a design, for all lanes. It is solved by the dual
// coordinate ascent of Shalev-Shwartz and Zhang, "Stochastic dual coordinate ascent methods for
// regularized loss minimization". Ranks add up their steps after each pass, as in Ma et al.,
// "Adding vs. averaging in distributed primal-dual optimization".
type ridge struct {
	*design
	targets []float32 // of each of the design's rows
	penalty float32
	// For each quad in turn, weights has those of each slot, and duals those of each row.
	weights, duals []quad
	passes         uint64
}

const (
	// The penalties that are tried run from one that suits codes of pure noise to one that suits
	// texts which settle the target.
	firstPenalty, penaltyStep, leastPenalty = 30, 3, 0.05
	// The passes at each penalty, and then at the best. Twice as many lower the error of a
	// network on the scores by less than its noise.
	trialPasses, lastPasses = 2, 3
)

// solve returns the regression of some targets, at the penalty that suits the held-out rows.
// It lowers the penalty for as long as they gain, each time from the last solution.
func (d *design) solve(targets []float32) (*ridge, error) {
	r := &ridge{design: d, targets: dense.Pick(targets, d.order), penalty: firstPenalty, weights: make([]quad, quads*d.size), duals: make([]quad, quads*len(targets))}
	least := math.Inf(1)
	var weights, duals []quad
	for {
		loss, err := r.iterate(trialPasses)
		if err != nil {
			return nil, err
		}
		if !(loss < least) {
			if weights != nil {
				r.weights, r.duals, r.penalty = weights, duals, r.penalty*penaltyStep
			}
			break
		}
		if r.penalty < leastPenalty {
			break
		}
		least, weights, duals = loss, append(weights[:0], r.weights...), append(duals[:0], r.duals...)
		r.penalty /= penaltyStep
	}
	_, err := r.iterate(lastPasses)
	return r, err
}

// iterate makes so many passes, and returns the squared error of the held-out rows in the last.
// Ranks take shorter steps, and so make more passes over their fewer rows.
func (r *ridge) iterate(passes int) (loss float64, err error) {
	const mostFactor = 8
	ranks := r.Group.Size()
	var before []quad
	for range passes * min(ranks, mostFactor) {
		if ranks > 1 {
			before = append(before[:0], r.weights...)
		}
		loss = r.pass(float32(ranks))
		if err := r.addSteps(before); err != nil {
			return 0, err
		}
	}
	sum := []float64{loss}
	err = r.Sum(sum)
	return sum[0], err
}

// addSteps replaces this rank's change of the weights, which it took once for every rank, by
// the changes of all.
func (r *ridge) addSteps(before []quad) error {
	ranks := float32(r.Group.Size())
	if ranks == 1 {
		return r.Context().Err()
	}
	for slot := range r.weights {
		for k, w := range before[slot] {
			r.weights[slot][k] = (r.weights[slot][k] - w) / ranks
		}
	}
	err := sumLanes(r.Pool, r.weights)
	for slot := range r.weights {
		for k, w := range before[slot] {
			r.weights[slot][k] += w
		}
	}
	return err
}

// sumLanes adds up some lanes over the ranks.
func sumLanes[L lanes | quad](pool *survey.Pool, list []L) error {
	if pool.Group.Size() == 1 {
		return nil
	}
	width := len(*new(L))
	flat := make([]float64, len(list)*width)
	for n := range flat {
		flat[n] = float64(list[n/width][n%width])
	}
	err := pool.Sum(flat)
	for n, v := range flat {
		list[n/width][n%width] = float32(v)
	}
	return err
}

// runRows is the length of the runs in which a pass takes the rows.
const runRows = 16

// pass sets each row's dual in turn to its best value. The order of its runs changes from pass to pass.
func (r *ridge) pass(ranks float32) float64 {
	r.passes++
	runs := survey.Random(r.Seed+int64(r.passes), survey.ForFolds).Perm((len(r.rows) + runRows - 1) / runRows)
	var losses [quads]float64
	parallel.For(quads, func(q int) { losses[q] = r.passOf(q, runs, ranks) })
	return floats.Sum(losses[:])
}

// passOf is pass for one quad. It returns the squared error of the rows that its lanes hold out.
func (r *ridge) passOf(q int, runs []int, ranks float32) (loss float64) {
	weights, duals, first := r.weights[q*r.size:][:r.size], r.duals[q*len(r.rows):][:len(r.rows)], q*len(quad{})
	for _, n := range runs {
		for place := n * runRows; place < min((n+1)*runRows, len(r.rows)); place++ {
			row := &r.rows[place]
			steps, dual, y := gather(weights, row.entries), &duals[place], r.targets[place]
			if fold := uint(row.fold); fold/4 == uint(q) {
				miss := y - steps[fold%4]
				loss += float64(row.share * miss * miss)
			}
			diagonal := row.lone + r.penalty/row.share
			rate := 1 / (ranks*row.shared + diagonal)
			for k, trains := range (*quad)(r.trains[row.fold][first:]) {
				step := trains * rate * (y - steps[k] - diagonal*dual[k])
				dual[k], steps[k] = dual[k]+step, ranks*step
			}
			scatter(weights, row.entries, &steps)
		}
	}
	return loss
}

// gather returns a row's scores. Its sums are written out so that they stay in registers.
func gather(weights []quad, row []entry) quad {
	var a, b, c, d float32
	for _, x := range row {
		w, v := &weights[x.slot], x.value
		a, b, c, d = a+v*w[0], b+v*w[1], c+v*w[2], d+v*w[3]
	}
	return quad{a, b, c, d}
}

// scatter adds a multiple of a row to each lane of the weights.
func scatter(weights []quad, row []entry, steps *quad) {
	a, b, c, d := steps[0], steps[1], steps[2], steps[3]
	for _, x := range row {
		w, v := &weights[x.slot], x.value
		w[0], w[1], w[2], w[3] = w[0]+v*a, w[1]+v*b, w[2]+v*c, w[3]+v*d
	}
}

func (r *ridge) weight(slot int32, lane int) float32 {
	return r.weights[lane/len(quad{})*r.size+int(slot)][lane%len(quad{})]
}

func (r *ridge) dual(place, lane int) float32 {
	return r.duals[lane/len(quad{})*len(r.rows)+place][lane%len(quad{})]
}

// sumOf returns the part of the regression that is term n's.
func (r *ridge) sumOf(n int) (*sum, error) {
	t, slots := r.terms[n], r.slots[n]
	s, lone := &sum{make([]float32, len(r.targets)), make([]float32, len(t.Keys))}, make([]float64, len(t.Keys))
	for place, i := range r.order {
		inputs, factor := t.row(i)
		for _, k := range inputs {
			switch {
			case k < 0:
			case slots[k] < 0:
				lone[k] = float64(r.dual(place, allRows) * factor * t.sizes[k])
			default:
				s.held[i] += factor * t.sizes[k] * r.weight(slots[k], int(r.rows[place].fold))
			}
		}
	}
	err := r.Sum(lone)
	for k, slot := range slots {
		s.weights[k] = float32(lone[k])
		if slot >= 0 {
			s.weights[k] = r.weight(slot, allRows)
		}
		s.weights[k] *= t.sizes[k]
	}
	return s, err
}
