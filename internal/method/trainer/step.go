package trainer

import (
	"math"

	"github.com/golearnelm/elm/internal/kernel/lookup"
	"github.com/golearnelm/elm/parallel"
)

// A step first takes the batch forward, in passes of a few rows. It then takes it backward and moves
// the weights, in parts that each have some of the inputs. Passes, and then parts, may run on cores of
// their own. A weight's gradient is summed in the order of the rows whichever part has it, so their
// number changes no bit.

// A section is some runs of inputs. shift is what they add to the bias.
type section struct {
	runs  []Run
	shift lookup.Vector
}

// sections cuts the runs into sections of about equal work for a batch of so many rows.
func (l *Layout) sections(batch int) []section {
	const (
		leastLookUps = 4096 // of a section; fewer take less time than another core does to join in
		mostSections = 8    // each part reads all of the batch, so more gain little
	)
	lookUps, total := make([]float64, len(l.Runs)), 0.0
	for k, r := range l.Runs {
		lookUps[k] = 2 // the knots on each side of a number
		if !r.Ramps {
			lookUps[k] = 0
			for _, flag := range l.Inputs[r.Lo:r.Hi] {
				lookUps[k] += float64(flag.Mean)
			}
		}
		total += lookUps[k]
	}
	count := min(max(math.Floor(total*float64(batch)/leastLookUps), 1), mostSections)
	sections, done := []section{{}}, 0.0
	for k, r := range l.Runs {
		if filled := float64(len(sections)); filled < count && done >= total*filled/count {
			sections = append(sections, section{})
		}
		last := &sections[len(sections)-1]
		last.runs, done = append(last.runs, r), done+lookUps[k]
	}
	return sections
}

// A part is neighbouring sections. Its gradient has the derivatives by their rows of the table, and by
// those that all share: of the bias, the outputs and the intercepts.
type part struct {
	sections []section
	gradient Member
	batch    lookup.Batch
}

// divide shares the sections among at most so many parts, between two steps.
func (t *Trainer) divide(parts int) {
	parts = min(max(parts, 1), len(t.sections))
	if parts == len(t.parts) {
		return
	}
	t.parts = make([]part, parts)
	for k := range t.parts {
		lo, hi := k*len(t.sections)/parts, (k+1)*len(t.sections)/parts
		t.parts[k] = part{sections: t.sections[lo:hi], gradient: newMember(t.current.inputs, t.current.outputs)}
	}
}

// step trains on the next batch.
func (t *Trainer) step() {
	t.forward(1)
	s := t.nextSteps()
	parallel.For(len(t.parts), func(k int) {
		t.backward(&t.parts[k])
		t.moveInputs(&t.parts[k], &s)
	})
	t.moveShared(&s)
}

// sampleEvery is how often a step takes rows of the sample while there is a window.
const sampleEvery = 8

// forward draws a batch, and leaves in the passes the derivatives of its mean loss, times share.
func (t *Trainer) forward(share float64) {
	s := t.sample
	if t.window != nil && t.taken%sampleEvery != 0 {
		s = t.window
	}
	s.Draw(t.batch)
	scale := share * s.scale / float64(len(t.batch))
	parallel.For(len(t.parts), func(first int) {
		for k := first; k < len(t.passes); k += len(t.parts) {
			t.derive(&t.passes[k], s.rows, t.batch[k*passRows:min((k+1)*passRows, len(t.batch))], scale)
		}
	})
}

// derive leaves in a pass the derivatives of the loss of a few rows by their scores, times scale.
func (t *Trainer) derive(p *trainingPass, r *Rows, list []int32, scale float64) {
	outputs := t.current.outputs
	targets := p.targets[:len(list)*outputs]
	for k := range outputs {
		for place, i := range list {
			targets[place*outputs+k] = r.Targets[int(i)*outputs+k]
		}
	}
	slopes := p.score(t.current, r, list)
	t.problem.Objective.Link(slopes)
	t.problem.Objective.Gradient(slopes, slopes, targets)
	p.thin(slopes, outputs, scale, t.problem.Constants.Thinning)
}

