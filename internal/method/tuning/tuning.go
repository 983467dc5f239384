// Package tuning has the tuned constants of the trained layers. One set serves all tables.
package tuning

// Constants were found together, by a search for the least error against gradient boosting on
// 32 public tables, at a price on time. The section "constants" of bench/tables is such a search.
// It takes every field for a number whose sign is fixed, and whose size is at most that of its tag, if it has one.
type Constants struct {
	// Steps is the number of steps on [UsualRows]. They grow as the rows to StepsPower, so
	// a large table gets fewer passes.
	Steps      float64
	StepsPower float64 `most:"1"`
	// Batch is the rows of a step. Past BatchRows it grows as the root of the rows, which
	// keeps down the share of Adam's own work.
	Batch, BatchRows float64
	// Under [UsualRows] the batch shrinks as the rows to BatchPower, since a small table gains
	// from the noise.
	BatchPower float64 `most:"1"`

	// A row whose derivative is under Thinning times the mean may be left out of a step.
	Thinning float64

	// The rate rises over the share WarmUp of the steps, and falls to 0 at the last. Classes
	// gain from more noise in the steps than numbers do.
	NumberRate, ClassRate float64
	WarmUp                float64 `most:"1"`
	// FirstMoment and SecondMoment are 1 − β₁ and 1 − β₂ of Adam.
	FirstMoment, SecondMoment float64 `most:"1"`
	// A member's result is a running mean of its tables, over about this share of the steps.
	Averaging float64 `most:"1"`

	// Decay and Shrink are the ℓ2 and ℓ1 penalties on [UsualRows]. Like those of a prior, they
	// fall in proportion to the rows; on few rows they stop at MostDecay and MostShrink.
	Decay, MostDecay, Shrink, MostShrink float64
	// These multiply the rate and the decay of the ramps and flags, for the other weights. A
	// trend speaks for a whole column, so it decays less, and is not shrunk.
	TrendRate, TrendDecay, GainRate, GainDecay, OutputRate, OutputDecay, BiasRate float64

	// The first pre-activations have the deviation FirstSpread. OutputScale multiplies the
	// output weights, over the root of the neurons.
	FirstSpread, OutputScale float64

	// BinsPerRoot times the root of the rows is the number of a column's ramps.
	BinsPerRoot float64
	// RampScale is the size of each of 32 ramps against a trend's variance of 1; more of them
	// are each smaller. RampGain is a ramp's first gain, where other inputs start at 1.
	RampScale, RampGain float64
	// RankShare is the part of the ranks in a trend, against 1 for the distances.
	RankShare float64

	// The heavily regularised scout has the shrink and the rate multiplied by these, and the
	// lightly regularised one has them divided.
	ShrinkContrast, RateContrast float64
	// A scout has gained when its held-out loss has fallen by this share.
	LeastGain float64 `most:"1"`
	// The later members lean towards the better scout: three quarters of the way, if its
	// loss is lower by the share Decisive.
	Decisive float64
	// If the scouts were best after a share s of their steps, later members have the steps,
	// the decay and the part of the steps that they take multiplied by these powers of s.
	ShorterPower, DecayPower, StopPower float64
	// Later members take up to LaterSteps times a scout's steps, and weigh LaterWeight times
	// as much in the mean of the scores.
	LaterSteps, LaterWeight float64
}

// UsualRows is the size of table for which the steps, the decay and the shrink are stated.
const UsualRows = 5000

// Default returns the constants of every fit.
func Default() Constants {
	return Constants{
		Steps: 500, StepsPower: 0.66, Batch: 256, BatchRows: 30000, BatchPower: 0.35, Thinning: 1.7,
		NumberRate: 0.07, ClassRate: 0.15, WarmUp: 0.04, FirstMoment: 0.09, SecondMoment: 0.05, Averaging: 0.075,
		Decay: 0.047, MostDecay: 0.7, Shrink: 0.0043, MostShrink: 0.08,
		TrendRate: 1.35, TrendDecay: 0.32, GainRate: 1.8, GainDecay: 1.15, OutputRate: 0.65, OutputDecay: 1.75, BiasRate: 1.6,
		FirstSpread: 2.5, OutputScale: 2.6,
		BinsPerRoot: 0.5, RampScale: 0.44, RampGain: 0.85, RankShare: 0.4,
		ShrinkContrast: 3.3, RateContrast: 1.8, LeastGain: 0.001, Decisive: 0.033,
		ShorterPower: 0.7, DecayPower: -0.2, StopPower: 0.55, LaterSteps: 1.95, LaterWeight: 1.9,
	}
}
