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
	// current follows from the weights.
	current  Member
	sections []section
	parts    []part

	// Rows come from the sample, and from window too if that is not nil.
	sample, window *Sampler
	batch          []int32
	passes         []trainingPass
}

// New returns a random layer of so many neurons, with no weight on the ramps or the outputs, to
// train on the listed rows. Its number tells its random numbers from those of other members.
func (p *Problem) New(number, width int, r Recipe, list []int32) *Trainer {
	inputs, outputs := len(p.Layout.Inputs), len(p.Objective.Outputs)
	t := &Trainer{
		problem: p, recipe: r, width: width,
		Mean: newMember(inputs, outputs), current: newMember(inputs, outputs), sections: p.Layout.sections(r.Batch),
		sample: NewSampler(p.Data, list, p.Random(forSamplers, number)),
	}
	t.weights = lookup.Aligned[lookup.Weights](len(t.current.Table))
	if len(list) > 0 {
		t.batch = make([]int32, int(math.Ceil(float64(r.Batch)*p.Share)))
	}
	for range slices.Chunk(t.batch, passRows) {
		t.passes = append(t.passes, trainingPass{targets: make([]float64, passRows*outputs)})
	}
	t.divide(1)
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
	t.move(steps{bias: still, ramp: still, trend: still, output: still})
	return t
}

// move takes a step against the gradient of a trainer that is in one part.
func (t *Trainer) move(s steps) {
	t.moveInputs(&t.parts[0], &s)
	t.moveShared(&s)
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

// SetWindow has most steps take their rows from a window on a stream, with the gradients
// multiplied by scale. With nil rows, all steps take the sample again.
func (t *Trainer) SetWindow(rows *Rows, scale float64) {
	t.window = nil
	if rows != nil {
		t.window = NewSampler(rows, rows.Where(nil), t.sample.random)
		t.window.scale = scale
	}
}
