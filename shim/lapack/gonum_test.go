package lapack

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/blas/testblas"
	"gonum.org/v1/gonum/lapack/testlapack"
	"gonum.org/v1/gonum/mat"
)

// routines gives the package's functions the signatures that testlapack wants.
type routines struct{ t *testing.T }

func (r routines) Dpotrf(ul blas.Uplo, n int, a []float64, lda int) bool {
	_, err := Potrf(blas64.Symmetric{Uplo: ul, N: n, Stride: lda, Data: a})
	if !errors.Is(err, ErrNotPositiveDefinite) {
		must(r.t, err)
	}
	return err == nil
}

func (r routines) Dpotrs(ul blas.Uplo, n, nrhs int, a []float64, lda int, b []float64, ldb int) {
	t := blas64.Triangular{Uplo: ul, Diag: blas.NonUnit, N: n, Stride: lda, Data: a}
	must(r.t, Potrs(t, blas64.General{Rows: n, Cols: nrhs, Stride: ldb, Data: b}))
}

func (routines) Dpotri(ul blas.Uplo, n int, a []float64, lda int) bool {
	_, err := Potri(blas64.Triangular{Uplo: ul, Diag: blas.NonUnit, N: n, Stride: lda, Data: a})
	return err == nil
}

func (routines) Dtrtri(ul blas.Uplo, d blas.Diag, n int, a []float64, lda int) bool {
	return Trtri(blas64.Triangular{Uplo: ul, Diag: d, N: n, Stride: lda, Data: a}) == nil
}

func TestGonumSuites(t *testing.T) {
	var impl Implementation
	onEachBackend(t, func(t *testing.T, _ *rand.Rand) {
		testblas.TestDgemm(t, impl)
		testblas.DgemvTest(t, impl)
		testblas.DsyrkTest(t, impl)
		testblas.DtrmmTest(t, impl)
		testblas.DtrsmTest(t, impl)
		testlapack.DpotrsTest(t, routines{t})
		if testing.Short() {
			return // the remaining suites spend long on their own checks
		}
		testlapack.DpotrfTest(t, routines{t})
		testlapack.DpotriTest(t, routines{t})
		testlapack.DtrtriTest(t, routines{t})
	})
}

// gonum's own factorisations call the BLAS on blocks of one shared array.
func TestGonumRunsOnImplementation(t *testing.T) {
	defer blas64.Use(blas64.Implementation())
	a := dense(random(newRand(1), 150, 150))
	factor := func() []float64 {
		var inverse, r mat.Dense
		var qr mat.QR
		must(t, inverse.Inverse(a))
		qr.Factorize(a)
		qr.RTo(&r)
		return slices.Concat(inverse.RawMatrix().Data, r.RawMatrix().Data)
	}
	want := factor()
	blas64.Use(Implementation{})
	onEachBackend(t, func(t *testing.T, _ *rand.Rand) { requireClose(t, "A⁻¹ and R", factor(), want, 1e-10) })
}
