package dataset

import (
	"maps"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/golearnelm/elm/dataset/internal/profile"
	"github.com/golearnelm/elm/internal/data/cell"
)

// Whole numbers may measure or only name. The rows of a score or a count thin out smoothly towards
// an end of its range, while those of numbered classes are about even, or rise and fall at random.

// The last word of a target's name may tell which it is.
const (
	classWords    = "class label category type kind species digit letter cluster segment group code id"
	quantityWords = "count score rating star point quality claim visit price amount quantity qty total age day hour minute"
)

// endsIn reports whether the last word of a name is one of some words, or its plural.
func endsIn(name, words string) bool {
	parts := cell.LetterWords(name)
	return len(parts) > 0 && slices.ContainsFunc(strings.Fields(words), func(word string) bool {
		ending, ok := strings.CutPrefix(parts[len(parts)-1], word)
		return ok && (ending == "" || ending == "s" || ending == "es")
	})
}

// dozens is the most values that are classes without being about equally common. Prices repeat too.
const dozens = 120

// areClasses applies the rule that is stated at Summary.Classes, given the rows of each value.
func areClasses(name string, rows map[float64]int) bool {
	values := slices.Sorted(maps.Keys(rows))
	if len(values) == 0 || !cell.AllWhole(values) {
		return false
	}
	d := newSpread(values, rows)
	switch {
	case len(values) <= 2:
		return true
	case d.total < 2*float64(len(values)) || endsIn(name, quantityWords):
		return false
	case endsIn(name, classWords) && len(values) <= dozens:
		return len(values) <= profile.FewValues || !d.thinsOut()
	case len(values) >= 5 && d.inRoundSteps():
		return false
	case len(values) <= profile.FewValues:
		return !d.thinsOut()
	}
	return d.manyClasses()
}

// A spread is the rows of each of some whole values, in ascending order.
type spread struct {
	values, counts []float64
	total          float64
}

func newSpread(values []float64, rows map[float64]int) spread {
	d := spread{values: values}
	for _, v := range values {
		d.counts, d.total = append(d.counts, float64(rows[v])), d.total+float64(rows[v])
	}
	return d
}

// inRoundSteps reports whether nearly all values are a multiple of five or one less, as prices do.
func (d spread) inRoundSteps() bool {
	var round float64
	for _, v := range d.values {
		if math.Mod(v, 5) == 0 || math.Mod(v+1, 5) == 0 {
			round++
		}
	}
	return round >= 0.9*float64(len(d.values))
}

// exceeds reports whether one count is a factor above another, and beyond chance.
func exceeds(a, b, factor float64) bool { return a >= factor*b && a-b > 3*math.Sqrt(a+b) }

// valleys counts how often the rows fall and rise again, from value lo to value hi-1. A number
// that is skipped has none.
func (d spread) valleys(lo, hi int) (n int) {
	peak, floor := 0.0, math.Inf(1)
	for i := lo; i < hi; i++ {
		if i > lo && d.values[i] > d.values[i-1]+1 {
			floor = 0
		}
		count := d.counts[i]
		switch {
		case exceeds(peak, floor, 2) && exceeds(count, floor, 2):
			n, peak, floor = n+1, count, count
		case count > peak:
			peak, floor = count, count
		default:
			floor = min(floor, count)
		}
	}
	return n
}

// thinsOut reports whether a few values are spread as a score or a count is.
func (d spread) thinsOut() bool {
	n, peak := len(d.values), slices.Max(d.counts)
	first, last := d.counts[0], d.counts[n-1]
	switch {
	case n == 3: // any three counts have some order, so only those of a rare event tell
		return slices.Equal(d.values, []float64{0, 1, 2}) && exceeds(first, d.counts[1], 4) && d.counts[1] >= 3*last
	case n == 4:
		return d.valleys(0, n) == 0 && exceeds(peak, min(first, last), 10)
	case slices.Equal(d.values, []float64{1, 2, 3, 4, 5}): // stars, of which people favour both ends
		return d.valleys(1, n) == 0 && exceeds(peak, slices.Min(d.counts), 1.5)
	}
	// Zeros are often in excess, and the highest value may stand for all above it.
	lo, hi := 0, n
	if d.values[0] == 0 && n > 5 {
		lo++
	}
	if n > 7 {
		hi--
	}
	return d.valleys(lo, hi) == 0 && exceeds(peak, min(first, last, d.counts[hi-1]), 5)
}

// manyClasses reports whether many values are classes: none is rare, and they are about equally
// common or, if there are only dozens, as uneven as chance makes them.
func (d spread) manyClasses() bool {
	const leastRows = 5
	n, sorted := len(d.values), slices.Sorted(slices.Values(d.counts))
	if d.values[n-1]-d.values[0] == float64(n-1) && sorted[0] >= leastRows && !exceeds(sorted[n-1], sorted[0], 2) {
		return true
	}
	return n <= dozens && sorted[n/10] >= leastRows && (d.valleys(0, n) >= n/6 || d.ragged())
}

// ragged reports whether the values are uneven beyond chance, and the rows of one tell nothing of
// those of the next. The mean squared step is then twice the variance (von Neumann, "Distribution of
// the ratio of the mean square successive difference to the variance"); along a curve it is near 0.
func (d spread) ragged() bool {
	const leastRatio = 1.3 // which chance exceeds 19 times in 20, from 20 values on
	if mean, variance := stat.MeanVariance(d.counts, nil); variance < 2*mean {
		return false
	}
	n, logs := len(d.counts), make([]float64, len(d.counts))
	for i, count := range d.counts {
		logs[i] = math.Log(count)
	}
	steps := floats.Distance(logs[1:], logs[:n-1], 2)
	return steps*steps/float64(n-1) > leastRatio*stat.Variance(logs, nil)
}
