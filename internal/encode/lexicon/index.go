package lexicon

import "math/bits"

// An Index finds a key in an ascending list. Keys are hashes, so their high bits tell within a
// place or two where they are. Keys that are crowded together cost a binary search.
type Index struct {
	keys   []uint32
	starts []int32 // of the keys with each value of the high bits
	shift  int
}

// NewIndex returns the index of ascending keys, to which it refers.
func NewIndex(keys []uint32) Index {
	high := bits.Len(uint(len(keys)))
	x := Index{keys, make([]int32, 1<<high+1), 32 - high}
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
	high := key >> x.shift
	for lo, hi := int(x.starts[high]), int(x.starts[high+1]); lo < hi; {
		switch middle := (lo + hi) / 2; {
		case x.keys[middle] == key:
			return middle
		case x.keys[middle] < key:
			lo = middle + 1
		default:
			hi = middle
		}
	}
	return -1
}
