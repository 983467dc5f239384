package survey

import (
	"cmp"
	"context"
	"math"
	"math/bits"
	"slices"
	"strings"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/data/table"
	"github.com/golearnelm/elm/internal/encode"
	"github.com/golearnelm/elm/parallel"
)

// A held-out row must not have its twin among the training rows, or validation rewards learning
// them by heart. Rows of a few discrete values are no such copies: they repeat by chance, and new
// rows will too.

// WithoutCopies returns the same problem with the copies of each row merged into one row of their
// total weight. If the rows are not all in memory on one rank, copies share a fold instead. It
// returns s itself if there are hardly any.
func (s *Set) WithoutCopies(ctx context.Context) (*Set, error) {
	const leastShare = 0.01 // of the rows; fewer move no choice
	const chunkRows = 4096
	b := s.Sample
	if b.Sparse != nil { // their copies always share a fold
		return s, nil
	}
	digests := make([]uint64, b.Len())
	_ = table.Chunks(b.Len(), chunkRows, func(_, lo, hi int) error {
		for i := lo; i < hi; i++ {
			digests[i] = b.digest(i)
		}
		return nil
	})
	found := []float64{0}
	if share := shareOfCopies(digests); share >= leastShare && s.resampled(int(math.Round((1-share)*float64(b.Len()))), b.Len()) {
		found[0] = 1
	}
	if err := s.Group.AllReduce(ctx, found); err != nil || found[0] == 0 {
		return s, err
	}
	if s.Group.Size() > 1 || !s.Whole() {
		joined := *s
		joined.foldsByContent = true
		return &joined, nil
	}
	firsts := make(map[uint64]int, b.Len())
	kept, weights := make([]int, 0, b.Len()), make([]float64, b.Len())
	for i, w := range b.W {
		first := firstOf(firsts, digests[i], i)
		if first == i {
			kept = append(kept, i)
		}
		weights[first] += w
	}
	b.W = weights
	b = b.Pick(kept)
	for place, i := range dense.Order(b.Len(), func(i, j int) int { return cmp.Compare(b.Place[i], b.Place[j]) }) {
		b.Place[i] = place
	}
	return s.Of(b), nil
}

// shareOfCopies returns the share of the digests that repeat an earlier one. Among very many it
// looks only at a part of their range, which has all copies of a row or none.
func shareOfCopies(digests []uint64) float64 {
	const enough = 1 << 16
	most, looked := math.MaxUint64/uint64(1+len(digests)/enough), 0
	seen := make(map[uint64]bool, min(len(digests), enough))
	for _, digest := range digests {
		if digest <= most {
			seen[digest] = true
			looked++
		}
	}
	return float64(looked-len(seen)) / float64(max(looked, 1))
}

// firstOf returns the first row with a digest, which is the given one if the digest is new.
func firstOf(firsts map[uint64]int, digest uint64, row int) int {
	first, seen := firsts[digest]
	if !seen {
		first, firsts[digest] = row, row
	}
	return first
}

// digest returns a hash of row i: of its inputs and targets, or of a sparse row's inputs.
func (b Block) digest(i int) (hash uint64) {
	if b.Sparse == nil {
		return hashed(hashed(0, dense.Row(b.X, i)...), dense.Row(b.T, i)...)
	}
	row := b.Sparse.Row(i)
	for k, j := range row.Columns {
		hash = hashed(hash, float64(j), row.Values[k])
	}
	return hash
}

// hashed returns a hash with some more values in it.
func hashed(hash uint64, values ...float64) uint64 {
	for _, v := range values {
		if math.IsNaN(v) { // as −0 is 0, every NaN is one value
			v = math.MaxFloat64
		}
		high, low := bits.Mul64(hash^math.Float64bits(v+0)^0xa0761d6478bd642f, 0x9e3779b97f4a7c15)
		hash = high ^ low
	}
	return hash
}

// Fewer distinct rows, or more copies of each, are a designed experiment.
const leastDistinct, mostCopies = 20, 10

// IsSentence reports whether a text has so many words that it does not repeat by chance.
func IsSentence(text string) bool {
	const leastSpaces = 4
	return strings.Count(text, " ") >= leastSpaces
}

