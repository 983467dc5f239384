package metric

import (
	"cmp"
	"container/heap"
	"math/rand/v2"
	"slices"

	"github.com/golearnelm/elm/internal/data/csr"
	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/data/table"
)

const (
	enoughRows = 20000   // measure an error to about 1%
	mostCells  = 1 << 22 // filled ones: 64 MiB, and as much again for their columns
)

// A TestSet keeps some rows with their features: all while there is room, and then a
// sample. That favours heavy rows, and its weights give unbiased sums. The method is that
// of Duffield, Lund and Thorup, "Priority sampling for estimation of arbitrary subset sums".
type TestSet struct {
	features  int
	random    *rand.Rand
	kept      byPriority
	cells     int
	threshold float64 // the highest priority that was dropped
}

type testRow struct {
	position int
	priority float64
	x        csr.Row
	truth    Truth
}

// NewTestSet returns an empty set for rows of so many features.
func NewTestSet(features int, random *rand.Rand) *TestSet {
	return &TestSet{features: features, random: random}
}

// Add offers the rows of a batch that follows so many rows. It reads the features of only
// those that it keeps.
func (s *TestSet) Add(truth Truth, before int, read table.SparseReader) error {
	x := &csr.Matrix{Cols: s.features}
	for _, i := range truth.Counted() {
		priority := truth.Weights[i] / (1 - s.random.Float64())
		if priority <= s.threshold {
			continue
		}
		x.Reset()
		if err := read(x, i); err != nil {
			return err
		}
		cells := csr.Row{Columns: slices.Clone(x.Row(0).Columns), Values: slices.Clone(x.Row(0).Values)}
		s.keep(testRow{before + i, priority, cells, truth.Pick([]int{i})})
	}
	return nil
}

func (s *TestSet) keep(r testRow) {
	heap.Push(&s.kept, r)
	s.cells += len(r.x.Columns)
	for len(s.kept) > enoughRows || s.cells > mostCells && len(s.kept) > 1 {
		dropped := heap.Pop(&s.kept).(testRow)
		s.cells, s.threshold = s.cells-len(dropped.x.Columns), dropped.priority
	}
}

// Rows returns the number of rows that are kept.
func (s *TestSet) Rows() int { return len(s.kept) }

// take empties the set, and returns its rows in the order in which they came.
func (s *TestSet) take() (x []csr.Row, truth Truth) {
	slices.SortFunc(s.kept, func(a, b testRow) int { return cmp.Compare(a.position, b.position) })
	var numbers []float64
	for _, r := range s.kept {
		x, numbers = append(x, r.x), append(numbers, r.truth.Numbers.Data...)
		truth.Labels = append(truth.Labels, r.truth.Labels...)
		truth.Weights = append(truth.Weights, max(r.truth.Weights[0], s.threshold))
	}
	truth.Numbers, s.kept = dense.Over(numbers, len(x), len(numbers)/len(x)), nil
	return x, truth
}

// byPriority is a heap with the lowest priority on top.
type byPriority []testRow

func (h byPriority) Len() int           { return len(h) }
func (h byPriority) Less(i, j int) bool { return h[i].priority < h[j].priority }
func (h byPriority) Swap(i, j int)      { h[i], h[j] = h[j], h[i] }
func (h *byPriority) Push(r any)        { *h = append(*h, r.(testRow)) }

func (h *byPriority) Pop() any {
	last := (*h)[len(*h)-1]
	*h = slices.Delete(*h, len(*h)-1, len(*h))
	return last
}
