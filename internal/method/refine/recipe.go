package refine

import (
	"math"

	"github.com/golearnelm/elm/internal/kernel/lookup"
)

// The constants of training serve all tables. They were found together, by a search for
// the least error against gradient boosting on 32 public tables, at a price on time.
const (
	// usualRows is the size of table for which steps, decay and shrink are stated.
	usualRows = 5000

	// The steps grow more slowly than the rows, so a large table gets fewer rounds.
	usualSteps  = 1000
	stepsPower  = 0.66
	leastSteps  = 250
	leastRounds = 2
	// Past batchRows the batch grows, which keeps down the share of Adam's own work.
	usualBatch = 256
	batchRows  = 30000

	// The rate rises over the first share of the steps, and falls to 0 at the last. Classes
	// gain from more noise in the steps than numbers do.
	numberRate = 0.054
	classRate  = 0.1
	warmUp     = 0.065
	// firstMoment and secondMoment are 1 − β₁ and 1 − β₂ of Adam.
	firstMoment  = 0.2
	secondMoment = 0.04
	// A member's result is a running mean of its tables, over about this share of the steps.
	averaging = 0.09

	// Decay and shrink are the ℓ2 and ℓ1 penalties. Like those of a prior, they fall in
	// proportion to the rows.
	usualDecay  = 0.07
	mostDecay   = 1.3
	usualShrink = 0.0065
	mostShrink  = 0.12

	// These multiply the rate and the decay of the ramps and flags, for the other weights. A
	// trend speaks for a whole column, so it decays less, and is not shrunk.
	trendRate   = 1.35
	trendDecay  = 0.37
	gainRate    = 1.65
	gainDecay   = 1.25
	outputRate  = 0.65
	outputDecay = 1.9
	biasRate    = 1.8

	// The first pre-activations have the deviation firstSpread. outputScale multiplies the
	// output weights, over the root of the neurons.
	firstSpread = 2.5
	outputScale = 2.6

	// The heavily regularised scout has the shrink and the rate multiplied by these, and the
	// lightly regularised one has them divided.
	shrinkContrast = 3.3
	rateContrast   = 1.55
	// The later members lean towards the better scout: three quarters of the way, if its
	// loss is lower by this share.
	decisive = 0.033
	// If the scouts were best after a share s of their steps, later members have the steps,
	// the decay and the part of the steps that they take multiplied by these powers of s.
	shorterPower = 0.7
	decayPower   = -0.2
	stopPower    = 0.55
	// Later members take up to laterSteps times a scout's steps, and have this say for its 1.
	laterSteps = 1.55
	laterSay   = 1.5
)

// A recipe says how a member trains.
type recipe struct {
	// The rate would reach 0 after steps, but training ends after stop.
	steps, stop, batch  int
	rate, decay, shrink float64
}

// newRecipe returns the recipe for so many rows. Its lean is from −1, for light
// regularisation, to 1, and its length multiplies the usual number of steps.
func (f *fit) newRecipe(rows int, lean, length float64) recipe {
	n, rate := float64(rows), classRate
	if f.targets.numeric {
		rate = numberRate
	}
	batch := usualBatch * math.Sqrt(max(n/batchRows, 1))
	steps := max(usualSteps*math.Pow(n/usualRows, stepsPower)*usualBatch/batch, leastSteps)
	r := recipe{
		steps: int(steps * length), batch: min(int(batch), rows),
		rate:   rate * math.Pow(rateContrast, lean),
		decay:  min(usualDecay*usualRows/n, mostDecay),
		shrink: min(usualShrink*usualRows/n, mostShrink) * math.Pow(shrinkContrast, lean),
	}
	r.stop = r.steps
	return r
}

// A verdict is what scouts found.
type verdict struct {
	// advantage is the logarithm of the lightly regularised scouts' loss over the others'.
	advantage float64
	// share is the part of their steps after which they were best.
	share float64
}

// laterRecipe returns that of the members that train on all rows.
func (f *fit) laterRecipe(v verdict) recipe {
	r := f.newRecipe(f.total, math.Tanh(v.advantage/decisive), laterSteps*math.Pow(v.share, shorterPower))
	r.decay *= math.Pow(v.share, decayPower)
	r.stop = max(int(float64(r.steps)*math.Pow(v.share, stopPower)), leastRounds*f.total/r.batch)
	r.steps = max(r.steps, r.stop)
	return r
}

// steps are one step of Adam for each kind of input.
type steps struct{ bias, ramp, trend, output lookup.Step }

// at returns step number t, counted from 1.
func (r recipe) at(t int) steps {
	done := float64(t) / float64(r.steps)
	rate := r.rate * min(done/warmUp, 1) * (1 - done)
	size := rate * math.Sqrt(1-math.Pow(1-secondMoment, float64(t))) / (1 - math.Pow(1-firstMoment, float64(t)))
	keep := func(factor float64) float32 { return float32(math.Exp(-rate * r.decay * factor)) }
	step := func(rateFactor, decayFactor float64) lookup.Step {
		return lookup.Step{First: firstMoment, Second: secondMoment, Size: float32(rateFactor * size), Keep: keep(decayFactor), GainKeep: 1}
	}

	s := steps{bias: step(biasRate, 0), ramp: step(1, 1), trend: step(trendRate, trendDecay), output: step(outputRate, outputDecay)}
	s.ramp.Shrink = float32(rate * r.shrink)
	s.ramp.GainSize, s.ramp.GainKeep = float32(gainRate*size), keep(gainDecay)
	s.trend.GainSize, s.trend.GainKeep = s.ramp.GainSize, s.ramp.GainKeep
	return s
}
