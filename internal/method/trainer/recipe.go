package trainer

import (
	"math"

	"github.com/golearnelm/elm/internal/kernel/lookup"
	"github.com/golearnelm/elm/internal/method/tuning"
)

// A Recipe says how a member trains.
type Recipe struct {
	// The rate would reach 0 after Steps, but training ends after Stop.
	Steps, Stop, Batch  int
	Rate, Decay, Shrink float64
}

// However few the rows, the weights need leastSteps to settle; however many, a member that
// has all of them sees each leastPasses times.
const leastSteps, leastPasses = 250, 2

// Recipe returns the recipe for so many rows. Its lean is from −1, for light
// regularisation, to 1, and its length multiplies the usual number of steps.
func (p *Problem) Recipe(rows int, lean, length float64) Recipe {
	c, n := &p.Constants, float64(rows)
	rate := c.NumberRate
	if p.Objective.Classes {
		rate = c.ClassRate
	}
	decay := 1.0
	if p.Objective.Erratic { // for counts and quantiles, these save about 1% of the loss
		rate, decay = rate/2, 0.5
	}
	batch := c.Batch * math.Sqrt(max(n/c.BatchRows, 1))
	steps := max(c.Steps*math.Pow(n/tuning.UsualRows, c.StepsPower)*c.Batch/batch, leastSteps)
	batch *= math.Pow(min(n/tuning.UsualRows, 1), c.BatchPower)
	telling := n / max(p.Objective.Dilution, 1)
	r := Recipe{
		Steps: int(steps * length), Batch: min(int(math.Ceil(batch)), rows),
		Rate:   rate * math.Pow(c.RateContrast, lean),
		Decay:  decay * min(c.Decay*tuning.UsualRows/telling, c.MostDecay),
		Shrink: min(c.Shrink*tuning.UsualRows/n, c.MostShrink) * math.Pow(c.ShrinkContrast, lean),
	}
	r.Stop = r.Steps
	return r
}

// LaterRecipe returns that of the members that train on all rows, from what the trials found.
func (p *Problem) LaterRecipe(trials []*Trial) Recipe {
	var light, heavy, logShare float64
	for _, t := range trials {
		light, heavy = light+t.losses[0], heavy+t.losses[1]
		logShare += math.Log(t.shares[0]*t.shares[1]) / float64(2*len(trials))
	}
	c, share, lean := &p.Constants, math.Exp(logShare), 0.0
	if light > 0 && heavy > 0 {
		lean = math.Tanh(math.Log(light/heavy) / c.Decisive)
	}
	r := p.Recipe(p.Total, lean, c.LaterSteps*math.Pow(share, c.ShorterPower))
	r.Decay *= math.Pow(share, c.DecayPower)
	r.Stop = max(int(float64(r.Steps)*math.Pow(share, c.StopPower)), leastPasses*p.Total/r.Batch)
	r.Steps = max(r.Steps, r.Stop)
	return r
}

// steps are one step of Adam for each kind of input.
type steps struct{ bias, ramp, trend, output lookup.Step }

// at returns step number t, counted from 1.
func (r Recipe) at(t int, c *tuning.Constants) steps {
	done := float64(t) / float64(r.Steps)
	rate := r.Rate * min(done/c.WarmUp, 1) * (1 - done)
	// A running sum is its mean times the sum of the weights of its terms.
	terms := func(moment float64) float64 { return (1 - math.Pow(1-moment, float64(t))) / moment }
	size := rate * math.Sqrt(terms(c.SecondMoment)) / terms(c.FirstMoment)
	keep := func(factor float64) float32 { return float32(math.Exp(-rate * r.Decay * factor)) }
	step := func(rateFactor, decayFactor float64) lookup.Step {
		return lookup.Step{First: float32(1 - c.FirstMoment), Second: float32(1 - c.SecondMoment), Size: float32(rateFactor * size), Keep: keep(decayFactor), GainKeep: 1}
	}
	s := steps{bias: step(c.BiasRate, 0), ramp: step(1, 1), trend: step(c.TrendRate, c.TrendDecay), output: step(c.OutputRate, c.OutputDecay)}
	s.ramp.Shrink = float32(rate * r.Shrink)
	s.ramp.GainSize, s.ramp.GainKeep = float32(c.GainRate*size), keep(c.GainDecay)
	s.trend.GainSize, s.trend.GainKeep = s.ramp.GainSize, s.ramp.GainKeep
	return s
}
