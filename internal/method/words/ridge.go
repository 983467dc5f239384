package words

import (
	"math"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/survey"
)

// Folds is the number of parts of the rows, each of which is scored by a fit to the others.
const Folds = 7

// lanes has a number for the fit that leaves out each fold, and then for the fit to all rows.
// They are solved side by side, so a token's weights are fetched once for all.
type lanes [Folds + 1]float32

const allRows = Folds

// An entry is one input of a row.
type entry struct {
	slot  uint32
	value float32
}

// A design is the sample's rows as inputs of some terms. A token that came in one row has no
// slot: it only adds to the length of that row, and its weight follows from the row's dual.
type design struct {
	*fit
	terms []*term
	slots [][]int32 // of each term's inputs, or −1
	size  int       // the number of slots

	// The rows are in a random order, in which the passes take them.
	rows []row
}

// A row has all that a pass reads of one, side by side.
type row struct {
	entries      []entry
	shared, lone float32 // its squared length in the slots, and outside
	share        float32
	fold         int32
}

func (f *fit) newDesign(terms []*term) *design {
	d := &design{fit: f, terms: terms, rows: make([]row, len(f.order))}
	counts, all := make([]int, len(f.order)), 0
	for _, t := range terms {
		slots := make([]int32, len(t.Keys))
		for k, rows := range t.Rows {
			slots[k] = -1
			if rows > 1 {
				slots[k] = int32(d.size)
				d.size++
			}
		}
		for i := range counts {
			lo, hi := t.span(i)
			counts[i] += hi - lo
		}
		d.slots, all = append(d.slots, slots), all+len(t.inputs)
	}
	room := make([]entry, all)
	for place, i := range f.order {
		d.rows[place] = row{entries: room[:0:counts[i]], share: f.shares[i], fold: int32(f.Folds[i])}
		room = room[counts[i]:]
	}
	for n := range terms { // one at a time, so that its tables stay in the cache
		d.addEntries(n)
	}
	for place := range d.rows {
		r := &d.rows[place]
		for _, e := range r.entries {
			r.shared += e.value * e.value
		}
	}
	return d
}

// addEntries appends the inputs of term n to each row.
func (d *design) addEntries(n int) {
	t, slots := d.terms[n], d.slots[n]
	latest := make([]int32, len(slots)) // the place of each input among the entries of the last row that had it
	for place, i := range d.order {
		r := &d.rows[place]
		inputs, factor := t.row(i)
		first := int32(len(r.entries))
		for _, k := range inputs {
			if k < 0 {
				continue
			}
			switch slot, value, at := slots[k], factor*t.sizes[k], latest[k]; {
			case slot < 0:
				r.lone += value * value
			case first <= at && int(at) < len(r.entries) && r.entries[at].slot == uint32(slot): // the row has the word again
				r.entries[at].value += value
			default:
				latest[k] = int32(len(r.entries))
				r.entries = append(r.entries, entry{uint32(slot), value})
			}
		}
	}
}

// A ridge is the regression of one output on a design, for all lanes. It is solved by the dual
// coordinate ascent of Shalev-Shwartz and Zhang, "Stochastic dual coordinate ascent methods for
// regularized loss minimization". Ranks add up their steps after each pass, as in Ma et al.,
// "Adding vs. averaging in distributed primal-dual optimization".
type ridge struct {
	*design
	targets []float32 // of each of the design's rows
	penalty float32
	weights []lanes // of each slot
	duals   []lanes // of each of its rows
	passes  uint64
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
	r := &ridge{design: d, targets: dense.Pick(targets, d.order), penalty: firstPenalty, weights: make([]lanes, d.size), duals: make([]lanes, len(targets))}
	least := math.Inf(1)
	var weights, duals []lanes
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
	var before []lanes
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
func (r *ridge) addSteps(before []lanes) error {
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
func sumLanes(pool *survey.Pool, list []lanes) error {
	if pool.Group.Size() == 1 {
		return nil
	}
	flat := make([]float64, 0, len(list)*len(lanes{}))
	for _, l := range list {
		for _, v := range l {
			flat = append(flat, float64(v))
		}
	}
	err := pool.Sum(flat)
	for n, v := range flat {
		list[n/len(lanes{})][n%len(lanes{})] = float32(v)
	}
	return err
}

// pass sets each row's dual in turn to its best value. It takes the rows in short runs, whose
// order changes from pass to pass.
func (r *ridge) pass(ranks float32) (loss float64) {
	const run = 16
	r.passes++
	for _, n := range survey.Random(r.Seed+int64(r.passes), survey.ForFolds).Perm((len(r.order) + run - 1) / run) {
		for place := n * run; place < min((n+1)*run, len(r.order)); place++ {
			row := &r.rows[place]
			steps, dual, y := gather(r.weights, row.entries), &r.duals[place], r.targets[place]
			miss := y - steps[row.fold]
			loss += float64(row.share * miss * miss)
			diagonal := row.lone + r.penalty/row.share
			rate := 1 / (ranks*row.shared + diagonal)
			for k, trains := range &r.trains[row.fold] {
				step := trains * rate * (y - steps[k] - diagonal*dual[k])
				dual[k], steps[k] = dual[k]+step, ranks*step
			}
			scatter(r.weights, row.entries, &steps)
		}
	}
	return loss
}

// gather returns a row's scores. Its sums are written out so that they stay in registers.
func gather(weights []lanes, row []entry) lanes {
	var a, b, c, d, e, f, g, h float32
	for _, x := range row {
		w, v := &weights[x.slot], x.value
		a, b, c, d = a+v*w[0], b+v*w[1], c+v*w[2], d+v*w[3]
		e, f, g, h = e+v*w[4], f+v*w[5], g+v*w[6], h+v*w[7]
	}
	return lanes{a, b, c, d, e, f, g, h}
}

// scatter adds a multiple of a row to each lane of the weights.
func scatter(weights []lanes, row []entry, steps *lanes) {
	a, b, c, d, e, f, g, h := steps[0], steps[1], steps[2], steps[3], steps[4], steps[5], steps[6], steps[7]
	for _, x := range row {
		w, v := &weights[x.slot], x.value
		w[0], w[1], w[2], w[3] = w[0]+v*a, w[1]+v*b, w[2]+v*c, w[3]+v*d
		w[4], w[5], w[6], w[7] = w[4]+v*e, w[5]+v*f, w[6]+v*g, w[7]+v*h
	}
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
				lone[k] = float64(r.duals[place][allRows] * factor * t.sizes[k])
			default:
				s.held[i] += factor * t.sizes[k] * r.weights[slots[k]][r.rows[place].fold]
			}
		}
	}
	err := r.Sum(lone)
	for k, slot := range slots {
		s.weights[k] = float32(lone[k])
		if slot >= 0 {
			s.weights[k] = r.weights[slot][allRows]
		}
		s.weights[k] *= t.sizes[k]
	}
	return s, err
}
