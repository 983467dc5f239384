package profile

import "hash/fnv"

// Repeats tells how often texts come again, however many there are. It counts those of a random
// part, which it halves whenever that grows too large: Wegman's adaptive sampling, as in Flajolet,
// "On adaptive sampling".
type Repeats struct {
	counts map[uint64]int
	level  int // a text is in the part if its hash begins with so many zeros
	// Bytes is the length of all the cells.
	Bytes int
}

func (r *Repeats) add(text []byte, times int) {
	const most = 1024
	r.Bytes += len(text)
	hash := fnv.New64a()
	hash.Write(text)
	key := hash.Sum64() * 0x9e3779b97f4a7c15 // the last bytes now bear on the first bits too
	if key>>(64-r.level) != 0 {
		return
	}
	if r.counts == nil {
		r.counts = map[uint64]int{}
	}
	r.counts[key] += times
	for len(r.counts) > most {
		r.level++
		for key := range r.counts {
			if key>>(64-r.level) != 0 {
				delete(r.counts, key)
			}
		}
	}
}

// Share returns about the share of the cells whose text came before.
func (r *Repeats) Share() float64 {
	cells := 0
	for _, n := range r.counts {
		cells += n
	}
	return float64(cells-len(r.counts)) / float64(max(cells, 1))
}
