package refine

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/golearnelm/elm/internal/kernel/lookup"
)

// A member is a network of up to lookup.Width neurons.
//
// Its table has a row for each input of the layout, then one for each output, and
// then rows whose elements are the intercepts.
type member struct {
	width int
	// say is the member's weight in the mean of the scores.
	say float64
	// best is the table that stands for the member.
	best []lookup.Vector
	shape
}

// A shape locates the parts of a member's table.
type shape struct{ inputs, outputs int }

func (s shape) rows() int { return s.inputs + s.outputs + (s.outputs+lookup.Width-1)/lookup.Width }

func (s shape) outputRows(table []lookup.Vector) []lookup.Vector {
	return table[s.inputs : s.inputs+s.outputs]
}

func (s shape) intercept(table []lookup.Vector, k int) *float32 {
	return &table[s.inputs+s.outputs+k/lookup.Width][k%lookup.Width]
}

// A pass is the working memory for the scores of some rows.
type pass struct {
	batch              lookup.Batch
	hidden             []lookup.Vector
	scores, intercepts []float64
}

// passRows is the number of rows whose hidden outputs stay in the level 1 cache,
// beside the table rows that they need.
const passRows = 64

// score computes the scores of at most passRows listed rows.
func (p *pass) score(s shape, table []lookup.Vector, r *rows, list []int32) []float64 {
	if p.hidden == nil {
		p.hidden, p.scores = lookup.Aligned[lookup.Vector](passRows), make([]float64, passRows*s.outputs)
		p.intercepts = make([]float64, s.outputs)
	}
	hidden, scores := p.hidden[:len(list)], p.scores[:len(list)*s.outputs]
	p.batch.Pick(r.lookups, list)
	lookup.Forward(hidden, table[:s.inputs], &p.batch)
	lookup.Dots(scores, hidden, s.outputRows(table))
	for k := range p.intercepts {
		p.intercepts[k] = float64(*s.intercept(table, k))
	}
	for i, k := 0, 0; i < len(scores); i, k = i+1, next(k, s.outputs) {
		scores[i] += p.intercepts[k]
	}
	return scores
}

// next returns the output after k, which after the last is the first. One loop over all scores
// is quick for one output and for a thousand.
func next(k, outputs int) int {
	if k+1 == outputs {
		return 0
	}
	return k + 1
}

// A trainee is a member in training.
type trainee struct {
	*member
	recipe
	layout *layout
	loss   Loss
	// number tells the member's random numbers from the others'.
	number int
	// taken counts the steps so far.
	taken int

	inputs  []lookup.Input
	weights []lookup.Weights
	// table follows from the weights, dTable is its gradient, and mean its running mean.
	table, dTable, mean []lookup.Vector

	// Rows come from the deck, and from window too if that is not nil.
	deck, window *deck
	pass         pass
	hand         []int32
	targets      []float64
	dScores      []float32
}

// newTrainee returns a random layer of so many neurons, with no weight on the ramps or
// the outputs.
func (f *fit) newTrainee(number, width int, r recipe, list []int32) *trainee {
	s := shape{len(f.layout.inputs), len(f.targets.list)}
	t := &trainee{
		member: &member{width: width, say: 1, shape: s}, recipe: r, layout: f.layout, loss: f.targets.loss, number: number,
		weights: lookup.Aligned[lookup.Weights](s.rows()), table: lookup.Aligned[lookup.Vector](s.rows()),
		dTable: lookup.Aligned[lookup.Vector](s.rows()), mean: lookup.Aligned[lookup.Vector](s.rows()),
		deck:    newDeck(f.sample, list, f.random(forDecks, number)),
		targets: make([]float64, passRows*s.outputs), dScores: make([]float32, passRows*s.outputs),
	}
	if len(list) > 0 {
		t.hand = make([]int32, int(math.Ceil(float64(r.batch)*f.share)))
	}
	output := lookup.Input{Scale: t.loss.gain() * outputScale / float32(math.Sqrt(float64(width))), Gain: 1}
	t.inputs = slices.Concat(f.layout.inputs, slices.Repeat([]lookup.Input{output}, s.outputs))
	for len(t.inputs) < s.rows() {
		t.inputs = append(t.inputs, lookup.Input{Scale: 1, Gain: 1})
	}
	t.randomise(f.random(forWeights, number))
	for k, score := range t.loss.start(f.targets.means) {
		t.weights[s.inputs+s.outputs+k/lookup.Width].Value[k%lookup.Width] = float32(score)
	}
	t.update(steps{bias: still, ramp: still, trend: still, output: still})
	copy(t.mean, t.table)
	return t
}

