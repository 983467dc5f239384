package survey

import (
	"cmp"
	"encoding/binary"
	"hash/fnv"
	"math"
	"math/bits"
	"slices"

	"github.com/golearnelm/elm/internal/data/csr"
	"github.com/golearnelm/elm/internal/data/dense"
)

// WithoutCopies returns the same problem with the copies of each row merged into
// one row of their total weight. Otherwise a held-out row has its twin among the
// training rows, and validation rewards learning them by heart.
//
// It returns s itself unless s is all in memory on one rank, and its rows look
// resampled: many are repeated, none of them very often on average, although the
// columns are too fine-grained for that to be chance. Rows of a few discrete inputs
// do repeat by chance, and new rows will too.
func (s *Set) WithoutCopies() *Set {
	const leastRows, mostCopies = 20, 10 // fewer rows, or more copies of each, are a designed experiment
	b := s.Sample
	if s.Group.Size() > 1 || !s.Whole() || b.Sparse != nil || 5*leastDistinct(b) > 4*b.Len() {
		return s
	}
	compare := func(i, j int) int {
		if c := slices.Compare(dense.Row(b.T, i), dense.Row(b.T, j)); c != 0 {
			return c
		}
		return slices.Compare(dense.Row(b.X, i), dense.Row(b.X, j))
	}
	var kept []int
	weights := make([]float64, b.Len())
	for _, i := range order(b.Len(), compare) {
		if len(kept) == 0 || compare(kept[len(kept)-1], i) != 0 {
			kept = append(kept, i)
		}
		weights[kept[len(kept)-1]] += b.W[i]
	}
	if n := len(kept); n < leastRows || 5*n > 4*b.Len() || mostCopies*n < b.Len() {
		return s
	}
	slices.Sort(kept)
	b.W = weights
	if b = b.Pick(kept); !fineGrained(b, len(s.Schema.Scale) > 0) {
		return s
	}
	for place, i := range order(b.Len(), func(i, j int) int { return cmp.Compare(b.Place[i], b.Place[j]) }) {
		b.Place[i] = place
	}
	return s.Of(b)
}

// leastDistinct returns a number of rows that certainly differ, which is within a few percent of
// all that do. It spares most data the sorting of its rows.
func leastDistinct(b Block) (distinct int) {
	seen := make([]bool, 16*b.Len())
	for i := range b.Len() {
		var hash uint64
		for _, m := range [...]dense.Matrix{b.X, b.T} {
			for _, v := range dense.Row(m, i) {
				if math.IsNaN(v) { // as −0 is 0, every NaN is one value
					v = math.MaxFloat64
				}
				hash = bits.RotateLeft64((hash^math.Float64bits(v+0))*0x9e3779b97f4a7c15, 27)
			}
		}
		if place := hash % uint64(len(seen)); !seen[place] {
			seen[place] = true
			distinct++
		}
	}
	return distinct
}

// order returns the indexes below n, sorted. Equal ones stay in their order.
func order(n int, compare func(i, j int) int) []int {
	list := make([]int, n)
	for i := range list {
		list[i] = i
	}
	slices.SortFunc(list, func(i, j int) int { return cmp.Or(compare(i, j), cmp.Compare(i, j)) })
	return list
}

// fineGrained reports whether the inputs, and if asked the targets, have enough
// values for a hundred times as many rows, and one has more than a rating scale.
func fineGrained(b Block, targets bool) bool {
	parts := []dense.Matrix{b.X}
	if targets {
		parts = append(parts, b.T)
	}
	combinations, most := 1.0, 0
	for _, m := range parts {
		for j := range m.Cols {
			values := dense.Clone(dense.Columns(m, j, j+1)).Data
			slices.Sort(values)
			n := len(slices.Compact(values))
			combinations, most = combinations*float64(n), max(most, n)
		}
	}
	return most > 16 && combinations >= 100*float64(b.Len())
}

// joinCopies moves the copies of a long sparse row to the fold of the first, since validation
// would otherwise reward learning them by heart. Short rows repeat by chance.
func joinCopies(folds []int, x *csr.Matrix) {
	const longRow = 10
	first := make(map[uint64]int)
	for i := range folds {
		if row := x.Row(i); len(row.Columns) >= longRow {
			key := digest(row)
			if fold, seen := first[key]; seen {
				folds[i] = fold
			}
			first[key] = folds[i]
		}
	}
}

func digest(row csr.Row) uint64 {
	bytes := make([]byte, 0, csr.CellBytes*len(row.Columns))
	for k, j := range row.Columns {
		bytes = binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(bytes, uint64(j)), math.Float64bits(row.Values[k]))
	}
	hash := fnv.New64a()
	hash.Write(bytes)
	return hash.Sum64()
}
