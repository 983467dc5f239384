package sparsemodel

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/golearnelm/elm/internal/data/csr"
	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/data/table"
	"github.com/golearnelm/elm/internal/encode"
	"github.com/golearnelm/elm/internal/network/hidden"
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
		return fmt.Errorf("sparsemodel: dst has length %d, but the model has %d outputs", len(dst), m.Outputs())
	case n != len(values):
		return fmt.Errorf("sparsemodel: a sparse row has %d columns, but %d values", n, len(values))
	case !csr.Ascending(columns) || n > 0 && (columns[0] < 0 || columns[n-1] >= len(m.spec.Features)):
		return fmt.Errorf("sparsemodel: the columns of a sparse row must ascend, from 0 to at most %d", len(m.spec.Features)-1)
	}
	row := csr.Row{Columns: columns, Values: values}
	if m.tables != nil { // every cell has a look-up, even a zero
		return m.expandedScores(dst, row)
	}
	net := m.sparse()
	s := net.borrow()
	defer net.scratch.Put(s)
	if err := net.encoder.Encode(&s.inputs, row, &s.cell); err != nil {
		return fmt.Errorf("sparsemodel: %w", err)
	}
	net.scores(dense.Over(dst, 1, len(dst)), s)
	if !dense.Finite(dst) {
		return fmt.Errorf("sparsemodel: %w", errOverflow)
	}
	m.floor(dst)
	return nil
}

func (m *Model) expandedScores(dst []float64, row csr.Row) error {
	cells := m.borrow(len(m.spec.Features))
	defer m.scratch.Put(cells)
	row.Expand(*cells)
	return m.Scores(dst, *cells)
}

// sparseBatch is BatchScores for sparse rows of the right width.
func (m *Model) sparseBatch(x *csr.Matrix) (*mat.Dense, error) {
	const blockRows = 256
	scores := dense.New(x.Rows(), m.Outputs())
	block := func(lo, hi int) (int, error) {
		return m.sparse().blockScores(dense.Rows(scores, lo, hi), x.Slice(lo, hi))
	}
	if m.tables != nil || !csr.Worthwhile(x.Rows(), x.Cols, x.Filled()) {
		block = func(lo, hi int) (int, error) {
			for i := lo; i < hi; i++ {
				if err := m.expandedScores(dense.Row(scores, i), x.Row(i)); err != nil {
					return i - lo, errors.Unwrap(err)
				}
			}
			return 0, nil
		}
	}
	err := table.Chunks(x.Rows(), blockRows, func(_, lo, hi int) error {
		if i, err := block(lo, hi); err != nil {
			return fmt.Errorf("sparsemodel: row %d, %w", lo+i+1, err)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	m.floor(scores.Data)
	return dense.Wrap(scores), nil
}

// A sparseNetwork is a model's form for sparse rows. It shares the input weights.
type sparseNetwork struct {
	spec    *Spec
	encoder *encode.Sparse
	layer   *hidden.SparseLayer
	outputs dense.Matrix // outputs × neurons
	scratch sync.Pool
}

type sparseScratch struct {
	inputs       csr.Matrix
	cell, hidden []float64
}

func (m *Model) newSparseNetwork() *sparseNetwork {
	s, encoder := &m.spec, m.encoder.Sparse()
	layer := hidden.Layer{
		Activation: hidden.Activation(s.Activation), Degree: s.Degree,
		Weights: dense.Over(s.InputWeights, len(s.Biases), len(encoder.Zero)), Bias: s.Biases,
	}
	n := &sparseNetwork{spec: s, encoder: encoder, layer: layer.Sparse(encoder.Zero), outputs: dense.New(len(s.Intercept), len(s.Biases))}
	s.OutputWeights.DoNonZero(func(i, k int, v float64) { dense.Row(n.outputs, k)[i] = v })
	n.scratch.New = func() any { return new(sparseScratch) }
	return n
}

// borrow returns a scratch without rows, to be put back in n.scratch.
func (n *sparseNetwork) borrow() *sparseScratch {
	s := n.scratch.Get().(*sparseScratch)
	s.inputs.Reset()
	return s
}

// blockScores stores the scores of the rows x, or returns the first that has none.
func (n *sparseNetwork) blockScores(dst dense.Matrix, x *csr.Matrix) (failed int, err error) {
	s := n.borrow()
	defer n.scratch.Put(s)
	for i := range x.Rows() {
		if err := n.encoder.Encode(&s.inputs, x.Row(i), &s.cell); err != nil {
			return i, err
		}
	}
	n.scores(dst, s)
	for i := range dst.Rows {
		if !dense.Finite(dense.Row(dst, i)) {
			return i, errOverflow
		}
	}
	return 0, nil
}

// scores stores the scores of the scratch's inputs.
func (n *sparseNetwork) scores(dst dense.Matrix, s *sparseScratch) {
	s.hidden = slices.Grow(s.hidden[:0], dst.Rows*n.outputs.Cols)
	h := dense.Over(s.hidden[:dst.Rows*n.outputs.Cols], dst.Rows, n.outputs.Cols)
	n.layer.Forward(h, &s.inputs)
	for i := range dst.Rows {
		for k, intercept := range n.spec.Intercept {
			dense.Row(dst, i)[k] = intercept + floats.Dot(dense.Row(h, i), dense.Row(n.outputs, k))
		}
	}
}