// still is a step that changes no weight.
var still = lookup.Step{Keep: 1, GainKeep: 1}

func (t *trainee) randomise(random *rand.Rand) {
	draw := func(lo, hi int, deviation float64) {
		for i := lo; i < hi; i++ {
			for j := range t.width {
				t.weights[i].Value[j] = float32(deviation * random.NormFloat64())
			}
		}
	}
	draw(0, 1, firstSpread)
	for _, r := range t.layout.runs {
		if r.ramps {
			r.hi = r.lo + 1
		}
		draw(r.lo, r.hi, firstSpread/math.Sqrt(max(t.layout.variance, 0.1)))
	}
	// The lanes past the width hold neurons that never fire, and so never learn.
	for j := t.width; j < lookup.Width; j++ {
		t.weights[0].Value[j] = -1e6
	}
}

// gradient adds to dTable the gradient of the mean loss of the next batch, times share.
func (t *trainee) gradient(share float64) {
	d := t.deck
	if t.window != nil && t.taken%sampleEvery != 0 {
		d = t.window
	}
	d.deal(t.hand)
	scale := float32(share * d.scale / float64(len(t.hand)))
	for list := range slices.Chunk(t.hand, passRows) {
		t.addGradient(d.rows, list, scale)
	}
}

// addGradient adds to dTable the gradient of the loss of a few rows, times scale.
func (t *trainee) addGradient(r *rows, list []int32, scale float32) {
	targets := t.targets[:len(list)*t.outputs]
	for place, i := range list {
		if t.outputs == 1 { // for which a call to copy would cost more than it does
			targets[place] = r.targets[i]
		} else {
			copy(targets[place*t.outputs:], r.target(i))
		}
	}
	scores := t.pass.score(t.shape, t.table, r, list)
	dScores := t.dScores[:len(scores)]
	t.loss.derive(dScores, scores, targets)
	for i, k := 0, 0; i < len(dScores); i, k = i+1, next(k, t.outputs) {
		dScores[i] *= scale
		*t.intercept(t.dTable, k) += dScores[i]
	}
	lookup.Backward(t.dTable[:t.shape.inputs], t.outputRows(t.dTable), dScores, t.pass.hidden[:len(list)], t.outputRows(t.table), &t.pass.batch)
}

// step moves the weights against the gradient in dTable.
func (t *trainee) step() {
	const blendEvery = 4 // steps, as neighbouring tables hardly differ
	t.taken++
	t.update(t.at(t.taken))
	if t.taken%blendEvery == 0 {
		lookup.Blend(t.mean, t.table, float32(blendEvery/max(min(averaging*float64(t.steps), float64(t.taken)), blendEvery)))
	}
}

// update takes a step on each run of inputs, and writes its rows of the table while
// its weights are in the cache.
func (t *trainee) update(s steps) {
	var unused, zero lookup.Vector
	dBias := t.dTable[0]
	descend := func(lo, hi int, dTrend *lookup.Vector, step *lookup.Step) {
		lookup.Descend(t.inputs[lo:hi], t.weights[lo:hi], t.dTable[lo:hi], &dBias, dTrend, step)
	}
	tabulate := func(lo, hi int, trend *lookup.Vector) {
		lookup.Tabulate(t.table[lo:hi], &t.table[0], t.inputs[lo:hi], t.weights[lo:hi], trend)
	}

	descend(0, 1, &unused, &s.bias)
	t.table[0] = t.weights[0].Value
	for _, r := range t.layout.runs {
		if !r.ramps {
			descend(r.lo, r.hi, &unused, &s.ramp)
			tabulate(r.lo, r.hi, &zero)
			continue
		}
		descend(r.lo+1, r.hi, &t.dTable[r.lo], &s.ramp)
		descend(r.lo, r.lo+1, &unused, &s.trend)
		tabulate(r.lo, r.lo+1, &zero)
		tabulate(r.lo+1, r.hi, &t.table[r.lo])
	}
	intercepts := t.shape.inputs + t.outputs
	descend(t.shape.inputs, intercepts, &unused, &s.output)
	descend(intercepts, len(t.table), &unused, &s.bias)
	tabulate(t.shape.inputs, len(t.table), &zero)
}
