package sparsemodel

import (
	"errors"
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/golearnelm/elm/internal/data/csr"
	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/data/table"
	"github.com/golearnelm/elm/internal/encode"
)

var (
	errEmpty     = errors.New("sparsemodel: the model is empty; get one from Load, Read, New or a fitted estimator")
	errRegressor = errors.New("sparsemodel: a regressor has no classes; its predictions are its scores")
	errOverflow  = errors.New("the scores overflow: the row is far outside the training data")
)

// Scores stores the network's outputs for a row in dst, whose length must be
// [Model.Outputs]. They are a regressor's predictions, in the targets' own
// units, or a classifier's raw scores: a refined model's are logits, and others aim at 1
// for the right class and −1 for the rest. It does not allocate, and gives the same bits
// as [Model.BatchScores].
func (m *Model) Scores(dst, row []float64) error {
	if err := m.checkWidth(len(row)); err != nil {
		return err
	}
	if len(dst) != m.Outputs() {
		return fmt.Errorf("sparsemodel: dst has length %d, but the model has %d outputs", len(dst), m.Outputs())
	}
	if err := m.score(dst, row); err != nil {
		return fmt.Errorf("sparsemodel: %w", err)
	}
	if !dense.Finite(dst) {
		return fmt.Errorf("sparsemodel: %w", errOverflow)
	}
	m.floor(dst)
	return nil
}

func (m *Model) score(dst, row []float64) error {
	if m.tables != nil {
		return m.tables.Score(dst, row)
	}
	buffer := m.borrow(m.encoder.Inputs())
	defer m.scratch.Put(buffer)
	if err := m.encoder.Encode(*buffer, row); err != nil {
		return err
	}
	m.network().Score(dst, *buffer)
	return nil
}

// scoreBlock is score for some rows, of which the first has the given number.
func (m *Model) scoreBlock(dst, rows dense.Matrix, first int) error {
	each, block := m.score, dst
	if m.tables == nil {
		buffer := m.borrow(rows.Rows * m.encoder.Inputs())
		defer m.scratch.Put(buffer)
		each, block = m.encoder.Encode, dense.Over(*buffer, rows.Rows, m.encoder.Inputs())
	}
	for i := range rows.Rows {
		if err := each(dense.Row(block, i), dense.Row(rows, i)); err != nil {
			return fmt.Errorf("sparsemodel: row %d, %w", first+i, err)
		}
	}
	if m.tables == nil {
		m.network().Scores(dst, block)
	}
	return nil
}

// Label returns the class of a row. It does not allocate.
func (m *Model) Label(row []float64) (string, error) {
	if err := m.checkClassifier(); err != nil {
		return "", err
	}
	scores := m.borrow(m.Outputs())
	defer m.scratch.Put(scores)
	if err := m.Scores(*scores, row); err != nil {
		return "", err
	}
	return m.spec.Classes[m.Decide(*scores)], nil
}

// Probabilities stores the probability of each of [Model.Classes] in dst. The
// largest is that of the row's label, unless the model has a [Model.Threshold]. It
// does not allocate. A multi-label model has one for each of [Model.Targets].
func (m *Model) Probabilities(dst, row []float64) error {
	if m.MultiLabel() {
		err := m.Scores(dst, row)
		logistic(dst)
		return err
	}
	if err := m.checkClassifier(); err != nil {
		return err
	}
	if len(dst) != len(m.spec.Classes) {
		return fmt.Errorf("sparsemodel: dst has length %d, but the model has %d classes", len(dst), len(m.spec.Classes))
	}
	scores := dst[:m.Outputs()]
	if err := m.Scores(scores, row); err != nil {
		return err
	}
	m.calibrate(dst, scores)
	return nil
}

func (m *Model) calibrate(dst, scores []float64) {
	m.spec.link().Probabilities(dst, scores)
}

// BatchScores returns the scores of each row of x, using all cores. For an x
// without rows it returns an empty matrix. An error counts rows from 1.
//
// A wide and mostly empty matrix of package sparse is scored as by [Model.SparseScores].
func (m *Model) BatchScores(x mat.Matrix) (*mat.Dense, error) {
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
	n, width := x.Dims()
	if n == 0 {
		return new(mat.Dense), nil
	}
	if err := m.checkWidth(width); err != nil {
		return nil, err
	}
	if filled != nil {
		return m.sparseBatch(filled)
	}
	rows, scores, inputs := dense.Of(x), dense.New(n, m.Outputs()), m.encoder.Inputs()
	err = table.Chunks(n, encode.BlockRows(inputs), func(_, lo, hi int) error {
		if err := m.scoreBlock(dense.Rows(scores, lo, hi), dense.Rows(rows, lo, hi), lo+1); err != nil {
			return err
		}
		if dense.Finite(scores.Data[lo*scores.Cols : hi*scores.Cols]) {
			return nil
		}
		for i := lo; i < hi; i++ {
			if !dense.Finite(dense.Row(scores, i)) {
				return fmt.Errorf("sparsemodel: row %d: %w", i+1, errOverflow)
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	m.floor(scores.Data)
	return dense.Wrap(scores), nil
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

func (m *Model) empty() bool { return m == nil || m.encoder == nil }

func (m *Model) checkWidth(cells int) error {
	if m.empty() {
		return errEmpty
	}
	if cells != len(m.spec.Features) {
		return fmt.Errorf("sparsemodel: a row has %d cells, but the model has %d features", cells, len(m.spec.Features))
	}
	return nil
}

func (m *Model) checkClassifier() error {
	if m.empty() {
		return errEmpty
	}
	if m.MultiLabel() {
		return errMultiLabel
	}
	if len(m.spec.Classes) == 0 {
		return errRegressor
	}
	return nil
}

// borrow returns a buffer of length n, to be put back in m.scratch.
func (m *Model) borrow(n int) *[]float64 {
	buffer, ok := m.scratch.Get().(*[]float64)
	if !ok {
		buffer = new([]float64)
	}
	if cap(*buffer) < n {
		*buffer = make([]float64, n)
	}
	*buffer = (*buffer)[:n]
	return buffer
}
