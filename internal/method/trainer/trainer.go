package trainer

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/golearnelm/elm/internal/kernel/lookup"
)

// A Trainer is a member in training by Adam.
type Trainer struct {
	// Mean is the running mean of the member's tables, which stands for it.
	Mean Member

	problem *Problem
	recipe  Recipe
	width   int
	// taken counts the steps so far.
	taken int

	inputs  []lookup.Input
	weights []lookup.Weights
	// directions is nil, or has one for each row of the weights.
	directions []Direction
	// current follows from the weights, and gradient has the derivatives by its table.
	current, gradient Member

	// Rows come from the sample, and from window too if that is not nil.
	sample, window *Sampler
	pass           pass
	batch          []int32
	targets        []float64
	dScores        []float32
	credit         float64 // towards the next row that thinning keeps
}

// New returns a random layer of so many neurons, with no weight on the ramps or the outputs, to
// train on the listed rows. Its number tells its random numbers from those of other members.
func (p *Problem) New(number, width int, r Recipe, list []int32) *Trainer {
	inputs, outputs := len(p.Layout.Inputs), len(p.Objective.Outputs)
	t := &Trainer{
		problem: p, recipe: r, width: width,
		Mean: newMember(inputs, outputs), current: newMember(inputs, outputs), gradient: newMember(inputs, outputs),
		sample:  NewSampler(p.Data, list, p.Random(forSamplers, number)),
		targets: make([]float64, passRows*outputs), dScores: make([]float32, passRows*outputs),
	}
	t.weights = lookup.Aligned[lookup.Weights](len(t.current.Table))
	if len(list) > 0 {
		t.batch = make([]int32, int(math.Ceil(float64(r.Batch)*p.Share)))
	}
	output := lookup.Input{Scale: p.Objective.ScoreSize * float32(p.Constants.OutputScale) / float32(math.Sqrt(float64(width))), Gain: 1}
	t.inputs = slices.Concat(p.Layout.Inputs, slices.Repeat([]lookup.Input{output}, outputs))
	for len(t.inputs) < len(t.weights) {
		t.inputs = append(t.inputs, lookup.Input{Scale: 1, Gain: 1})
	}
	t.randomise(p.Random(forWeights, number))
	t.constrain()
	for k := 0; k < outputs && p.Data.Offsets == nil; k++ { // offsets have the constants in them
		t.weights[inputs+outputs+k/lookup.Width].Value[k%lookup.Width] = float32(p.Objective.Outputs[k].Start)
	}
	t.update(steps{bias: still, ramp: still, trend: still, output: still})
	copy(t.Mean.Table, t.current.Table)
	return t
}

// still is a step that changes no weight.
var still = lookup.Step{Keep: 1, GainKeep: 1}

func (t *Trainer) randomise(random *rand.Rand) {
	draw := func(lo, hi int, deviation float64) {
		for i := lo; i < hi; i++ {
			for j := range t.width {
				t.weights[i].Value[j] = float32(deviation * random.NormFloat64())
			}
		}
	}
	layout, spread := t.problem.Layout, t.problem.Constants.FirstSpread
	draw(0, 1, spread)
	for _, r := range layout.Runs {
		if r.Ramps {
			r.Hi = r.Lo + 1
		}
		draw(r.Lo, r.Hi, spread/math.Sqrt(max(layout.Variance, 0.1)))
	}
	// The lanes past the width hold neurons that never fire, and so never learn.
	for j := t.width; j < lookup.Width; j++ {
		t.weights[0].Value[j] = -1e6
	}
}

// sampleEvery is how often a step takes rows of the sample while there is a window.
const sampleEvery = 8

// SetWindow has most steps take their rows from a window on a stream, with the gradients
// multiplied by scale. With nil rows, all steps take the sample again.
func (t *Trainer) SetWindow(rows *Rows, scale float64) {
	t.window = nil
	if rows != nil {
		t.window = NewSampler(rows, rows.Where(nil), t.sample.random)
		t.window.scale = scale
	}
}

// addBatch adds the gradient of the mean loss of the next batch, times share.
func (t *Trainer) addBatch(share float64) {
	s := t.sample
	if t.window != nil && t.taken%sampleEvery != 0 {
		s = t.window
	}
	s.Draw(t.batch)
	scale := share * s.scale / float64(len(t.batch))
	for list := range slices.Chunk(t.batch, passRows) {
		t.addRows(s.rows, list, scale)
	}
}

// addRows adds the gradient of the loss of a few rows, times scale.
func (t *Trainer) addRows(r *Rows, list []int32, scale float64) {
	outputs := t.current.outputs
	targets := t.targets[:len(list)*outputs]
	for place, i := range list {
		if outputs == 1 { // for which a call to copy would cost more than it does
			targets[place] = r.Targets[i]
		} else {
			copy(targets[place*outputs:], r.Targets[int(i)*outputs:][:outputs])
		}
	}
	slopes := t.pass.score(t.current, r, list)
	t.problem.Objective.Link(slopes)
	t.problem.Objective.Gradient(slopes, slopes, targets)
	dScores := t.thin(r, list, slopes, scale)
	for i, k := 0, 0; i < len(dScores); i, k = i+1, next(k, outputs) {
		*t.gradient.Intercept(k) += dScores[i]
	}
	lookup.Backward(t.gradient.Table[:t.gradient.inputs], t.gradient.Outputs(), dScores, t.pass.hidden[:len(dScores)/outputs], t.current.Outputs(), &t.pass.batch)
}

// blendEvery is the number of steps between the tables that join the mean, as neighbours hardly differ.
const blendEvery = 4

// step moves the weights against the gradient.
func (t *Trainer) step() {
	c := &t.problem.Constants
	t.taken++
	t.update(t.recipe.at(t.taken, c))
	if t.taken%blendEvery == 0 {
		averaged := min(c.Averaging*float64(t.recipe.Steps), float64(t.taken))
		lookup.Blend(t.Mean.Table, t.current.Table, float32(blendEvery/max(averaged, blendEvery)))
	}
}

// update takes a step on each run of inputs, and writes its rows of the table while
// its weights are in the cache.
func (t *Trainer) update(s steps) {
	var unused, zero lookup.Vector
	table, dTable := t.current.Table, t.gradient.Table
	dBias := dTable[0]
	descend := func(lo, hi int, dTrend *lookup.Vector, step *lookup.Step) {
		lookup.Descend(t.inputs[lo:hi], t.weights[lo:hi], dTable[lo:hi], &dBias, dTrend, step)
		t.project(lo, hi)
	}
	tabulate := func(lo, hi int, trend *lookup.Vector) {
		lookup.Tabulate(table[lo:hi], &table[0], t.inputs[lo:hi], t.weights[lo:hi], trend)
	}
	descend(0, 1, &unused, &s.bias)
	table[0] = t.weights[0].Value
	for _, r := range t.problem.Layout.Runs {
		if !r.Ramps {
			descend(r.Lo, r.Hi, &unused, &s.ramp)
			tabulate(r.Lo, r.Hi, &zero)
			continue
		}
		descend(r.Lo+1, r.Hi, &dTable[r.Lo], &s.ramp)
		descend(r.Lo, r.Lo+1, &unused, &s.trend)
		tabulate(r.Lo, r.Lo+1, &zero)
		tabulate(r.Lo+1, r.Hi, &table[r.Lo])
	}
	outputs, intercepts := t.current.inputs, t.current.inputs+t.current.outputs
	descend(outputs, intercepts, &unused, &s.output)
	descend(intercepts, len(table), &unused, &s.bias)
	tabulate(outputs, len(table), &zero)
}
