// Package dense has the small matrix chores that the solvers and the pipeline
// share. Its callers own the shapes, so a wrong one is a bug and panics.
package dense

import (
	"math"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/golearnelm/elm/internal/kernel"
	"github.com/golearnelm/elm/parallel"
	"github.com/golearnelm/elm/shim/lapack"
)

// Matrix is a row-major matrix. Unlike a mat.Dense, it may have no rows or no
// columns.
type Matrix = blas64.General

// New returns a zero matrix whose rows are contiguous.
func New(rows, cols int) Matrix {
	data := make([]float64, rows*cols)
	kernel.Prefault(data)
	return Over(data, rows, cols)
}

// Borrow returns a matrix of any contents, and the function that gives it back.
// Memory that was used a moment ago is far quicker to write than new memory.
func Borrow(rows, cols int) (a Matrix, release func()) {
	scratch := kernel.Borrow[float64](rows * cols)
	return Over(scratch.Data, rows, cols), scratch.Release
}

// Over returns the matrix that is stored at the start of data.
func Over(data []float64, rows, cols int) Matrix {
	return Matrix{Rows: rows, Cols: cols, Stride: max(cols, 1), Data: data[:rows*cols]}
}

// Of returns the elements of m, without a copy if it is a *mat.Dense.
func Of(m mat.Matrix) Matrix {
	if d, ok := m.(*mat.Dense); ok {
		return d.RawMatrix()
	}
	a := New(m.Dims())
	for i := range a.Rows {
		mat.Row(Row(a, i), i, m)
	}
	return a
}

// Wrap returns a mat.Dense that shares a's storage. It is empty if a has no
// elements.
func Wrap(a Matrix) *mat.Dense {
	var m mat.Dense
	if a.Rows > 0 && a.Cols > 0 {
		m.SetRawMatrix(a)
	}
	return &m
}

// Row returns row i of a.
func Row(a Matrix, i int) []float64 {
	if a.Cols == 0 {
		return nil
	}
	return a.Data[i*a.Stride:][:a.Cols]
}

// Rows returns a view of rows lo to hi-1.
func Rows(a Matrix, lo, hi int) Matrix {
	a.Rows = hi - lo
	if a.Rows == 0 || a.Cols == 0 {
		a.Data = nil
		return a
	}
	a.Data = a.Data[lo*a.Stride : (hi-1)*a.Stride+a.Cols]
	return a
}

// Columns returns a view of columns lo to hi-1.
func Columns(a Matrix, lo, hi int) Matrix {
	a.Cols = hi - lo
	a.Data = a.Data[min(lo, len(a.Data)):]
	return Rows(a, 0, a.Rows)
}

// Copy copies src to dst, which has the same shape.
func Copy(dst, src Matrix) {
	for i := range src.Rows {
		copy(Row(dst, i), Row(src, i))
	}
}

// Clone returns a contiguous copy of a.
func Clone(a Matrix) Matrix {
	c := New(a.Rows, a.Cols)
	Copy(c, a)
	return c
}

// Transpose returns a contiguous copy of aᵀ.
func Transpose(a Matrix) Matrix {
	t := New(a.Cols, a.Rows)
	for i := range a.Rows {
		for j, v := range Row(a, i) {
			t.Data[j*t.Stride+i] = v
		}
	}
	return t
}

// Pick returns the listed elements of v, or nil if v is nil.
func Pick[T any](v []T, list []int) []T {
	if v == nil {
		return nil
	}
	picked := make([]T, len(list))
	for k, i := range list {
		picked[k] = v[i]
	}
	return picked
}

// PickRows returns a copy of the listed rows of a.
func PickRows(a Matrix, list []int) Matrix {
	p := New(len(list), a.Cols)
	for k, i := range list {
		copy(Row(p, k), Row(a, i))
	}
	return p
}

// PickColumns returns a copy of the listed columns of a.
func PickColumns(a Matrix, list []int) Matrix {
	p := New(a.Rows, len(list))
	for i := range a.Rows {
		dst, src := Row(p, i), Row(a, i)
		for k, j := range list {
			dst[k] = src[j]
		}
	}
	return p
}

// Upper returns the symmetric matrix stored in the upper triangle of a.
func Upper(a Matrix) blas64.Symmetric {
	return blas64.Symmetric{N: a.Rows, Stride: a.Stride, Data: a.Data, Uplo: blas.Upper}
}

// Mirror copies the upper triangle of the square matrix a to its lower one.
func Mirror(a Matrix) {
	const strip = 16 // rows written together, so that reads use whole cache lines
	parallel.For((a.Rows+strip-1)/strip, func(s int) {
		lo, hi := s*strip, min((s+1)*strip, a.Rows)
		for j := range hi - 1 {
			src := Row(a, j)
			for i := max(lo, j+1); i < hi; i++ {
				a.Data[i*a.Stride+j] = src[i]
			}
		}
	})
}

// Mul sets dst = a·b.
func Mul(dst, a, b Matrix) { Must(lapack.Gemm(blas.NoTrans, blas.NoTrans, 1, a, b, 0, dst)) }

// MulT sets dst = a·bᵀ.
func MulT(dst, a, b Matrix) { Must(lapack.Gemm(blas.NoTrans, blas.Trans, 1, a, b, 0, dst)) }

// TMul sets dst = aᵀ·b.
func TMul(dst, a, b Matrix) { Must(lapack.Gemm(blas.Trans, blas.NoTrans, 1, a, b, 0, dst)) }

// MulUpper sets dst = a·S, for the symmetric S in the upper triangle of s.
func MulUpper(dst, a, s Matrix) {
	const side = 120
	square, release := Borrow(side, side)
	defer release()
	for hi := s.Rows; hi > 0; hi -= side {
		lo := max(hi-side, 0)
		strip, diagonal := Rows(s, lo, hi), Over(square.Data, hi-lo, hi-lo)
		Copy(diagonal, Columns(strip, lo, hi))
		Mirror(diagonal)
		Mul(Columns(dst, lo, hi), Columns(a, lo, hi), diagonal)
		if right := Columns(strip, hi, s.Cols); right.Cols > 0 {
			Must(lapack.Gemm(blas.NoTrans, blas.NoTrans, 1, Columns(a, lo, hi), right, 1, Columns(dst, hi, s.Cols)))
			Must(lapack.Gemm(blas.NoTrans, blas.Trans, 1, Columns(a, hi, s.Cols), right, 1, Columns(dst, lo, hi)))
		}
	}
}

// Dot returns the sum of the element-wise product of two contiguous matrices.
func Dot(a, b Matrix) float64 { return floats.Dot(a.Data, b.Data) }

// Finite reports whether v holds neither NaN nor an infinity.
func Finite(v []float64) bool {
	for _, x := range v {
		if !(math.Abs(x) <= math.MaxFloat64) {
			return false
		}
	}
	return true
}

// Must panics on the error of a routine that can only fail on a wrong shape.
func Must(err error) {
	if err != nil {
		panic(err)
	}
}
