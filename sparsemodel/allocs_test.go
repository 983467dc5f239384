//go:build !race

package sparsemodel_test

import (
	"testing"

	"github.com/golearnelm/elm/sparsemodel"
)

// The race detector makes sync.Pool drop what it is given.
func TestOneRowDoesNotAllocate(t *testing.T) {
	for g := range sparsemodel.Power + 1 {
		s := shape{g, mixed, 100, 6}
		m, row, dst := s.model(), s.rows(1, 0.3).RawRowView(0), make([]float64, 6)
		allocations := testing.AllocsPerRun(20, func() {
			row[1] = m.Category(1, "kind1")
			must(0, m.Scores(dst, row))
			must(0, m.Probabilities(dst, row))
			must(m.Label(row))
			must(0, m.SparseScores(dst, []int{0, 3}, []float64{0.5, 1}))
		})
		if allocations != 0 {
			t.Errorf("%v: %v allocations", g, allocations)
		}
	}
}

func TestLinksAndStepsDoNotAllocate(t *testing.T) {
	for _, name := range []string{"links", "monotone"} {
		m := must(sparsemodel.Load("../testdata/models/v3-" + name + ".elm"))
		row, scores := m.TypicalRow(), []float64{0}
		if n := testing.AllocsPerRun(100, func() { must(0, m.Scores(scores, row)) }); n > 0 {
			t.Errorf("a row of the %s model takes %v allocations", name, n)
		}
	}
}

func TestLookUpsDoNotAllocate(t *testing.T) {
	m, dst := must(sparsemodel.New(tabledSpec())), make([]float64, 2)
	if allocations := testing.AllocsPerRun(20, func() { must(0, m.Scores(dst, tabledCases[1][:2])) }); allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}