// IsProse reports whether most of a column's texts are sentences.
func IsProse(sentences, texts int) bool { return sentences >= leastDistinct && 2*sentences > texts }

// resampled reports whether rows like the sample's, of which so many are distinct, repeat by more
// than chance.
func (s *Set) resampled(distinct, rows int) bool {
	return distinct >= leastDistinct && rows <= mostCopies*distinct && (s.Prose || s.varied(distinct))
}

// varied reports whether the inputs, with a regressor's targets, have enough values for a hundred
// times so many rows, and one has more than a rating scale.
func (s *Set) varied(rows int) bool {
	parts := []dense.Matrix{s.Sample.X}
	if s.Schema.Task() == table.Regression {
		parts = append(parts, s.Sample.T)
	}
	combinations, most := 1.0, 0
	for _, m := range parts {
		for j := range m.Cols {
			values := slices.DeleteFunc(dense.Clone(dense.Columns(m, j, j+1)).Data, math.IsNaN)
			dense.Sort(values)
			n := max(len(slices.Compact(values)), 1)
			combinations, most = combinations*float64(n), max(most, n)
			if most > 16 && combinations >= 100*float64(rows) {
				return true
			}
		}
	}
	return false
}

// longRow is the number of cells from which a sparse row does not repeat by chance.
const longRow = 10

// joinCopies moves the copies of each row of the sample to one fold, out of so many.
func (s *Set) joinCopies(folds []int, count int) {
	b, firsts := s.Sample, make(map[uint64]int)
	for i := range folds {
		switch {
		case s.foldsByContent:
			folds[i] = int((b.digest(i) ^ uint64(s.Seed)) % uint64(count))
		case b.Sparse != nil && len(b.Sparse.Row(i).Columns) >= longRow:
			folds[i] = folds[firstOf(firsts, b.digest(i), i)]
		}
	}
}

// copyKeys returns a key for each row of the input's table, which copies share, or nil if there
// are none. A row that stands alone may have NaN.
func (in Input) copyKeys(ctx context.Context) ([]float64, error) {
	const sampleRows, blockRows = 4096, 256
	in.Source, in.Group, in.Progress = table.One(in.Table), parallel.Alone(), func(string, int, int) {}
	in.Sparse = table.SparseOf(in.Table) != nil
	s, err := New(ctx, in, nil, func(int) int { return sampleRows })
	if err != nil {
		return nil, err
	}
	schema, err := s.Schema(ctx, Rules{Scaling: encode.Unscaled})
	if err != nil {
		return nil, err
	}
	encoded := s.Cells
	if in.Sparse {
		encoded = s.Set
	}
	set, err := encoded(ctx, schema)
	if err != nil {
		return nil, err
	}
	// Where the other cells cannot tell the rows apart, their sentences do. The set lacks those that come once.
	prose := slices.DeleteFunc(encode.Columns(s.features), func(c table.Column) bool {
		others := slices.DeleteFunc(slices.Clone(c.Categories), IsSentence)
		return !IsProse(len(c.Categories)-len(others), len(c.Categories))
	})
	if len(prose) > 0 && set.varied(set.Rows) {
		prose = nil
	}
	readTexts, err := table.Select(in.Table, prose)
	if err != nil {
		return nil, err
	}
	set.Prose = len(prose) > 0
	texts := make([]float64, len(prose))
	keys, firsts, copies := slices.Repeat([]float64{math.NaN()}, in.Table.Rows()), make(map[uint64]int), 0
	for b, err := range set.Blocks(ctx, "", blockRows) {
		if err != nil {
			return nil, err
		}
		for i, row := range b.Index {
			if b.Sparse != nil && len(b.Sparse.Row(i).Columns) < longRow {
				continue
			}
			if err := readTexts(texts, row); err != nil {
				return nil, err
			}
			keys[row] = float64(firstOf(firsts, hashed(b.digest(i), texts...), row))
			if keys[row] != float64(row) {
				copies++
			}
		}
	}
	if copies == 0 || !in.Sparse && !set.resampled(set.Rows-copies, set.Rows) {
		return nil, nil
	}
	return keys, nil
}
