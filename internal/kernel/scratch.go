package kernel

import (
	"math/bits"
	"sync"
	"unsafe"
)

// lineFloats is the number of float64 values in a cache line.
const lineFloats = 8

// Aligned returns n zeros that start at a cache line.
func Aligned(n int) []float64 {
	data := make([]float64, n+lineFloats-1)
	skip := int(-uintptr(unsafe.Pointer(&data[0])) / 8 % lineFloats)
	return data[skip:][:n]
}

// Scratch is working memory on loan from a pool.
type Scratch struct {
	// Data starts at a cache line, and holds whatever its last user left.
	Data []float64
	pool *sync.Pool
}

// pools[c] holds buffers of 2ᶜ values.
var pools [bits.UintSize]sync.Pool

// Borrow returns scratch of length n.
func Borrow(n int) *Scratch {
	class := bits.Len(uint(max(n, 1) - 1))
	s, ok := pools[class].Get().(*Scratch)
	if !ok {
		s = &Scratch{Data: Aligned(1 << class), pool: &pools[class]}
	}
	s.Data = s.Data[:n]
	return s
}

// Release gives s back. It must not be used afterwards.
func (s *Scratch) Release() { s.pool.Put(s) }
