package lookup

import (
	"math"
	"slices"
	"sort"
)

// Knots is some lists of ascending numbers, laid out so that a number's place in one is
// found by comparing it with all at once. The zero value has no lists.
type Knots struct {
	values []float32
	spans  []span
}

// knotLanes is the number of knots in the widest register. Each list is filled up to a
// multiple of it with NaN, which is never counted.
const knotLanes = 16

// Append adds a list, rounded to float32.
func (k *Knots) Append(sorted []float64) {
	start := len(k.values)
	for _, v := range sorted {
		k.values = append(k.values, float32(v))
	}
	k.values = append(k.values, slices.Repeat([]float32{float32(math.NaN())}, knotLanes-1-(len(sorted)+knotLanes-1)%knotLanes)...)
	k.spans = append(k.spans, span{start, len(k.values)})
}

// Count sets counts[i] to the number of knots of list first+i that are at most values[i].
func (k *Knots) Count(counts []int32, values []float32, first int) {
	require(len(counts) == len(values))
	count(counts, values, k.values, k.spans[first:len(k.spans):len(k.spans)][:len(values)])
}

func countGo(counts []int32, values, knots []float32, spans []span) {
	for i, v := range values {
		list := knots[spans[i].start:spans[i].end]
		counts[i] = int32(sort.Search(len(list), func(k int) bool { return !(list[k] <= v) }))
	}
}
