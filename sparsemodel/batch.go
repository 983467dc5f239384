package sparsemodel

import (
	"errors"
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/golearnelm/elm/internal/data/csr"
	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/data/table"
)

// BatchScores returns the scores of each row of x, using all cores. For an x
// without rows it returns an empty matrix. An error counts rows from 1.
//
// A wide and mostly empty matrix of package sparse is scored as by [Model.SparseScores].
func (m *Model) BatchScores(x mat.Matrix) (*mat.Dense, error) {
	return m.batch(x, m.Outputs(), m.score)
}

// batch computes so many numbers for each row of x, block by block on all cores.
func (m *Model) batch(x mat.Matrix, width int, compute step) (*mat.Dense, error) {
	if m.empty() {
		return nil, errEmpty
	}
	if x == nil || x == (*mat.Dense)(nil) {
		return nil, errors.New("sparsemodel: the matrix is nil")
	}
	filled, err := csr.Of(x)
	if err != nil {
		return nil, fmt.Errorf("sparsemodel: %w", err)
	}
	n, cells := x.Dims()
	if n == 0 {
		return new(mat.Dense), nil
	}
	if err := m.checkWidth(cells); err != nil {
		return nil, err
	}
	size, blockOf := m.blocks(x, filled)
	result := dense.New(n, width)
	err = table.Chunks(n, size, func(_, lo, hi int) error {
		s := m.scratch.Get().(*scratch)
		defer m.scratch.Put(s)
		i, err := compute(dense.Rows(result, lo, hi), blockOf(lo, hi), s)
		switch {
		case errors.Is(err, errOverflow):
			return fmt.Errorf("sparsemodel: row %d: %w", lo+i+1, err)
		case err != nil:
			return fmt.Errorf("sparsemodel: row %d, %w", lo+i+1, err)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return dense.Wrap(result), nil
}

// blocks returns the number of rows in a block of x, and a way to get a range of them. filled is
// x's cells if it is sparse. They stay sparse if that is quicker.
func (m *Model) blocks(x mat.Matrix, filled *csr.Matrix) (size int, blockOf func(lo, hi int) *block) {
	const sparseRows = 256
	switch {
	case filled == nil:
		rows := dense.Of(x)
		return m.network.blockRows(), func(lo, hi int) *block { return &block{dense: dense.Rows(rows, lo, hi)} }
	case csr.Worthwhile(filled.Rows(), filled.Cols, filled.Filled()):
		return sparseRows, func(lo, hi int) *block { return &block{sparse: filled.Slice(lo, hi)} }
	}
	return m.network.blockRows(), func(lo, hi int) *block {
		rows := dense.New(hi-lo, filled.Cols)
		for i := range rows.Rows {
			filled.Row(lo + i).Expand(dense.Row(rows, i))
		}
		return &block{dense: rows}
	}
}

// BatchLabels returns the class of each row of x.
func (m *Model) BatchLabels(x mat.Matrix) ([]string, error) {
	scores, err := m.classScores(x)
	if err != nil {
		return nil, err
	}
	labels := make([]string, scores.Rows)
	for i := range labels {
		labels[i] = m.spec.Classes[m.Decide(dense.Row(scores, i))]
	}
	return labels, nil
}

// BatchProbabilities returns the probabilities for each row of x, with a column
// for each of [Model.Classes], or for each label of a multi-label model.
func (m *Model) BatchProbabilities(x mat.Matrix) (*mat.Dense, error) {
	if m.MultiLabel() {
		scores, err := m.BatchScores(x)
		if err == nil {
			logistic(scores.RawMatrix().Data)
		}
		return scores, err
	}
	scores, err := m.classScores(x)
	if err != nil {
		return nil, err
	}
	return dense.Wrap(m.spec.link().Batch(scores, len(m.spec.Classes))), nil
}

func (m *Model) classScores(x mat.Matrix) (dense.Matrix, error) {
	if err := m.checkClassifier(); err != nil {
		return dense.Matrix{}, err
	}
	scores, err := m.BatchScores(x)
	if err != nil {
		return dense.Matrix{}, err
	}
	return scores.RawMatrix(), nil
}
