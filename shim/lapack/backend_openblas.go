//go:build openblas

package lapack

/*
#cgo pkg-config: openblas
#include <cblas.h>

void dpotrf_(const char *uplo, const blasint *n, double *a, const blasint *lda, blasint *info, size_t uplo_len);

// potrf factors a triangle of a column-major matrix, and returns LAPACK's info.
static blasint potrf(char uplo, blasint n, double *a, blasint lda) {
	blasint info;
	dpotrf_(&uplo, &n, a, &lda, &info, 1);
	return info;
}
*/
import "C"

import "math"

var active backend = openBLAS{}

// openBLAS is the back end on the system's OpenBLAS. It leaves matrices that
// are too large for 32-bit indices to the native one.
type openBLAS struct{}

func (openBLAS) name() string { return "openblas" }

func fitsInt32(views ...view) bool {
	for _, v := range views {
		if max(v.Rows, v.Cols, v.RowStep, v.ColStep) > math.MaxInt32 {
			return false
		}
	}
	return true
}

func address(v view) *C.double { return (*C.double)(&v.Data[0]) }

// stride returns the leading dimension of the row-major matrix that holds v or
// its transpose.
func stride(v view) C.blasint {
	if v.RowMajor() {
		return C.blasint(max(v.RowStep, v.Cols))
	}
	return C.blasint(max(v.ColStep, v.Rows))
}

// transposeUnless returns the flag that transposes unless asStored is set.
func transposeUnless(asStored bool) C.enum_CBLAS_TRANSPOSE {
	if asStored {
		return C.CblasNoTrans
	}
	return C.CblasTrans
}

// storedHalf returns the half of the row-major storage in which t lies.
func storedHalf(t triangle) C.enum_CBLAS_UPLO {
	if t.upper == t.RowMajor() {
		return C.CblasUpper
	}
	return C.CblasLower
}

func (openBLAS) gemm(alpha float64, a, b view, beta float64, c view) {
	if !fitsInt32(a, b, c) {
		native{}.gemm(alpha, a, b, beta, c)
		return
	}
	C.cblas_dgemm(C.CblasRowMajor, transposeUnless(a.RowMajor()), transposeUnless(b.RowMajor()),
		C.blasint(c.Rows), C.blasint(c.Cols), C.blasint(a.Cols),
		C.double(alpha), address(a), stride(a), address(b), stride(b),
		C.double(beta), address(c), stride(c))
}

func (openBLAS) syrk(alpha float64, a view, beta float64, c view) {
	if !fitsInt32(a, c) {
		native{}.syrk(alpha, a, beta, c)
		return
	}
	C.cblas_dsyrk(C.CblasRowMajor, storedHalf(triangle{view: c, upper: true}), transposeUnless(!a.RowMajor()),
		C.blasint(c.Rows), C.blasint(a.Rows),
		C.double(alpha), address(a), stride(a), C.double(beta), address(c), stride(c))
}

func (openBLAS) trsm(t triangle, b view) {
	if !fitsInt32(t.view, b) {
		native{}.trsm(t, b)
		return
	}
	var (
		side C.enum_CBLAS_SIDE = C.CblasLeft
		diag C.enum_CBLAS_DIAG = C.CblasNonUnit
	)
	if !b.RowMajor() {
		side, t, b = C.CblasRight, t.transposed(), b.T()
	}
	if t.unit {
		diag = C.CblasUnit
	}
	C.cblas_dtrsm(C.CblasRowMajor, side, storedHalf(t), transposeUnless(t.RowMajor()), diag,
		C.blasint(b.Rows), C.blasint(b.Cols), 1, address(t.view), stride(t.view), address(b), stride(b))
}

func (openBLAS) potrf(a view) int {
	if !fitsInt32(a) {
		return native{}.potrf(a)
	}
	// LAPACK is column-major, so it sees the other triangle.
	uplo := C.char('U')
	if a.RowMajor() {
		uplo = 'L'
	}
	pivots := a.Rows
	if info := C.potrf(uplo, C.blasint(a.Rows), address(a), stride(a)); info > 0 {
		pivots = int(info) - 1
	}
	// OpenBLAS accepts pivots that are NaN or infinite.
	for i := range pivots {
		if !goodPivot(*a.At(i, i)) {
			return i
		}
	}
	return pivots
}
