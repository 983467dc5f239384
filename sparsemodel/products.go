package sparsemodel

import (
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/network/hidden"
)

// A productNetwork encodes the cells as inputs, and multiplies those by its weights. Each of
// its forms is made when it is first needed.
type productNetwork struct {
	*weights
	packed      func() *hidden.Network
	packedLayer func() hidden.Evaluator
	sparseLayer func() *hidden.SparseLayer
	transposedB func() dense.Matrix
}

func newProductNetwork(w *weights) *productNetwork {
	n := &productNetwork{
		weights:     w,
		packed:      sync.OnceValue(func() *hidden.Network { return w.layer.Network(w.b, w.intercept) }),
		packedLayer: sync.OnceValue(w.layer.Pack),
		sparseLayer: sync.OnceValue(func() *hidden.SparseLayer { return w.layer.Sparse(w.encoder.Sparse().Zero) }),
		transposedB: sync.OnceValue(func() dense.Matrix { return dense.Transpose(w.b) }),
	}
	// The packed form has its own copy of the weights. A model with very many waits for a
	// dense row, which it may never get.
	const manyWeights = 1 << 22
	if len(w.layer.Weights.Data) < manyWeights {
		n.packed()
	}
	return n
}

func (n *productNetwork) scores(dst dense.Matrix, x *block, s *scratch) (int, error) {
	if x.sparse != nil {
		return n.sparseScores(dst, x, s)
	}
	inputs := s.inputRows(dst.Rows, n.encoder.Inputs())
	if i, err := eachRow(inputs, x, s, n.encoder.Encode); err != nil {
		return i, err
	}
	if dst.Rows == 1 {
		n.packed().Score(dense.Row(dst, 0), inputs.Data)
	} else {
		n.packed().Scores(dst, inputs)
	}
	return 0, nil
}

func (s *scratch) inputRows(rows, inputs int) dense.Matrix {
	return dense.Over(resize(&s.inputs, rows*inputs), rows, inputs)
}

func (n *productNetwork) sparseScores(dst dense.Matrix, x *block, s *scratch) (int, error) {
	h, b := dense.Over(resize(&s.hidden, dst.Rows*n.b.Rows), dst.Rows, n.b.Rows), n.transposedB()
	if i, err := n.hidden(h, x, s); err != nil {
		return i, err
	}
	for i := range dst.Rows {
		for k, intercept := range n.intercept {
			dense.Row(dst, i)[k] = intercept + floats.Dot(dense.Row(h, i), dense.Row(b, k))
		}
	}
	return 0, nil
}

func (n *productNetwork) hidden(dst dense.Matrix, x *block, s *scratch) (int, error) {
	if x.sparse == nil {
		inputs := s.inputRows(dst.Rows, n.encoder.Inputs())
		i, err := eachRow(inputs, x, s, n.encoder.Encode)
		if err == nil {
			n.packedLayer().Forward(dst, inputs)
		}
		return i, err
	}
	s.sparseInputs.Reset()
	for i := range dst.Rows {
		if err := n.encoder.Sparse().Encode(&s.sparseInputs, x.sparse.Row(i), &s.inputs); err != nil {
			return i, err
		}
	}
	n.sparseLayer().Forward(dst, &s.sparseInputs)
	return 0, nil
}