// backward adds the passes' derivatives to a part's gradient.
func (t *Trainer) backward(own *part) {
	g := own.gradient
	for i := range t.passes {
		p := &t.passes[i]
		for k := range g.outputs {
			var sum float32
			for n := k; n < len(p.dScores); n += g.outputs {
				sum += p.dScores[n]
			}
			*g.Intercept(k) += sum
		}
		batch := &p.batch
		if len(t.parts) > 1 {
			first, last := own.sections[0].runs, own.sections[len(own.sections)-1].runs
			own.batch.Narrow(batch, p.kept, first[0].Lo, last[len(last)-1].Hi)
			batch = &own.batch
		}
		lookup.Backward(g.Table[:g.inputs], g.Outputs(), p.dScores, p.hidden, t.current.Outputs(), batch, p.kept)
	}
}

// nextSteps counts a step, and returns it.
func (t *Trainer) nextSteps() steps {
	t.taken++
	return t.recipe.at(t.taken, &t.problem.Constants)
}

// descend takes a step on rows lo to hi-1 of the weights, and clears their rows of the gradient.
func (t *Trainer) descend(gradient Member, lo, hi int, dBias, dTrend *lookup.Vector, step *lookup.Step) {
	lookup.Descend(t.inputs[lo:hi], t.weights[lo:hi], gradient.Table[lo:hi], dBias, dTrend, step)
	t.project(lo, hi)
}

// tabulate writes rows lo to hi-1 of the table, and adds to shift what they add to the bias.
func (t *Trainer) tabulate(lo, hi int, shift, trend *lookup.Vector) {
	lookup.Tabulate(t.current.Table[lo:hi], shift, t.inputs[lo:hi], t.weights[lo:hi], trend)
}

// moveInputs takes a step on each of a part's runs, and writes its rows of the table while its
// weights are in the cache.
func (t *Trainer) moveInputs(own *part, s *steps) {
	var unused, zero lookup.Vector
	g, dBias := own.gradient, &own.gradient.Table[0]
	for k := range own.sections {
		shift := &own.sections[k].shift
		*shift = zero
		for _, r := range own.sections[k].runs {
			if !r.Ramps {
				t.descend(g, r.Lo, r.Hi, dBias, &unused, &s.ramp)
				t.tabulate(r.Lo, r.Hi, shift, &zero)
				continue
			}
			t.descend(g, r.Lo+1, r.Hi, dBias, &g.Table[r.Lo], &s.ramp)
			t.descend(g, r.Lo, r.Lo+1, dBias, &unused, &s.trend)
			t.tabulate(r.Lo, r.Lo+1, shift, &zero)
			t.tabulate(r.Lo+1, r.Hi, shift, &t.current.Table[r.Lo])
		}
	}
}

// blendEvery is the number of steps between the tables that join the mean, as neighbours hardly differ.
const blendEvery = 4

// moveShared ends a step with the bias, the outputs and the intercepts, for which any part's gradient serves.
func (t *Trainer) moveShared(s *steps) {
	var unused, zero lookup.Vector
	g, table := t.parts[0].gradient, t.current.Table
	outputs, intercepts := g.inputs, g.inputs+g.outputs
	t.descend(g, 0, 1, &zero, &unused, &s.bias)
	t.descend(g, outputs, intercepts, &zero, &unused, &s.output)
	t.descend(g, intercepts, len(table), &zero, &unused, &s.bias)
	t.tabulate(outputs, len(table), &unused, &zero)
	table[0] = t.weights[0].Value
	for k := range t.sections {
		for j, v := range &t.sections[k].shift {
			table[0][j] += v
		}
	}
	for _, other := range t.parts[1:] {
		other.gradient.Table[0] = zero
		clear(other.gradient.Table[outputs:])
	}
	if t.taken%blendEvery == 0 { // the first table is the whole mean
		averaged := min(t.problem.Constants.Averaging*float64(t.recipe.Steps), float64(t.taken))
		lookup.Blend(t.Mean.Table, table, float32(blendEvery/max(averaged, blendEvery)))
	}
}
