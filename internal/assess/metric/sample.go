package metric

import "math/rand/v2"

// A sample keeps every row while there is room, and then a uniform sample of them,
// by Algorithm R of Vitter, "Random sampling with a reservoir". The zero value is
// empty.
type sample struct {
	cells  []float64 // row after row
	seen   uint64
	random rand.PCG
}

// add offers a row to a sample that has room for so many cells.
func (s *sample) add(room int, row ...float64) {
	s.seen++
	if len(s.cells)+len(row) <= room {
		s.cells = append(s.cells, row...)
		return
	}
	slot := s.random.Uint64() % s.seen
	if start := slot * uint64(len(row)); start < uint64(len(s.cells)) {
		copy(s.cells[start:], row)
	}
}
