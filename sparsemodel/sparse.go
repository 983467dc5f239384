package sparsemodel

import (
	"fmt"

	"github.com/golearnelm/elm/internal/data/csr"
	"github.com/golearnelm/elm/internal/data/dense"
)

// SparseScores is [Model.Scores] for a row of which only some cells are given: values[k]
// is the cell at the position columns[k] of [Model.Features]. The positions must ascend.
// The other cells are 0, which for a categorical feature is its first category.
//
// It does not allocate, and its time follows the given cells, except in a refined model
// of dense rows. It adds them up in another order than Scores does, so the two may differ
// by rounding.
func (m *Model) SparseScores(dst []float64, columns []int, values []float64) error {
	switch n := len(columns); {
	case m.empty():
		return errEmpty
	case len(dst) != m.Outputs():
		return m.checkScores(dst)
	case n != len(values):
		return fmt.Errorf("sparsemodel: a sparse row has %d columns, but %d values", n, len(values))
	case !csr.Ascending(columns) || n > 0 && (columns[0] < 0 || columns[n-1] >= m.Width()):
		return fmt.Errorf("sparsemodel: the columns of a sparse row must ascend, from 0 to at most %d", m.Width()-1)
	}
	s := m.scratch.Get().(*scratch)
	defer m.scratch.Put(s)
	s.sparseCells.Reset()
	s.sparseCells.Cols = m.Width()
	s.sparseCells.AddAll(csr.Row{Columns: columns, Values: values})
	s.sparseCells.EndRow()
	s.single = block{sparse: &s.sparseCells}
	return prefixed(m.score(dense.Over(dst, 1, len(dst)), &s.single, s))
}
