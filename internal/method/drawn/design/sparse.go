package design

import (
	"math"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/data/csr"
	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/data/table"
	"github.com/golearnelm/elm/internal/network/hidden"
	"github.com/golearnelm/elm/internal/survey"
	"github.com/golearnelm/elm/shim/lapack"
)

// A sparseEvaluator computes H from the differences that sparse blocks hold.
type sparseEvaluator struct{ *hidden.SparseLayer }

func (e sparseEvaluator) forward(h dense.Matrix, x *csr.Matrix) {
	const taskRows = 256
	_ = table.Chunks(h.Rows, taskRows, func(_, lo, hi int) error {
		e.Forward(dense.Rows(h, lo, hi), x.Slice(lo, hi))
		return nil
	})
}

// accumulateSparse adds a sparse block's rows to sums.
func (h Hidden) accumulateSparse(sums *Sums, b survey.Block) {
	const blockRows = 1024
	n := h.Neurons()
	buffer, release := dense.Borrow(min(b.Len(), blockRows), sums.a.Cols)
	defer release()
	for lo := 0; lo < b.Len(); lo += blockRows {
		part := b.Slice(lo, min(lo+blockRows, b.Len()))
		a := dense.Rows(buffer, 0, part.Len())
		h.sparse().forward(dense.Columns(a, 0, n), part.Sparse)
		dense.Copy(dense.Columns(a, n+1, a.Cols), part.T)
		for i, w := range part.W {
			dense.Row(a, i)[n] = 1
			floats.Scale(math.Sqrt(w), dense.Row(a, i))
		}
		dense.Must(lapack.Syrk(blas.Trans, 1, a, 1, dense.Upper(sums.a)))
	}
}

// sparseScores returns H·b + intercept for a sparse block and a layer.
func (h Hidden) sparseScores(layer hidden.Layer, b dense.Matrix, intercept []float64, x *csr.Matrix) dense.Matrix {
	const blockRows = 256
	evaluator, scores := layer.Sparse(h.Schema.Encoder.Sparse().Zero), dense.New(x.Rows(), b.Cols)
	_ = table.Chunks(x.Rows(), blockRows, func(_, lo, hi int) error {
		h := dense.New(hi-lo, b.Rows)
		evaluator.Forward(h, x.Slice(lo, hi))
		dense.Mul(dense.Rows(scores, lo, hi), h, b)
		for i := lo; i < hi; i++ {
			floats.Add(dense.Row(scores, i), intercept)
		}
		return nil
	})
	return scores
}
