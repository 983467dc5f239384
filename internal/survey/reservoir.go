package survey

import (
	"math/rand/v2"
	"slices"

	"github.com/golearnelm/elm/internal/data/csr"
	"github.com/golearnelm/elm/internal/data/table"
)

// A reservoir is a uniform sample of the rows so far: all of them, in order,
// until there are more than its limit. It is Algorithm R of Vitter, "Random sampling
// with a reservoir".
type reservoir struct {
	limit    int
	random   *rand.Rand
	cells    []float64    // each row's features, targets and weight
	sparse   []csr.Matrix // each sparse row's features, which cells then lacks
	source   table.Table  // the one table of the rows, in which their features stay and which cells then lacks; or nil
	index    []int        // each row's number in the source
	ordinals []int        // the number of rows of its class before it
}

// reserve makes room at once for a sample of so many rows, where their number is known.
func (r *reservoir) reserve(rows, width int) {
	rows = min(rows, r.limit)
	r.cells, r.index, r.ordinals = make([]float64, 0, rows*width), make([]int, 0, rows), make([]int, 0, rows)
}

// offer returns the slot and the place for a row's cells, which is nil if it is not sampled.
func (r *reservoir) offer(earlier, index, ordinal, width int) (slot int, cells []float64) {
	slot = earlier
	if earlier < r.limit {
		if len(r.cells)+width > cap(r.cells) {
			r.cells = slices.Grow(r.cells, width*min(max(earlier, 1<<18/width, 1), r.limit-earlier))
		}
		r.cells, r.index, r.ordinals = r.cells[:len(r.cells)+width], append(r.index, 0), append(r.ordinals, 0)
	} else if slot = int(r.random.Uint64() % uint64(earlier+1)); slot >= r.limit {
		return 0, nil
	}
	r.index[slot], r.ordinals[slot] = index, ordinal
	return slot, r.cells[slot*width:][:width]
}
