package layout

import (
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

// A block is full at so many cells or bytes of text. It then takes about a millisecond, which is
// long beside the waking of a thread, and about fills a core's cache.
const blockCells, blockBytes = 1 << 15, 1 << 19

// Blocks spreads the work on the rows of a pass over all cores. It gathers the rows in blocks,
// and has other goroutines work on each while the pass fills the next. Only one block is worked
// on at a time, and the borders between them depend on the rows alone.
type Blocks struct {
	// Divide returns the work on a block, in parts that may run at the same time. It is called by
	// Add and Flush, when the work on all earlier rows is done. Two parts must not ask a row for the
	// same cell.
	Divide func(rows []Row) (parts int, do func(part int))

	filling, full block

	parts   int64
	do      func(part int)
	taken   atomic.Int64
	helpers sync.WaitGroup
}

// Add takes a copy of a row.
func (b *Blocks) Add(r *Row) {
	b.filling.add(r)
	if b.filling.size >= blockCells || b.filling.bytes >= blockBytes {
		b.begin()
	}
}

// Flush returns when the work on all rows so far is done. A pass must end with it, even if it fails.
func (b *Blocks) Flush() {
	if len(b.filling.rows) > 0 {
		b.begin()
	}
	b.finish()
}

// begin starts the work on the rows that have been gathered.
func (b *Blocks) begin() {
	b.finish()
	b.filling, b.full = b.full.emptied(), b.filling
	parts, do := b.Divide(b.full.rows)
	b.parts, b.do = int64(parts), do
	b.taken.Store(0)
	for range min(runtime.GOMAXPROCS(0)-1, parts) {
		b.helpers.Go(b.takeParts)
	}
}

// finish does the parts that no helper has taken, and waits for the others.
func (b *Blocks) finish() {
	b.takeParts()
	b.helpers.Wait()
}

func (b *Blocks) takeParts() {
	for part := b.taken.Add(1) - 1; part < b.parts; part = b.taken.Add(1) - 1 {
		b.do(int(part))
	}
}

// A block is some rows, and the storage for their slices.
type block struct {
	rows        []Row
	size, bytes int // its rows and cells, and their text

	cells   [][]byte
	text    []byte
	columns []int
	numbers []float64
	times   []time.Time
}

func (b *block) emptied() block {
	return block{rows: b.rows[:0], cells: b.cells[:0], text: b.text[:0], columns: b.columns[:0], numbers: b.numbers[:0], times: b.times[:0]}
}

func (b *block) add(r *Row) {
	bytes := 0
	for _, text := range r.Cells {
		bytes += len(text)
	}
	cells, room := take(&b.cells, len(r.Cells)), take(&b.text, bytes)
	for i, text := range r.Cells {
		if text == nil {
			cells[i] = nil
			continue
		}
		n := copy(room, text)
		cells[i], room = room[:n:n], room[n:]
	}
	b.rows = append(b.rows, Row{
		Line: r.Line, Cells: cells, Sparse: r.Sparse, Fault: r.Fault,
		Columns: copyTo(&b.columns, r.Columns), Numbers: copyTo(&b.numbers, r.Numbers), times: copyTo(&b.times, r.times),
	})
	b.size, b.bytes = b.size+1+len(cells), b.bytes+bytes
}

// take returns the next n elements of a storage. One that is full gives way to a larger one, and
// the slices that were taken from it stay where they are.
func take[T any](storage *[]T, n int) []T {
	if len(*storage)+n > cap(*storage) {
		*storage = make([]T, 0, max(2*cap(*storage), n))
	}
	start := len(*storage)
	*storage = (*storage)[:start+n]
	return (*storage)[start : start+n : start+n]
}

func copyTo[T any](storage *[]T, from []T) []T {
	if len(from) == 0 {
		return nil
	}
	return append(take(storage, len(from))[:0], from...)
}
