package series

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// A rule continues a level. It smooths exponentially, with a drift whose slope is damped
// (Gardner and McKenzie, "Forecasting trends in time series").
type rule struct {
	// levelMemory and slopeMemory index the half-lives of the last level and of the slope.
	levelMemory, slopeMemory int
	growth                   growth
	damping
}

// The half-lives, in windows.
var (
	levelHalfLives = [...]float64{1.0 / 12, 1.0 / 6, 1.0 / 3, 1, 3}
	slopeHalfLives = [...]float64{1, 6}
)

// A growth says what a slope is made of.
type growth int

const (
	linear   growth = iota // the series' own changes
	compound               // those, as shares of its level
	shared                 // half of that, and half of all series' growth
)

// A damping keeps a share of the slope, which then fades by a factor of e in so many horizons.
type damping struct{ share, horizons float64 }

var dampings = [...]damping{{0, 1}, {0.5, 4}, {1, 3}, {1, 30}}

// usualRules serve where many cannot be afforded: one with a trend, and one without.
var usualRules = []rule{{levelMemory: 2, slopeMemory: 1, damping: dampings[2]}, {levelMemory: 2, damping: dampings[0]}}

func allRules(relative bool) (rules []rule) {
	for levelMemory := range levelHalfLives {
		for slopeMemory := range slopeHalfLives {
			for _, g := range []growth{linear, compound, shared} {
				for _, d := range dampings {
					if (relative || g != compound) && (d.share > 0 || slopeMemory == 0 && g == linear) {
						rules = append(rules, rule{levelMemory, slopeMemory, g, d})
					}
				}
			}
		}
	}
	return rules
}

// A slope is the weighted sums of a line's changes, and of the bins and the levels that they span.
type slope struct{ change, bins, levels float64 }

// A state is what any rule needs of a history.
type state struct {
	line   line
	season season
	// first and last are the bins between which the series has rows.
	first, last int
	mean        float64
	// recent has the weighted mean of the bins for each half-life, at their mean position.
	recent [len(levelHalfLives)]point
	slopes [len(slopeHalfLives)]slope
}

// A smoother finds the states of one target's series.
type smoother struct {
	frame
	// season and slopes are those of all series together.
	season season
	slopes [len(slopeHalfLives)]slope
}

// newSmoother returns the smoother of some histories with rows, and their states.
func newSmoother(f frame, histories []history, relative bool) (*smoother, []state) {
	s := &smoother{frame: f, season: noSeason(f.cycle, relative)}
	if f.cycle > 1 {
		sums := newSeasonalSums(f.cycle)
		for _, h := range histories {
			sums.add(h, lineOf(h, f.window), relative)
		}
		s.season = sums.season(s.season)
	}
	states := make([]state, len(histories))
	for n, h := range histories {
		states[n] = s.stateOf(h)
		for m, own := range states[n].slopes {
			all := &s.slopes[m]
			all.change, all.bins, all.levels = all.change+own.change, all.bins+own.bins, all.levels+own.levels
		}
	}
	return s, states
}

func (s *smoother) stateOf(h history) state {
	st := state{season: s.season}
	st.first, st.last = h.span()
	if s.cycle > 1 {
		sums := newSeasonalSums(s.cycle)
		sums.add(h, lineOf(s.season.remove(h), s.window), s.season.relative)
		st.season = sums.season(s.season)
	}
	h = st.season.remove(h)
	st.line, st.mean = lineOf(h, s.window), h.mean()
	for m, halfLife := range levelHalfLives {
		st.recent[m] = recentMean(h, st.last, max(halfLife*float64(s.window), 0.5))
	}
	for m, halfLife := range slopeHalfLives {
		for k, b := range st.line[1:] {
			a, sums := st.line[k], &st.slopes[m]
			recency := math.Exp2((b.position - float64(s.bins)) / (halfLife * float64(s.window)))
			bins := recency * (b.position - a.position)
			sums.change, sums.bins, sums.levels = sums.change+recency*(b.level-a.level), sums.bins+bins, sums.levels+bins*(a.level+b.level)/2
		}
	}
	return st
}

// recentMean returns the exponentially weighted mean of the bins up to the last. A gap ages the
// rows before it by at most a few bins, so that the last row never stands alone.
func recentMean(h history, last int, halfLife float64) point {
	const mostGap, negligible = 2, 1e-4
	var weight, total, moment float64
	recency, decay, gap := 1.0, math.Exp2(-1/halfLife), 0
	for b := last; b >= 0 && recency > negligible; b-- {
		weight, total, moment = weight+recency*h.weights[b], total+recency*h.totals[b], moment+recency*h.weights[b]*float64(b)
		gap++
		if h.weights[b] > 0 {
			gap = 0
		}
		if gap <= mostGap {
			recency *= decay
		}
	}
	return point{moment / weight, total / weight}
}

