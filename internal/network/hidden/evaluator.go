package hidden

import "gonum.org/v1/gonum/blas/blas64"

// An Evaluator computes a layer's outputs H(x), where x is rows × inputs. It is
// safe for concurrent use.
type Evaluator interface {
	// Forward sets h, which is rows × neurons, to H(x).
	Forward(h, x blas64.General)
	// Accumulate adds AᵀA to the upper triangle of gram, where
	//
	//	A = diag(scale)·[H(x) | extra].
	//
	// The order of gram is neurons + extra.Cols, and a nil scale means ones.
	Accumulate(gram blas64.Symmetric, x, extra blas64.General, scale []float64)
}
