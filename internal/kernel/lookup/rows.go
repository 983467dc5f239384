// Package lookup holds the inner loops of a network whose input weights are a
// table: a data row is a short list of table rows with weights, and the
// pre-activations of its neurons are the weighted sum of those table rows. Row 0
// of a table is the bias, which every data row takes once.
//
// The arithmetic is in float32, on [Width] neurons at a time, in assembly where
// the processor allows and in plain Go elsewhere. It follows the active set of
// package kernel. Every function checks its operands before it enters assembly,
// and panics if they do not fit together.
package lookup

import (
	"cmp"
	"slices"
	"unsafe"

	"github.com/golearnelm/elm/internal/memory"
	"github.com/golearnelm/elm/parallel"
)

//go:generate go run -C ../gen/lookup .

// Width is the number of neurons that are computed together.
const Width = 64

// A Vector has a number for each of Width neurons.
type Vector [Width]float32

// Aligned returns n zero values that start at a cache line. T is [Vector] or
// [Weights].
func Aligned[T Vector | Weights](n int) []T {
	const line = 64
	var value T
	storage := make([]T, n+1)
	start := unsafe.Pointer(&storage[0])
	skip := -uintptr(start) % line % unsafe.Sizeof(value)
	return unsafe.Slice((*T)(unsafe.Add(start, skip)), n)
}

// An Entry is one look-up: a row of a table, and the factor on it.
type Entry struct {
	Row    uint32
	Weight float32
}

// Rows is a list of data rows, each of which is a list of entries. The zero
// value is an empty list.
type Rows struct {
	entries []Entry
	spans   []span
	last    uint32 // the highest table row of any entry
}

// A span is the place of a data row among the entries, or of a list among the knots.
type span struct{ start, end int }

// NewRows returns an empty list with room for so many rows and entries.
func NewRows(rows, entries int) *Rows {
	r := &Rows{entries: make([]Entry, 0, entries), spans: make([]span, 0, rows)}
	// The rows are read in a random order, and on small pages each would miss the cache of addresses.
	memory.AskForHugePages(r.entries[:entries])
	memory.AskForHugePages(r.spans[:rows])
	return r
}

// Len returns the number of rows.
func (r *Rows) Len() int { return len(r.spans) }

// Append adds a copy of a row.
func (r *Rows) Append(row []Entry) {
	for _, e := range row {
		r.last = max(r.last, e.Row)
	}
	r.spans = append(r.spans, span{len(r.entries), len(r.entries) + len(row)})
	r.entries = append(r.entries, row...)
}

// AppendAll adds n rows of at most so many entries each, on all cores. row appends those of
// row i to dst, which has the room for them.
func (r *Rows) AppendAll(n, most int, row func(dst []Entry, i int) ([]Entry, error)) error {
	const chunkRows = 2048
	first, start := len(r.spans), len(r.entries)
	r.spans, r.entries = slices.Grow(r.spans, n)[:first+n], slices.Grow(r.entries, n*most)[:start+n*most]
	chunks := (n + chunkRows - 1) / chunkRows
	errs, lasts := make([]error, chunks), make([]uint32, chunks)
	parallel.For(chunks, func(c int) {
		end, last := start+c*chunkRows*most, r.last
		for i := c * chunkRows; i < min((c+1)*chunkRows, n); i++ {
			entries, err := row(r.entries[end:end:end+most], i)
			if err != nil {
				errs[c] = err
				return
			}
			for _, e := range entries {
				last = max(last, e.Row)
			}
			r.spans[first+i], end = span{end, end + len(entries)}, end+len(entries)
		}
		lasts[c] = last
	})
	r.last = slices.Max(append(lasts, r.last))
	if n > 0 {
		r.entries = r.entries[:r.spans[first+n-1].end]
	}
	return cmp.Or(errs...)
}

// Row returns the entries of row i, which the caller must not change.
func (r *Rows) Row(i int) []Entry { return r.entries[r.spans[i].start:r.spans[i].end] }

// Reset empties the list and keeps its storage.
func (r *Rows) Reset() { *r = Rows{entries: r.entries[:0], spans: r.spans[:0]} }

// A Batch is some rows of a list, in any order. The zero value is empty.
type Batch struct {
	rows  Rows
	count int
	own   []Entry // for Narrow
}

// lookAhead is how many rows ahead the assembly asks for entries from memory. A
// batch has that many spans after its last.
const lookAhead = 4

// resize makes the batch n empty rows.
func (b *Batch) resize(n int) {
	b.rows.spans, b.count = append(b.rows.spans[:0], make([]span, n+lookAhead)...), n
}

// Pick makes the batch the listed rows of r. It reuses the batch's storage.
func (b *Batch) Pick(r *Rows, list []int32) {
	b.resize(len(list))
	all, spans := r.spans, b.rows.spans[:len(list)]
	for place, i := range list {
		spans[place] = all[i]
	}
	b.rows.entries, b.rows.last = r.entries, r.last
}

// Narrow makes the batch a copy of another, with only the entries that are of table rows lo to
// hi-1, and of its rows at the kept places.
func (b *Batch) Narrow(from *Batch, kept []int32, lo, hi int) {
	b.resize(from.count)
	own, n := b.own, 0
	for _, place := range kept {
		row, start := from.rows.Row(int(place)), n
		own = slices.Grow(own[:n], len(row))[:n+len(row)]
		for _, e := range row {
			own[n] = e
			if e.Row-uint32(lo) < uint32(hi-lo) {
				n++
			}
		}
		b.rows.spans[place] = span{start, n}
	}
	b.own, b.rows.entries, b.rows.last = own, own[:n], from.rows.last
}

func require(ok bool) {
	if !ok {
		panic("lookup: the operands do not fit together")
	}
}
