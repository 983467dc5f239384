package refine

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/data/blur"
	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/method/trainer"
	"github.com/golearnelm/elm/internal/network/direct"
)

// ReLU neurons on ramps blur a relation that is exactly linear, and cannot subtract two large and
// close columns. Links from the numeric columns straight to the outputs mend that (Pao, Park and
// Sobajic, "Learning and generalization characteristics of the random vector functional-link
// net"). They come from least squares, which costs next to nothing, and the layer learns what they
// leave over. Only where they show promise are scouts trained beside them, to be compared with
// those that trained without.

// Links are a linear term of the scores.
type Links struct {
	direct.Links
	constants []float64
}

// add adds the term for a row of cells to its scores.
func (l *Links) add(scores, cells []float64) {
	floats.Add(scores, l.constants)
	l.Add(scores, cells)
}

const (
	// leastLinkGain is the share of the held-out loss that links must save.
	leastLinkGain = 0.03
	// mostLinkables bounds the size of the least-squares problem.
	mostLinkables = 4096
)

// withLinks returns the fit with links, if that does better on the held-out rows.
func (f *fit) withLinks() (*fit, error) {
	if n := len(f.layout.linkables); n == 0 || n > mostLinkables || len(f.trials) == 0 {
		return f, nil
	}
	links, corrections := make([]*Links, len(f.trials)), make([]*Links, len(f.trials))
	for k, t := range f.trials {
		r, err := f.newRegression(t.Kept)
		if err != nil {
			return nil, err
		}
		links[k], err = r.links()
		if err != nil {
			return nil, err
		}
		corrections[k], err = r.solve(f.residuals(f.scoutScores(t, r.rows), r.rows))
		if err != nil {
			return nil, err
		}
	}
	unlinked := f.scoutLosses(len(f.trials))
	leftover, promising, err := f.promise(unlinked, links, corrections)
	if err != nil || !promising {
		return f, err
	}
	linked, err := f.scoutBeside(links, leftover)
	if err != nil {
		return nil, err
	}
	c, err := f.compare(unlinked, linked.scoutLosses(len(f.trials)))
	if err != nil || !c.gains(leastLinkGain) {
		return f, err
	}
	// The first trial's scouts have learnt the errors of its links, so those are the model's.
	linked.Data.Offsets = f.linkScores(linked.links, f.Data.Where(nil)).Data
	return linked, nil
}

// promise reports whether links might lower the scouts' losses: if they do so alone, if the
// scouts' errors are linear in the cells, or if those errors are small enough to be the blur of a
// linear part. Strays do not count in that, since the layer may yet correct them. It also returns
// the size of what the links leave of all the targets, as a share.
func (f *fit) promise(scouts []float64, links, corrections []*Links) (leftover float64, promising bool, err error) {
	linear := f.heldLosses(f.trials, func(k int) dense.Matrix { return f.linkScores(links[k], f.trials[k].Held) })
	constant := f.heldLosses(f.trials, func(k int) dense.Matrix { return f.startScores(f.trials[k].Held) })
	places := f.heldWithoutStrays(links)
	compareWithoutStrays := func(before, after []float64) (comparison, error) {
		return f.compare(dense.Pick(before, places), dense.Pick(after, places))
	}
	alone, err := compareWithoutStrays(scouts, linear)
	if err != nil {
		return 0, false, err
	}
	corrected, err := compareWithoutStrays(f.correctedErrors(corrections))
	promising = alone.gains(leastLinkGain) || corrected.gains(leastLinkGain)
	if err != nil || !f.additive() {
		return 1, promising, err
	}
	explained, err := compareWithoutStrays(constant, linear)
	if err != nil {
		return 0, false, err
	}
	// Ramps leave up to a percent of what many linear columns explain, whatever else the layer learns.
	const manyColumns, blurredShare = 10, 0.04
	blurred := len(links[0].Columns) >= manyColumns && alone.before < blurredShare*(explained.before-explained.after)
	all, err := f.compare(constant, linear)
	return min(max(math.Sqrt(all.after/all.before), 1e-4), 1), (promising || blurred) && all.before > 0, err
}

// correctedErrors returns the scouts' weighted squared error on each held-out row, before and after
// its trial's correction.
func (f *fit) correctedErrors(corrections []*Links) (before, after []float64) {
	for k, t := range f.trials {
		residuals := f.residuals(f.scoutScores(t, t.Held), t.Held)
		for i, row := range t.Held {
			e := dense.Row(residuals, i)
			floats.Sub(e, corrections[k].constants)
			before = append(before, t.Shares[i]*floats.Dot(e, e))
			floats.Scale(-1, e)
			corrections[k].Add(e, f.cells(row))
			after = append(after, t.Shares[i]*floats.Dot(e, e))
		}
	}
	return before, after
}

// additive reports whether a score is in the units of its target.
func (f *fit) additive() bool { return !f.Objective.Classes && !f.Objective.Logarithmic }

