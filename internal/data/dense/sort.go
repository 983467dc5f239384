package dense

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
)

// Indexes returns 0, 1, …, n − 1.
func Indexes(n int) []int {
	list := make([]int, n)
	for i := range list {
		list[i] = i
	}
	return list
}

// Order returns the indexes below n, sorted. Equal ones stay in their order.
func Order(n int, compare func(i, j int) int) []int {
	list := Indexes(n)
	slices.SortFunc(list, func(i, j int) int { return cmp.Or(compare(i, j), cmp.Compare(i, j)) })
	return list
}

// Sort sorts numbers by radix, which for thousands of values is several times as fast
// as comparing them. It leaves NaN at either end.
func Sort(values []float64) {
	keys := sortKeys(values, nil)
	for i, key := range keys {
		values[i] = math.Float64frombits(key ^ (uint64(int64(^key)>>63) | signBit))
	}
}

// OrderOf is [Order] for the indexes of some numbers, as [Sort] would arrange those.
func OrderOf(values []float64) []int {
	order := Indexes(len(values))
	sortKeys(values, order)
	return order
}

const signBit = 1 << 63

// sortKeys returns, in ascending order, integers that have the order of the values, with −0 as 0.
// Unless order is nil, its elements make the same moves.
func sortKeys(values []float64, order []int) []uint64 {
	keys, spare := make([]uint64, len(values)), make([]uint64, len(values))
	var varying uint64
	for i, v := range values {
		key := math.Float64bits(v + 0)
		keys[i] = key ^ (uint64(int64(key)>>63) | signBit)
		varying |= keys[i] ^ keys[0]
	}
	from, to := order, make([]int, len(order))
	for varying != 0 {
		shift := bits.TrailingZeros64(varying)
		varying &^= 0xff << shift
		var places [256]int
		for _, key := range keys {
			places[uint8(key>>shift)]++
		}
		next := 0
		for digit, count := range &places {
			places[digit], next = next, next+count
		}
		for i, key := range keys {
			place := &places[uint8(key>>shift)]
			spare[*place] = key
			if order != nil {
				to[*place] = from[i]
			}
			*place++
		}
		keys, spare, from, to = spare, keys, to, from
	}
	copy(order, from)
	return keys
}

// CountBelow returns how many of some ascending numbers are less than v. It is a binary search
// without branches, which a processor could not predict.
func CountBelow(sorted []float64, v float64) (count int) {
	for n := len(sorted); n > 0; n /= 2 {
		half, below := n-n/2, 0
		if sorted[count+half-1] < v {
			below = 1
		}
		count += half * below
	}
	return count
}
