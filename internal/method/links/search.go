package links

import (
	"math"
	"slices"

	"github.com/golearnelm/elm/internal/data/dense"
)

// linear is the trained links.
type linear struct {
	weights dense.Matrix // outputs × inputs
	// scores has each row's scores from a fit without its fold, for the first so many
	// folds. Other rows have those of the fit without fold 0.
	scores dense.Matrix
	folds  int
}

// A schedule has the C of each round of a fit. The first round is a ridge fit. Each
// later one eases the penalty of the links that the last found large, and so moves
// towards the lasso (Grandvalet, "Least absolute shrinkage is equivalent to quadratic
// penalization"), which does far better where few of the inputs matter.
type schedule []float64

const (
	mostRounds = 4
	// leastGain is the share of the held-out loss for which a search goes on.
	leastGain = 0.01
	// mostProbes is the most outputs on which the schedule is chosen.
	mostProbes = 4

	// Folds are fitted until their number, times the fits on each and the filled cells, reaches
	// a budget of a few seconds' work. In the search each is fitted at many values of C.
	tuningBudget, finalBudget = 2e6, 1e7

	// The tolerances of a fit that is only compared, and of the model's.
	rough, fine = 1e-3, 1e-4
)

// A chain is the links of one output without one fold, through the rounds.
type chain struct {
	ridge
	output int
	held   []int
	beta   []float64
	// freedom is the inverse of each link's penalty at C = 1.
	freedom []float64
}

func (f *fit) newChain(output, fold int) *chain {
	n := f.x.Cols
	return &chain{
		ridge: f.newRidge(f.Plan.Kept(fold), output), output: output, held: f.Plan.Held(fold),
		beta: make([]float64, n), freedom: slices.Repeat([]float64{1}, n-1),
	}
}

func (c *chain) solveAt(strength, tolerance float64) error {
	for j, freedom := range c.freedom {
		c.penalty[j] = 1 / (strength * freedom)
	}
	c.penalty[len(c.freedom)] = 1e-6 // the intercept is free, but keeps the Hessian definite
	return c.solve(c.beta, tolerance)
}

// reweigh makes each link's freedom its size, relative to the mean size over the cells.
// So the rows keep about their norm, and C its meaning.
func (c *chain) reweigh() {
	const least = 1e-4 // so that no link is shut for good
	var sizes, cells float64
	for j, x := range c.inputs.list {
		sizes, cells = sizes+x.filled*math.Abs(c.beta[j]), cells+x.filled
	}
	for j := 0; j < len(c.freedom) && sizes > 0; j++ {
		c.freedom[j] = max(math.Abs(c.beta[j])*cells/sizes, least)
	}
}

// follow goes through a schedule. It climbs to each large C, since from afar Newton's method
// finds the rows within the margin only a few at a time.
func (c *chain) follow(s schedule, tolerance float64) error {
	for round, last := range s {
		first := min(last, 1)
		if round > 0 { // the links are near already
			first = max(first, last/4)
			c.reweigh()
		}
		for strength := first; strength <= last; strength *= 4 {
			if err := c.solveAt(strength, rough); err != nil {
				return err
			}
		}
	}
	if tolerance == rough {
		return nil
	}
	return c.solveAt(s[len(s)-1], tolerance)
}

// affordable returns how many of the folds to make so many fits on. A large problem
// has enough held-out rows in few.
func (f *fit) affordable(fits int, budget float64) (int, error) {
	cells := []float64{float64(f.x.Filled())}
	err := f.Sum(cells)
	folds := budget / (float64(fits) * (cells[0] + float64(f.x.Cols)))
	return min(max(int(folds), 1), f.Plan.Count), err
}

// fitLinks chooses a schedule, and follows it on all rows and without each fold.
func (f *fit) fitLinks() (*linear, error) {
	s, err := f.chooseSchedule()
	if err != nil {
		return nil, err
	}
	outputs := f.t.Cols
	l := &linear{weights: dense.New(outputs, f.x.Cols), scores: dense.New(f.t.Rows, outputs)}
	if l.folds, err = f.affordable(outputs*len(s), finalBudget); err != nil {
		return nil, err
	}
	return l, f.each(outputs*(1+l.folds), func(task int) error {
		output, fold := task%outputs, task/outputs-1
		f.Progress("solving", 0, 0)
		if fold < 0 {
			c := f.newChain(output, f.Plan.Count)
			err := c.follow(s, fine)
			copy(dense.Row(l.weights, output), c.beta)
			return err
		}
		c := f.newChain(output, fold)
		err := c.follow(s, rough)
		for i, k := range f.Plan.Folds {
			if k == fold || fold == 0 && (k < 0 || k >= l.folds) {
				dense.Row(l.scores, i)[output] = f.x.Row(i).Dot(c.beta)
			}
		}
		return err
	})
}

// chooseSchedule adds rounds while they lower the held-out loss.
func (f *fit) chooseSchedule() (schedule, error) {
	probes := min(f.t.Cols, mostProbes)
	folds, err := f.affordable(probes, tuningBudget)
	if err != nil || folds == 0 {
		return schedule{1}, err
	}
	var chains []*chain
	for task := range probes * folds {
		chains = append(chains, f.newChain(task%probes*f.t.Cols/probes, task/probes))
	}
	var s schedule
	least, from := math.Inf(1), 1.0/256
	for range mostRounds {
		strength, loss, err := f.chooseC(chains, from)
		if err != nil {
			return nil, err
		}
		if len(s) > 0 && loss >= (1-leastGain)*least {
			break
		}
		s, least, from = append(s, strength), loss, min(strength/16, 1)
		for _, c := range chains {
			c.reweigh()
		}
	}
	return s, nil
}

// chooseC raises C fourfold until the held-out loss stops falling, and leaves the chains
// at the best.
func (f *fit) chooseC(chains []*chain, from float64) (best, least float64, err error) {
	const (
		mostC = 1e6
		// Below this C the links are so small that a loss which hardly falls may yet.
		fullC = 4
	)
	kept := make([][]float64, len(chains))
	least = math.Inf(1)
	for strength := from; strength <= mostC; strength *= 4 {
		f.Progress("tuning", 0, 0)
		loss, err := f.heldOutLoss(chains, strength)
		if err != nil {
			return 0, 0, err
		}
		worse, level := loss > (1+leastGain)*least, loss >= (1-leastGain)*least
		if loss < least && (!level || strength < fullC) || strength == from {
			best, least = strength, loss
			for k, c := range chains {
				kept[k] = append(kept[k][:0], c.beta...)
			}
		}
		if worse || level && strength >= fullC {
			break
		}
	}
	for k, c := range chains {
		c.beta = kept[k]
	}
	return best, least, nil
}

func (f *fit) heldOutLoss(chains []*chain, strength float64) (float64, error) {
	if err := f.each(len(chains), func(k int) error { return chains[k].solveAt(strength, rough) }); err != nil {
		return 0, err
	}
	loss := []float64{0}
	for _, c := range chains {
		prediction := make([]float64, 1)
		for _, i := range c.held {
			prediction[0] = f.x.Row(i).Dot(c.beta)
			f.objective.Link(prediction)
			loss[0] += f.weights[i] * (f.objective.Value(prediction, dense.Row(f.t, i)[c.output:][:1]) + f.margin)
		}
	}
	err := f.Sum(loss)
	return loss[0], err
}