// scoutBeside returns a fit whose scouts have trained beside their trial's links. The rows that
// they hold out keep the term of those links, and all others get that of the first trial's.
func (f *fit) scoutBeside(links []*Links, leftover float64) (*fit, error) {
	linked, problem, data, scaled := *f, *f.Problem, *f.Data, *f.Objective
	linked.Problem, problem.Data, problem.Objective = &problem, &data, &scaled
	scaled.ScoreSize *= float32(leftover)
	linked.trials, linked.links = nil, links[0]
	if err := linked.findSlip(); err != nil {
		return nil, err
	}
	all, outputs := f.Data.Where(nil), len(scaled.Outputs)
	for k, t := range f.trials {
		data.Offsets = f.linkScores(links[k], all).Data
		trial := &trainer.Trial{Kept: linked.learnable(slices.Clone(t.Kept)), Held: t.Held, Shares: t.Shares}
		linked.trials = append(linked.trials, trial)
		if err := linked.Scout([]*trainer.Trial{trial}, f.scoutWidths()); err != nil {
			return nil, err
		}
		if k == 0 {
			linked.heldOffsets = slices.Clone(data.Offsets)
		}
		for _, i := range t.Held {
			copy(linked.heldOffsets[int(i)*outputs:][:outputs], data.Offsets[int(i)*outputs:])
		}
	}
	data.Offsets = linked.heldOffsets
	return &linked, nil
}

// offsets returns those of the listed rows, which are zero if the data has none.
func (f *fit) offsets(list []int32) dense.Matrix {
	scores := dense.New(len(list), len(f.Objective.Outputs))
	f.Data.AddOffsets(scores.Data, list, scores.Cols)
	return scores
}

// startScores returns the scores that the listed rows have before any training.
func (f *fit) startScores(list []int32) dense.Matrix {
	scores := f.offsets(list)
	for i := 0; i < len(scores.Data) && f.Data.Offsets == nil; i++ {
		scores.Data[i] = f.Objective.Outputs[i%scores.Cols].Start
	}
	return scores
}

// linkScores returns the scores that the listed rows have from links alone.
func (f *fit) linkScores(l *Links, list []int32) dense.Matrix {
	scores := f.offsets(list)
	for i, row := range list {
		l.add(dense.Row(scores, i), f.cells(row))
	}
	return scores
}

// residuals replaces the scores of the listed rows by what their predictions leave of the targets.
func (f *fit) residuals(scores dense.Matrix, list []int32) dense.Matrix {
	f.Objective.Link(scores.Data)
	for i, row := range list {
		floats.SubTo(dense.Row(scores, i), f.Data.Targets[int(row)*scores.Cols:][:scores.Cols], dense.Row(scores, i))
	}
	return scores
}

// links returns those that suit the objective.
func (r *regression) links() (*Links, error) {
	l, err := r.solve(r.residuals(r.startScores(r.rows), r.rows))
	if err != nil {
		return nil, err
	}
	if !r.additive() {
		clear(l.constants)
	}
	for k := 0; k < len(l.constants) && r.Data.Offsets == nil; k++ {
		l.constants[k] += r.Objective.Outputs[k].Start
	}
	if !r.additive() {
		if err := r.searchLine(l); err != nil {
			return nil, err
		}
	}
	return l, r.bound(l)
}

// searchLine multiplies links by the factor, among some, that gives the least loss. Least squares
// finds the direction for log odds or a logarithm, but not the size.
func (r *regression) searchLine(l *Links) error {
	const first, last = 0.125, 100
	start, terms := r.startScores(r.rows), r.linkScores(l, r.rows)
	floats.Sub(terms.Data, start.Data)
	weights, scores := floats.MulTo(make([]float64, len(r.roots)), r.roots, r.roots), make([]float64, len(start.Data))
	best, least := 0.0, math.Inf(1)
	for factor := first; factor < last; factor *= 1.5 {
		loss := []float64{r.Loss(floats.AddScaledTo(scores, start.Data, factor, terms.Data), r.rows, weights)}
		if err := r.Sum(loss); err != nil {
			return err
		}
		if !(loss[0] < least) {
			break
		}
		best, least = factor, loss[0]
	}
	floats.Scale(best, l.Weights.Data)
	return nil
}

// bound lets links go half as far again as they do on the problem's rows, or as the targets do. So
// a linear relation holds past the training rows, but a wild cell gives no absurd score.
func (r *regression) bound(l *Links) error {
	outputs := len(l.constants)
	ranges := dense.New(r.Group.Size(), 2*outputs)
	own, sums := dense.Row(ranges, r.Group.Rank()), make([]float64, outputs)
	widen := func() {
		for k, sum := range sums {
			own[k], own[outputs+k] = min(own[k], sum), max(own[outputs+k], sum)
		}
	}
	for _, row := range r.rows {
		clear(sums)
		l.Add(sums, r.cells(row))
		widen()
	}
	if r.additive() && r.Data.Offsets == nil {
		for targets := range slices.Chunk(r.Data.Targets, outputs) {
			floats.SubTo(sums, targets, l.constants)
			widen()
		}
	}
	err := r.Sum(ranges.Data)
	for k := range outputs {
		low, high := 0.0, 0.0
		for rank := range ranges.Rows {
			low, high = min(low, dense.Row(ranges, rank)[k]), max(high, dense.Row(ranges, rank)[outputs+k])
		}
		// Exact bounds would give away the least and the greatest target.
		grid, margin := blur.Grid{Unit: 1}, (high-low)/2
		l.Low[k], l.High[k] = grid.Below(low-margin, margin/4), grid.Above(high+margin, margin/4)
	}
	return err
}

// restoreLinks takes the fit's links to the units of the job, and hands them to the result. Their
// constants go into the intercepts.
func (f *fit) restoreLinks() {
	l := f.links
	if l == nil {
		return
	}
	for k, o := range f.Objective.Outputs {
		floats.Scale(o.Score.Scale, dense.Row(l.Weights, k))
		l.Low[k], l.High[k] = o.Score.Scale*l.Low[k], o.Score.Scale*l.High[k]
		for _, p := range f.result.Path {
			p.Intercept[k] += o.Score.Scale * l.constants[k]
		}
	}
	if len(l.Columns) > 0 {
		f.result.Layer.Links = &l.Links
	}
}
