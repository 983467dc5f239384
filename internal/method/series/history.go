package series

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/data/dense"
)

// A history is the bins of one series and target. The mean of a bin is its total over its weight.
type history struct{ rows, weights, totals []float64 }

// historyOf returns that of a target in a series' sums, without its wild bins.
func historyOf(sums dense.Matrix, target int) history {
	h := history{dense.Row(sums, rowsRow), dense.Row(sums, weightRow), dense.Row(sums, firstTotal+target)}
	// A code for a missing value lies many ranges away from the other bins, which no season does.
	const leastBins, ranges = 12, 10
	var means []float64
	for b, w := range h.weights {
		if w > 0 {
			means = append(means, h.totals[b]/w)
		}
	}
	if len(means) < leastBins {
		return h
	}
	slices.Sort(means)
	outer := max(len(means)/20, 1)
	low, high := means[outer], means[len(means)-1-outer]
	low, high = low-ranges*(high-low), high+ranges*(high-low)
	if low == high || means[0] >= low && means[len(means)-1] <= high {
		return h
	}
	h = history{slices.Clone(h.rows), slices.Clone(h.weights), slices.Clone(h.totals)}
	for b, w := range h.weights {
		if h.totals[b] < low*w || h.totals[b] > high*w {
			h.rows[b], h.weights[b], h.totals[b] = 0, 0, 0
		}
	}
	return h
}

func (h history) first(bins int) history {
	return history{h.rows[:bins], h.weights[:bins], h.totals[:bins]}
}

// span returns the first and the last bin that have rows. There must be one.
func (h history) span() (first, last int) {
	first, last = slices.IndexFunc(h.weights, func(w float64) bool { return w > 0 }), len(h.weights)-1
	for h.weights[last] == 0 {
		last--
	}
	return first, last
}

func (h history) mean() float64 { return floats.Sum(h.totals) / floats.Sum(h.weights) }

// A season has the effect of each bin of a cycle: a factor if it is relative, and else a term.
type season struct {
	effects  []float64
	relative bool
}

func noSeason(cycle int, relative bool) season {
	s := season{make([]float64, cycle), relative}
	if relative {
		floats.AddConst(1, s.effects)
	}
	return s
}

// remove returns a history without the season. A quiet season's bins then weigh less, and so its
// zeros do no harm.
func (s season) remove(h history) history {
	if len(s.effects) == 1 {
		return h
	}
	h.weights, h.totals = slices.Clone(h.weights), slices.Clone(h.totals)
	for b, w := range h.weights {
		if effect := s.effects[b%len(s.effects)]; s.relative {
			h.weights[b] = w * effect
		} else {
			h.totals[b] -= w * effect
		}
	}
	return h
}

// apply returns the mean to expect of a bin at a level.
func (s season) apply(level float64, bin int) float64 {
	if s.relative {
		return level * s.effects[bin%len(s.effects)]
	}
	return level + s.effects[bin%len(s.effects)]
}

// A point is a level at a position.
type point struct{ position, level float64 }

// A line runs through the means of a history's windows, from the earliest.
type line []point

// lineOf returns the line of a history that has rows. Windows count back from its last bin, and
// grow until they have enough rows. The first overlaps the second, so that it too is whole.
func lineOf(h history, window int) (l line) {
	first, last := h.span()
	for hi := last + 1; hi > first; {
		lo := hi - window
		for lo > first && floats.Sum(h.rows[lo:hi]) < LeastRows {
			lo -= window
		}
		if lo < first {
			lo, hi = first, min(max(first+window, hi), last+1)
		}
		var weight, moment float64
		for b := lo; b < hi; b++ {
			weight, moment = weight+h.weights[b], moment+h.weights[b]*float64(b)
		}
		p := point{moment / weight, floats.Sum(h.totals[lo:hi]) / weight}
		if len(l) == 0 || floats.Sum(h.rows[lo:hi]) >= LeastRows && p.position < l[len(l)-1].position-float64(window)/6 {
			l = append(l, p)
		}
		hi = lo
	}
	slices.Reverse(l)
	return l
}

// at returns the level at a position. Past its ends the line goes straight on.
func (l line) at(position float64) float64 {
	if len(l) == 1 {
		return l[0].level
	}
	k, _ := slices.BinarySearchFunc(l, position, func(p point, position float64) int { return cmp.Compare(p.position, position) })
	k = min(max(k, 1), len(l)-1)
	a, b := l[k-1], l[k]
	return a.level + (b.level-a.level)*(position-a.position)/(b.position-a.position)
}

// seasonalSums gather how far the bins of a cycle lie from their lines.
type seasonalSums struct{ actual, expected, cycles []float64 }

func newSeasonalSums(cycle int) seasonalSums {
	return seasonalSums{make([]float64, cycle), make([]float64, cycle), make([]float64, cycle)}
}

// seasonHalfLife is the age, in cycles, at which a bin counts half for the season.
const seasonHalfLife = 4

// add takes in a history and its line. One that repeats no part of the cycle cannot tell its
// season from its growth.
func (s seasonalSums) add(h history, l line, relative bool) {
	if len(l) < 2 {
		return
	}
	cycle := len(s.cycles)
	recency, decay := 1.0, math.Exp2(-1/float64(seasonHalfLife*cycle))
	for b := len(h.weights) - 1; b >= 0; b-- {
		w, level, k := h.weights[b], l.at(float64(b)), b%cycle
		switch {
		case w == 0 || relative && level <= 0:
		case relative:
			s.actual[k], s.expected[k], s.cycles[k] = s.actual[k]+recency*h.totals[b], s.expected[k]+recency*w*level, s.cycles[k]+recency
		default:
			s.actual[k], s.expected[k], s.cycles[k] = s.actual[k]+recency*(h.totals[b]-w*level), s.expected[k]+recency*w, s.cycles[k]+recency
		}
		recency *= decay
	}
}

// season returns the season that the sums show, drawn towards another that counts as one cycle.
func (s seasonalSums) season(prior season) season {
	const leastFactor = 0.01
	own := season{slices.Clone(prior.effects), prior.relative}
	for k, cycles := range s.cycles {
		if s.expected[k] > 0 {
			own.effects[k] = (cycles*s.actual[k]/s.expected[k] + prior.effects[k]) / (cycles + 1)
		}
		if own.relative {
			own.effects[k] = max(own.effects[k], leastFactor)
		}
	}
	if mean := floats.Sum(own.effects) / float64(len(own.effects)); own.relative {
		floats.Scale(1/mean, own.effects)
	} else {
		floats.AddConst(-mean, own.effects)
	}
	return own
}
