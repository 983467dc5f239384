package sparsemodel

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/data/table"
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
	if err := cmp.Or(m.checkWidth(len(row)), m.checkScores(dst)); err != nil {
		return err
	}
	s := m.scratch.Get().(*scratch)
	defer m.scratch.Put(s)
	return prefixed(m.score(dense.Over(dst, 1, len(dst)), s.denseRow(row), s))
}

// Label returns the class of a row. It does not allocate.
func (m *Model) Label(row []float64) (string, error) {
	if err := cmp.Or(m.checkClassifier(), m.checkWidth(len(row))); err != nil {
		return "", err
	}
	s := m.scratch.Get().(*scratch)
	defer m.scratch.Put(s)
	if err := prefixed(m.score(dense.Over(s.scores, 1, len(s.scores)), s.denseRow(row), s)); err != nil {
		return "", err
	}
	return m.spec.Classes[m.Decide(s.scores)], nil
}

// denseRow returns the block of one row.
func (s *scratch) denseRow(cells []float64) *block {
	s.cells = append(s.cells[:0], cells...)
	row := &s.single.dense // set in place, which is measurably quicker than copying a block
	row.Rows, row.Cols, row.Stride, row.Data, s.single.sparse = 1, len(cells), len(cells), s.cells, nil
	return &s.single
}

// prefixed returns the error of a single row.
func prefixed(_ int, err error) error {
	if err != nil {
		return fmt.Errorf("sparsemodel: %w", err)
	}
	return nil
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

func (m *Model) checkWidth(cells int) error {
	if m.empty() {
		return errEmpty
	}
	if cells != len(m.fields) && cells != m.Width() {
		return fmt.Errorf("sparsemodel: a row has %d cells, but the model has %d features", cells, len(m.fields))
	}
	return nil
}

func (m *Model) checkScores(dst []float64) error {
	if len(dst) != m.Outputs() {
		return fmt.Errorf("sparsemodel: dst has length %d, but the model has %d outputs", len(dst), m.Outputs())
	}
	return nil
}

func (m *Model) checkClassifier() error {
	if m.empty() {
		return errEmpty
	}
	switch m.spec.task() {
	case table.MultiLabel:
		return errMultiLabel
	case table.Regression:
		return errRegressor
	default:
		return nil
	}
}
