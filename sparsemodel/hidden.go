package sparsemodel

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/golearnelm/elm/internal/data/dense"
)

// Hidden stores the outputs of the surviving neurons for a row in dst, whose length must
// be [Model.Neurons]. Those times [Model.OutputWeights], plus [Model.Intercept], are the
// row's scores, before any that must not be negative are raised to 0.
func (m *Model) Hidden(dst, row []float64) error {
	if err := m.checkWidth(len(row)); err != nil {
		return err
	}
	if len(dst) != m.Neurons() {
		return fmt.Errorf("sparsemodel: dst has length %d, but the model has %d neurons", len(dst), m.Neurons())
	}
	s := m.scratch.Get().(*scratch)
	defer m.scratch.Put(s)
	return prefixed(m.forward(dense.Over(dst, 1, len(dst)), s.denseRow(row), s))
}

// BatchHidden returns H, which has the result of [Model.Hidden] for each row of x. It is
// empty if there are no rows or no neurons.
func (m *Model) BatchHidden(x mat.Matrix) (*mat.Dense, error) {
	return m.batch(x, m.Neurons(), m.forward)
}

func (m *Model) forward(h dense.Matrix, x *block, s *scratch) (row int, err error) {
	x, row, err = m.withScores(x, h.Rows, s)
	if err != nil {
		return row, err
	}
	if i, err := m.network.hidden(h, x, s); err != nil {
		return i, err
	}
	return checkFinite(h.Data[:h.Rows*h.Cols], h.Cols)
}

// Intercept returns the constant that is added to each output.
func (m *Model) Intercept() []float64 { return slices.Clone(m.parts().Intercept) }
