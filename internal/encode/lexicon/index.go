package lexicon

import (
	"math/bits"
	"slices"
)

// An Index finds a key in an ascending list. Keys are hashes, so their high bits tell within a
// place or two where they are. Keys that are crowded together cost a binary search.
type Index struct {
	keys   []uint32
	starts []int32 // of the keys with each value of the high bits
	shift  uint
}

// NewIndex returns the index of ascending keys, to which it refers.
func NewIndex(keys []uint32) Index {
	high := bits.Len(uint(len(keys)))
	x := Index{keys, make([]int32, 1<<high+1), uint(32 - high)}
	for _, key := range keys {
		x.starts[key>>x.shift+1]++
	}
	for i := range x.starts[1:] {
		x.starts[i+1] += x.starts[i]
	}
	return x
}

// Find returns the position of a key, or −1.
func (x *Index) Find(key uint32) int {
	var place [1]int32
	x.FindAll(place[:], []uint32{key})
	return int(place[0])
}

// FindAll stores the position of each key in places, or −1. No usual branch depends on where a
// key is, so their reads of memory overlap.
func (x *Index) FindAll(places []int32, keys []uint32) {
	all, starts, shift := x.keys, x.starts, x.shift
	places = places[:len(keys)]
	for i, key := range keys {
		places[i] = starts[key>>shift]
	}
	for i, key := range keys {
		k := int(places[i])
		if k+4 > len(all) || all[k+3] < key {
			places[i] = x.search(key)
			continue
		}
		near := (*[4]uint32)(all[k:])
		n := count(near[0] < key) + count(near[1] < key) + count(near[2] < key)
		places[i] = int32(k+n) | -int32(count(near[n] != key))
	}
}

// search finds a key among all that share its high bits.
func (x *Index) search(key uint32) int32 {
	lo, hi := x.starts[key>>x.shift], x.starts[key>>x.shift+1]
	k, found := slices.BinarySearch(x.keys[lo:hi], key)
	if !found {
		return -1
	}
	return lo + int32(k)
}

// count returns 1 for true, and 0 for false.
func count(b bool) int {
	if b {
		return 1
	}
	return 0
}