// forecast returns a series' level by a rule, at a position from its last bin on.
func (s *smoother) forecast(st *state, r rule, position float64) float64 {
	recent, ahead := st.recent[r.levelMemory], position-float64(st.last)
	if st.last < s.bins-1-2*s.horizon { // the series has ended
		return recent.level
	}
	fading := r.horizons * float64(s.horizon)
	bins := r.share * (float64(st.last) - recent.position + fading*ahead/(fading+ahead/2))

	// A young series leans on the others, which count as half a window of its own.
	own, all, lent := st.slopes[r.slopeMemory], s.slopes[r.slopeMemory], float64(s.window)/2
	if r.growth == shared {
		lent += own.bins
	}
	ownShare := own.bins / (own.bins + lent)
	if !s.season.relative {
		return recent.level + bins*(ownShare*ratio(own.change, own.bins)+(1-ownShare)*ratio(all.change, all.bins))
	}
	rate, allRate := ratio(own.change, own.levels), ratio(all.change, all.levels)
	if r.growth == linear && own.bins > 0 { // as shares of the level today
		past := ratio(own.levels/own.bins, recent.level)
		rate, allRate = rate*past, allRate*past
	}
	change := bins * (ownShare*rate + (1-ownShare)*allRate)
	switch {
	case r.growth == linear:
		return recent.level * max(1+change, 0)
	case change < 0:
		return recent.level / (1 - change + change*change/2)
	}
	return recent.level * (1 + change + change*change/2) // as exp, but it does not explode
}

func ratio(a, b float64) float64 {
	if b == 0 {
		return 0
	}
	return a / b
}

// backtest returns the error of each rule, and last that of each series' mean, when they forecast
// from several earlier bins; and the weight of the bins that were tested. If byLevel is set, a
// relative error counts for less in a large series, so that the largest do not decide alone.
func backtest(f frame, histories []history, relative bool, rules []rule, byLevel bool) (errs []float64, weight float64) {
	const origins, originHalfLife, mostSeries = 8, 4, 256
	errs = make([]float64, len(rules)+1)
	for n := range origins {
		bins := f.bins - (n+1)*max(f.horizon/2, 1)
		if !f.showsGrowth(bins) {
			if n == 0 && f.cycle > 1 {
				return cycleOnCycle(f, histories, rules)
			}
			break
		}
		var whole, past []history
		for i := 0; i < len(histories); i += 1 + len(histories)/mostSeries {
			if h := histories[i]; floats.Sum(h.rows[:bins]) >= LeastRows {
				whole, past = append(whole, h), append(past, h.first(bins))
			}
		}
		s, states := newSmoother(f.past(bins), past, relative)
		for i, h := range whole {
			st, scale := &states[i], math.Exp2(-float64(n)/originHalfLife)
			if relative && byLevel {
				scale *= ratio(1, st.mean)
			}
			for b := bins; b < min(bins+f.horizon, f.bins); b++ {
				w := h.weights[b] * scale
				if w == 0 {
					continue
				}
				actual := h.totals[b] / h.weights[b]
				for k, r := range rules {
					errs[k] += w * square(actual-st.season.apply(s.forecast(st, r, float64(b)), b))
				}
				errs[len(rules)] += w * square(actual-st.season.apply(st.mean, b))
				weight += w
			}
		}
	}
	return errs, weight
}

// cycleOnCycle stands in for a backtest where the histories are too short for one. It predicts each
// bin by that of the cycle before, to which a rule with a trend adds the mean change of the other bins.
func cycleOnCycle(f frame, histories []history, rules []rule) (errs []float64, weight float64) {
	var flat, trend float64
	for _, h := range histories {
		var changes, weights []float64
		for b := f.cycle; b < f.bins; b++ {
			if now, then := h.weights[b], h.weights[b-f.cycle]; now > 0 && then > 0 {
				changes, weights = append(changes, h.totals[b]/now-h.totals[b-f.cycle]/then), append(weights, min(now, then))
			}
		}
		total, all := floats.Dot(changes, weights), floats.Sum(weights)
		for i, w := range weights {
			flat += w * square(changes[i])
			trend += w * square(changes[i]-ratio(total-w*changes[i], all-w))
		}
		weight += all
	}
	errs = slices.Repeat([]float64{flat}, len(rules)+1)
	for k, r := range rules {
		if r.share > 0 {
			errs[k] = trend
		}
	}
	return errs, weight
}

func square(x float64) float64 { return x * x }

// blend returns the rules to follow, and the share of each. The mean of several good rules is
// steadier than the best alone (Bates and Granger, "The combination of forecasts").
func blend(f frame, histories []history, relative bool) (rules []rule, shares []float64) {
	// A rule with a tenth more error than the best gets half of its share.
	sharpness, leastShare := 7.0, 0.05
	all := allRules(relative)
	var errs []float64
	if f.cycle > 1 && f.bins < 2*f.cycle { // a backtest would judge the rules by its own errors in the season
		errs, _ = cycleOnCycle(f, histories, all)
	} else {
		errs, _ = backtest(f, histories, relative, all, true)
	}
	least := floats.Min(errs[:len(all)])
	for k, r := range all {
		share := 1.0
		if errs[k] > least {
			share = math.Pow(least/errs[k], sharpness)
		}
		if share >= leastShare {
			rules, shares = append(rules, r), append(shares, share)
		}
	}
	floats.Scale(1/floats.Sum(shares), shares)
	return rules, shares
}
