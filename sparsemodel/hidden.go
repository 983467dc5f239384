package sparsemodel

import (
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/golearnelm/elm/internal/data/csr"
	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/data/table"
	"github.com/golearnelm/elm/internal/encode"
	"github.com/golearnelm/elm/internal/network/hidden"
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
	if _, err := m.forward(dense.Over(dst, 1, len(dst)), dense.Over(row, 1, len(row))); err != nil {
		return fmt.Errorf("sparsemodel: %w", err)
	}
	return nil
}

// BatchHidden returns H, which has the result of [Model.Hidden] for each row of x. It is
// empty if there are no rows or no neurons.
func (m *Model) BatchHidden(x mat.Matrix) (*mat.Dense, error) {
	if x == nil || x == (*mat.Dense)(nil) {
		return nil, errors.New("sparsemodel: the matrix is nil")
	}
	n, width := x.Dims()
	if n == 0 && !m.empty() {
		return new(mat.Dense), nil
	}
	if err := m.checkWidth(width); err != nil {
		return nil, err
	}
	filled, err := csr.Of(x)
	if err != nil {
		return nil, fmt.Errorf("sparsemodel: %w", err)
	}
	h := dense.New(n, m.Neurons())
	block := func(lo, hi int) (int, error) { return m.forwardSparse(dense.Rows(h, lo, hi), filled.Slice(lo, hi)) }
	if filled == nil {
		rows := dense.Of(x)
		block = func(lo, hi int) (int, error) { return m.forward(dense.Rows(h, lo, hi), dense.Rows(rows, lo, hi)) }
	}
	err = table.Chunks(n, encode.BlockRows(m.encoder.Inputs()), func(_, lo, hi int) error {
		if i, err := block(lo, hi); err != nil {
			return fmt.Errorf("sparsemodel: row %d, %w", lo+i+1, err)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return dense.Wrap(h), nil
}

// forward sets h to the neurons' outputs for some rows. With an error it returns its row.
func (m *Model) forward(h, rows dense.Matrix) (row int, err error) {
	if m.tables != nil {
		for i := range rows.Rows {
			if err := m.tables.Hidden(dense.Row(h, i), dense.Row(rows, i)); err != nil {
				return i, err
			}
		}
		return 0, nil
	}
	buffer := m.borrow(rows.Rows * m.encoder.Inputs())
	defer m.scratch.Put(buffer)
	inputs := dense.Over(*buffer, rows.Rows, m.encoder.Inputs())
	for i := range rows.Rows {
		if err := m.encoder.Encode(dense.Row(inputs, i), dense.Row(rows, i)); err != nil {
			return i, err
		}
	}
	m.layer().Forward(h, inputs)
	return checkFinite(h)
}

// forwardSparse is forward for sparse rows.
func (m *Model) forwardSparse(h dense.Matrix, rows *csr.Matrix) (row int, err error) {
	if m.tables != nil { // every cell has a look-up, even a zero
		cells := dense.New(1, rows.Cols)
		for i := range h.Rows {
			rows.Row(i).Expand(cells.Data)
			if _, err := m.forward(dense.Rows(h, i, i+1), cells); err != nil {
				return i, err
			}
		}
		return 0, nil
	}
	net := m.sparse()
	s := net.borrow()
	defer net.scratch.Put(s)
	for i := range h.Rows {
		if err := net.encoder.Encode(&s.inputs, rows.Row(i), &s.cell); err != nil {
			return i, err
		}
	}
	net.layer.Forward(h, &s.inputs)
	return checkFinite(h)
}

// checkFinite returns the first row that has overflowed, with an error.
func checkFinite(h dense.Matrix) (row int, err error) {
	for i := range h.Rows {
		if !dense.Finite(dense.Row(h, i)) {
			return i, errOverflow
		}
	}
	return 0, nil
}

func (m *Model) packLayer() hidden.Evaluator {
	s := &m.spec
	return hidden.Layer{
		Activation: hidden.Activation(s.Activation), Degree: s.Degree, Precision: hidden.Precision(s.Precision),
		Weights: dense.Over(s.InputWeights, len(s.Biases), m.encoder.Inputs()), Bias: s.Biases,
	}.Pack()
}

// Intercept returns the constant that is added to each output.
func (m *Model) Intercept() []float64 { return slices.Clone(m.parts().Intercept) }
