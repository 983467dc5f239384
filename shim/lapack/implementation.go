package lapack

import (
	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/blas/gonum"
)

// Implementation is a complete [blas.Float64] for [blas64.Use]. It runs matrix
// products and triangular solves on this package's back end, and the rest on
// gonum's. The zero value is ready to use.
//
// As that interface requires, its methods panic on bad arguments, and do so
// with gonum's messages.
type Implementation struct{ reference }

// reference also takes every call that is empty or faulty.
type reference = gonum.Implementation

var _ blas.Float64 = Implementation{}

// stored returns the matrix A for which op(A) is rows×cols.
func stored(t blas.Transpose, rows, cols int, data []float64, stride int) blas64.General {
	if t != blas.NoTrans {
		rows, cols = cols, rows
	}
	return blas64.General{Rows: rows, Cols: cols, Stride: stride, Data: data}
}

// Dgemm computes C = alpha·op(A)·op(B) + beta·C; see [Gemm].
func (impl Implementation) Dgemm(tA, tB blas.Transpose, m, n, k int, alpha float64, a []float64, lda int, b []float64, ldb int, beta float64, c []float64, ldc int) {
	if min(m, n, k) <= 0 || Gemm(tA, tB, alpha, stored(tA, m, k, a, lda), stored(tB, k, n, b, ldb), beta, stored(blas.NoTrans, m, n, c, ldc)) != nil {
		impl.reference.Dgemm(tA, tB, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
	}
}

// Dsyrk computes one triangle of C = alpha·op(A)·op(A)ᵀ + beta·C; see [Syrk].
func (impl Implementation) Dsyrk(ul blas.Uplo, tA blas.Transpose, n, k int, alpha float64, a []float64, lda int, beta float64, c []float64, ldc int) {
	if min(n, k) <= 0 || Syrk(tA, alpha, stored(tA, n, k, a, lda), beta, blas64.Symmetric{Uplo: ul, N: n, Stride: ldc, Data: c}) != nil {
		impl.reference.Dsyrk(ul, tA, n, k, alpha, a, lda, beta, c, ldc)
	}
}

// Dtrsm solves op(A)·X = alpha·B or X·op(A) = alpha·B in place; see [Trsm].
func (impl Implementation) Dtrsm(s blas.Side, ul blas.Uplo, tA blas.Transpose, d blas.Diag, m, n int, alpha float64, a []float64, lda int, b []float64, ldb int) {
	if min(m, n) <= 0 || Trsm(s, tA, alpha, beside(s, ul, d, m, n, a, lda), stored(blas.NoTrans, m, n, b, ldb)) != nil {
		impl.reference.Dtrsm(s, ul, tA, d, m, n, alpha, a, lda, b, ldb)
	}
}

// Dtrmm computes B = alpha·op(A)·B or B = alpha·B·op(A), where A is triangular.
func (impl Implementation) Dtrmm(s blas.Side, ul blas.Uplo, tA blas.Transpose, d blas.Diag, m, n int, alpha float64, a []float64, lda int, b []float64, ldb int) {
	var check checker
	t, x := check.fromLeft(s, tA, beside(s, ul, d, m, n, a, lda), stored(blas.NoTrans, m, n, b, ldb))
	if min(m, n) <= 0 || alpha == 0 || check.fault != nil {
		impl.reference.Dtrmm(s, ul, tA, d, m, n, alpha, a, lda, b, ldb)
		return
	}
	x.Scale(alpha)
	trmm(t, x)
}

// Dgemv computes y = alpha·op(A)·x + beta·y, where A is m×n.
func (impl Implementation) Dgemv(tA blas.Transpose, m, n int, alpha float64, a []float64, lda int, x []float64, incX int, beta float64, y []float64, incY int) {
	var check checker
	op := check.op("a", tA, stored(blas.NoTrans, m, n, a, lda))
	xt := check.general("x", stored(blas.NoTrans, 1, op.Cols, x, op.Cols))
	yt := check.general("y", stored(blas.NoTrans, 1, op.Rows, y, op.Rows))
	if min(m, n) <= 0 || incX != 1 || incY != 1 || check.fault != nil {
		impl.reference.Dgemv(tA, m, n, alpha, a, lda, x, incX, beta, y, incY)
		return
	}
	gemm(alpha, xt, op.T(), beta, yt)
}

// beside returns the triangular matrix that fits side s of an m×n one.
func beside(s blas.Side, ul blas.Uplo, d blas.Diag, m, n int, data []float64, stride int) blas64.Triangular {
	if s == blas.Left {
		n = m
	}
	return blas64.Triangular{Uplo: ul, Diag: d, N: n, Stride: stride, Data: data}
}
