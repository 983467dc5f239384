package refine

import (
	"cmp"
	"math"
	"slices"

	"github.com/golearnelm/elm/internal/data/dense"
)

// smoothing is the share of each class target that is replaced by the class's mean
// (Szegedy et al., "Rethinking the Inception architecture for computer vision"). It
// stops the scores of rows that are plainly right from growing for ever.
const smoothing = 0.003

// A target says how one output's values become those that the members train on: y is
// tamed, and then becomes (y − offset)/scale.
type target struct {
	bulk
	offset, scale float64
	// constant tells that the offset is the whole of it.
	constant bool
}

func (t target) encode(y float64) float64 {
	const most = 1e6 // deviations, so that a row outside the sample cannot overflow float32
	return min(max((t.tame(y)-t.offset)/t.scale, -most), most)
}

// A bulk is the range of nearly all of a target's values. One that lies more than the margin
// outside is taken for a slip, such as a code for a missing value, which would outweigh all
// other rows in a squared loss.
type bulk struct{ low, high, margin float64 }

// untamed takes no value for a slip.
var untamed = bulk{margin: math.Inf(1)}

// bulkOf returns the range of all but the outer hundredths of some values in ascending order.
// Its margin is so wide that the heavy tails of prices or claims fit in it.
func bulkOf(sorted []float64) bulk {
	const leastRows, ranges = 20, 30
	n := len(sorted)
	if n < leastRows || sorted[n/20] == sorted[n-1-n/20] {
		return untamed
	}
	outer := max(n/100, 1)
	low, high := sorted[outer], sorted[n-1-outer]
	return bulk{low, high, ranges * (high - low)}
}

// tame draws a slip in to the end of the range.
func (b bulk) tame(y float64) float64 {
	switch {
	case y < b.low-b.margin:
		return b.low
	case y > b.high+b.margin:
		return b.high
	}
	return y
}

// targets are the outputs of a fit.
type targets struct {
	list []target
	loss Loss
	// means has the mean of each encoded target.
	means []float64
	// numeric tells a regressor's targets, whose scores go back to their own units.
	numeric bool
}

// newTargets surveys the sampled targets of all ranks.
func (f *fit) newTargets() (*targets, error) {
	t := &targets{list: make([]target, f.Sample.Targets.Cols), loss: f.Loss, numeric: f.Loss == nil}
	for k := range t.list {
		t.list[k] = target{bulk: untamed, offset: -1, scale: 2} // ±1 becomes 0 or 1
	}
	if t.numeric {
		return t, f.standardise(t)
	}
	var err error
	t.means, err = f.means(t.list, func(y float64) float64 { return y })
	for k, mean := range t.means {
		scale := 2 / (1 - smoothing)
		t.list[k].offset, t.list[k].scale = -1-smoothing*mean*scale, scale
	}
	return t, err
}

// standardise gives numeric targets a mean of 0 and a variance of 1.
func (f *fit) standardise(t *targets) error {
	values, err := f.pooled(f.Sample.Targets)
	if err != nil {
		return err
	}
	for k, sorted := range values {
		b, middle := bulkOf(sorted), sorted[len(sorted)/2]
		least, most := sorted[0], sorted[len(sorted)-1]
		// This first scale keeps the squares of very small or large values within float64.
		t.list[k] = target{bulk: b, offset: middle, scale: cmp.Or(b.tame(most)-b.tame(least), 1)}
		f.result.Tamed = append(f.result.Tamed, b.tame(least) != least || b.tame(most) != most)
	}
	means, err := f.means(t.list, func(y float64) float64 { return y })
	if err != nil {
		return err
	}
	for k, mean := range means {
		t.list[k].offset += mean * t.list[k].scale
	}
	variances, err := f.means(t.list, func(y float64) float64 { return y * y })
	if err != nil {
		return err
	}
	floors := slices.Repeat([]float64{math.Inf(-1)}, len(t.list))
	for k, variance := range variances {
		target := &t.list[k]
		target.constant = variance == 0
		target.scale *= cmp.Or(math.Sqrt(variance), 1)
		if f.NonNegative[k] {
			floors[k] = -target.offset / target.scale
		}
	}
	t.loss, t.means = Squared{floors}, make([]float64, len(t.list))
	return nil
}

// means returns the weighted mean, over all ranks' samples, of a function of each
// encoded target.
func (f *fit) means(list []target, of func(float64) float64) ([]float64, error) {
	sums := make([]float64, len(list))
	for i, w := range f.Sample.Weights {
		for k, y := range dense.Row(f.Sample.Targets, i) {
			sums[k] += w / f.sampleWeight * f.share * of(list[k].encode(y))
		}
	}
	return sums, f.Group.AllReduce(f.ctx, sums)
}

// probabilitySlope is about the mean square of the change in a probability, over that of
// the change in the scores as pruning weighs it.
const probabilitySlope = 0.2

// restore takes a point from the units that were trained on to those of the job.
func (t *targets) restore(p *Point) {
	if !t.numeric {
		// A target of ±1 has twice the range of a probability.
		p.Distortion, p.Loss = 4*probabilitySlope*p.Distortion, 4*p.Loss
		return
	}
	t.loss.predict(p.HeldScores.Data)
	for k, target := range t.list {
		if target.constant {
			target.scale = 0
		}
		for j := range p.B.Rows {
			dense.Row(p.B, j)[k] *= target.scale
		}
		for i := range p.HeldScores.Rows {
			score := &dense.Row(p.HeldScores, i)[k]
			*score = *score*target.scale + target.offset
		}
		p.Intercept[k] = p.Intercept[k]*target.scale + target.offset
	}
}
