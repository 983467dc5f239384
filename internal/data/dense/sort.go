package dense

import (
	"cmp"
	"math"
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
	const signBit = 1 << 63
	keys, spare := make([]uint64, len(values)), make([]uint64, len(values))
	var varying uint64
	for i, v := range values {
		// The keys are in the order of the values, with −0 as 0.
		bits := math.Float64bits(v + 0)
		keys[i] = bits ^ (uint64(int64(bits)>>63) | signBit)
		varying |= keys[i] ^ keys[0]
	}
	for shift := 0; shift < 64; shift += 8 {
		if uint8(varying>>shift) == 0 {
			continue
		}
		var places [256]int
		for _, key := range keys {
			places[uint8(key>>shift)]++
		}
		next := 0
		for digit, count := range places {
			places[digit], next = next, next+count
		}
		for _, key := range keys {
			spare[places[uint8(key>>shift)]] = key
			places[uint8(key>>shift)]++
		}
		keys, spare = spare, keys
	}
	for i, key := range keys {
		values[i] = math.Float64frombits(key ^ (uint64(int64(^key)>>63) | signBit))
	}
}
