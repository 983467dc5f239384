// Package split divides rows into folds: at random, with each subject's rows together,
// or as periods of time.
package split

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/parallel"
)

// AtRandom returns the fold of each of n rows. It shuffles them, lists them class by
// class, and assigns them to the folds in turn. For a regressor, classes is nil.
func AtRandom(n int, classes []float64, folds int, random *rand.Rand, seed int64) []int {
	order := random.Perm(n)
	if classes != nil {
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(classes[a], classes[b]) })
	}
	assigned := make([]int, n)
	for place, i := range order {
		assigned[i] = parallel.Shard(place, folds, seed)
	}
	return assigned
}

// A group is the rows of one subject.
type group []int

// ByGroup returns the fold of each row, and the number of folds, which is less than
// asked for if there are fewer groups. Rows with equal keys share a fold, and a row
// whose key is NaN is a group of its own. The folds are as alike in size, and in each
// class, as the groups allow. For a regressor, classes is nil.
func ByGroup(keys []float64, classes []float64, folds int, random *rand.Rand) ([]int, int) {
	if classes == nil {
		classes = make([]float64, len(keys))
	}
	groups, totals := gather(keys, classes)
	folds = min(folds, len(groups))

	// The largest groups go first, so that the small ones can even the folds out.
	random.Shuffle(len(groups), func(i, j int) { groups[i], groups[j] = groups[j], groups[i] })
	slices.SortStableFunc(groups, func(a, b group) int { return len(b) - len(a) })

	assigned, sizes, shares := make([]int, len(keys)), make([]int, folds), make([]map[float64]float64, folds)
	for f := range shares {
		shares[f] = make(map[float64]float64)
	}
	for _, g := range groups {
		best, least := 0, math.Inf(1)
		for f := range folds {
			// This is the growth in the sum of the squared shares of the classes.
			var crowding float64
			for _, i := range g {
				crowding += shares[f][classes[i]] / totals[classes[i]]
			}
			if crowding < least || crowding == least && sizes[f] < sizes[best] {
				best, least = f, crowding
			}
		}
		sizes[best] += len(g)
		for _, i := range g {
			assigned[i] = best
			shares[best][classes[i]] += 1 / totals[classes[i]]
		}
	}
	return assigned, folds
}

// gather returns the groups in the order of their first rows, and the rows by class.
func gather(keys []float64, classes []float64) (groups []group, totals map[float64]float64) {
	places := make(map[float64]int) // NaN equals no key
	totals = make(map[float64]float64)
	for i, key := range keys {
		place, ok := places[key]
		if !ok {
			place, groups = len(groups), append(groups, nil)
			places[key] = place
		}
		groups[place] = append(groups[place], i)
		totals[classes[i]]++
	}
	return groups, totals
}

// ByTime returns the period of each row, from 0 for the earliest, and the number of
// periods, which is less than asked for if there are fewer distinct times. Equal times
// share a period, and the periods are as alike in size as that allows. No time may be NaN.
func ByTime(times []float64, periods int) ([]int, int) {
	order := dense.Order(len(times), func(a, b int) int { return cmp.Compare(times[a], times[b]) })
	var starts []int // of each distinct time
	for place, i := range order {
		if place == 0 || times[i] != times[order[place-1]] {
			starts = append(starts, place)
		}
	}
	periods = min(periods, len(starts))

	assigned := make([]int, len(times))
	period, began := 0, 0
	for k, start := range starts {
		end := len(order)
		if k+1 < len(starts) {
			end = starts[k+1]
		}
		// A time opens a new period if its middle row lies beyond this one's fair
		// share, or if the later periods need all the times that are left.
		later := periods - 1 - period
		fair := float64(len(order)-began) / float64(later+1)
		if start > began && later > 0 && (float64(start+end)/2 > float64(began)+fair || len(starts)-k == later) {
			period, began = period+1, start
		}
		for _, i := range order[start:end] {
			assigned[i] = period
		}
	}
	return assigned, periods
}
