package layer

import (
	"gonum.org/v1/gonum/blas"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/shim/lapack"
)

// A Span is the space of some encoded rows that are fewer than their inputs.
//
// Training cannot see the part of a neuron's weights that lies outside the span
// of its rows, so that part only adds noise to the predictions for new rows.
type Span struct {
	basis dense.Matrix // orthonormal rows, but for directions of negligible size
}

// newSpan returns the span of the rows of x, or nil if they are all zero.
func newSpan(x dense.Matrix) *Span {
	k := dense.New(x.Rows, x.Rows)
	dense.Must(lapack.Syrk(blas.NoTrans, 1, x, 0, dense.Upper(k)))
	var trace float64
	for i := range k.Rows {
		trace += dense.Row(k, i)[i]
	}
	for i := range k.Rows { // the rows may depend on each other
		dense.Row(k, i)[i] += 1e-13 * trace
	}
	u, err := lapack.Potrf(dense.Upper(k))
	if err != nil {
		return nil
	}
	basis := dense.Clone(x)
	dense.Must(lapack.Trsm(blas.Left, blas.Trans, 1, u, basis))
	return &Span{basis}
}

// Project returns the part of each row of weights that lies in the span. A nil
// span is the whole space.
func (s *Span) Project(weights dense.Matrix) dense.Matrix {
	if s == nil || weights.Rows == 0 {
		return weights
	}
	coordinates, projected := dense.New(weights.Rows, s.basis.Rows), dense.New(weights.Rows, weights.Cols)
	dense.MulT(coordinates, weights, s.basis)
	dense.Mul(projected, coordinates, s.basis)
	return projected
}
