package lapack_test

import (
	"errors"
	"testing"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/blas/testblas"
	"gonum.org/v1/gonum/lapack/testlapack"

	"github.com/golearnelm/elm/internal/kernel"
	"github.com/golearnelm/elm/shim/lapack"
)

// routines gives the package's functions the signatures that testlapack wants.
type routines struct{ t *testing.T }

func (r routines) must(err error) {
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r routines) Dpotrf(ul blas.Uplo, n int, a []float64, lda int) bool {
	_, err := lapack.Potrf(blas64.Symmetric{Uplo: ul, N: n, Stride: lda, Data: a})
	if !errors.Is(err, lapack.ErrNotPositiveDefinite) {
		r.must(err)
	}
	return err == nil
}

func (r routines) Dpotrs(ul blas.Uplo, n, nrhs int, a []float64, lda int, b []float64, ldb int) {
	t := blas64.Triangular{Uplo: ul, Diag: blas.NonUnit, N: n, Stride: lda, Data: a}
	r.must(lapack.Potrs(t, blas64.General{Rows: n, Cols: nrhs, Stride: ldb, Data: b}))
}

func (routines) Dpotri(ul blas.Uplo, n int, a []float64, lda int) bool {
	_, err := lapack.Potri(blas64.Triangular{Uplo: ul, Diag: blas.NonUnit, N: n, Stride: lda, Data: a})
	return err == nil
}

func (routines) Dtrtri(ul blas.Uplo, d blas.Diag, n int, a []float64, lda int) bool {
	return lapack.Trtri(blas64.Triangular{Uplo: ul, Diag: d, N: n, Stride: lda, Data: a}) == nil
}

func TestGonumSuites(t *testing.T) {
	var impl lapack.Implementation
	kernel.Each(func(s kernel.Set) {
		t.Run(s.String(), func(t *testing.T) {
			testblas.TestDgemm(t, impl)
			testblas.DsyrkTest(t, impl)
			testblas.DtrsmTest(t, impl)
			testlapack.DpotrfTest(t, routines{t})
			testlapack.DpotrsTest(t, routines{t})
			testlapack.DpotriTest(t, routines{t})
			testlapack.DtrtriTest(t, routines{t})
		})
	})
}
