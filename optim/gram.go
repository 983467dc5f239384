package optim

import (
	"errors"
	"math"
	"sync"

	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/parallel"
	"github.com/golearnelm/elm/shim/lapack"
)

// A gram is G = HᵀH, in the form that suits the shape of H.
type gram interface {
	// multiply sets dst = b·G, and keeps no memory for it.
	multiply(dst, b dense.Matrix)
	// multiplier returns a faster multiply, for one goroutine's many products.
	multiplier() func(dst, b dense.Matrix)
	// row returns row i of G, which the caller must not change.
	row(i int) []float64
	diagonal() []float64
	restrict(neurons []int) gram
	// factorise factorises G + shift·I.
	factorise(shift float64) (factor, error)
}

// A factor is a factorisation of A = G + shift·I.
type factor interface {
	// solve returns r·A⁻¹ for the problem's own r, by substitution, and its
	// least value of ‖HB − T‖² + shift·‖B‖².
	solve(p *Problem) (b dense.Matrix, minimum float64)
	// inverse returns a function that sets dst = v·A⁻¹ by matrix products
	// alone, for one goroutine. It is fast, but multiplying by an inverse loses
	// accuracy on vectors as large as r. The factor is unusable afterwards.
	inverse() func(dst, v dense.Matrix)
	// leverageComplements returns 1 − hᵢA⁻¹hᵢᵀ for centred, weighted rows of the
	// problem, which it may overwrite.
	leverageComplements(h dense.Matrix) ([]float64, error)
	// floor returns the shift that was used if rounding forced a larger one,
	// and otherwise 0.
	floor() float64
	// release gives up the factor's memory, which its inverse shares.
	release()
	// triangle returns the Cholesky factor.
	triangle() cholesky
}

// triangle copies elements i to i+len(dst)-1 of row i of a symmetric matrix.
type triangle func(dst []float64, i int)

// triangleOf reads the upper triangle of a.
func triangleOf(a dense.Matrix) triangle {
	return func(dst []float64, i int) { copy(dst, dense.Row(a, i)[i:]) }
}

// fill writes the upper triangle of a, and adds shift to its diagonal.
func (t triangle) fill(a dense.Matrix, shift float64) {
	const strip = 128 // rows in a task: enough copying to repay handing it out
	parallel.For((a.Rows+strip-1)/strip, func(s int) {
		for i := s * strip; i < min((s+1)*strip, a.Rows); i++ {
			row := dense.Row(a, i)[i:]
			t(row, i)
			row[0] += shift
		}
	})
}

func (t triangle) diagonal(n int) []float64 {
	d := make([]float64, n)
	for i := range d {
		t(d[i:i+1], i)
	}
	return d
}

// cholesky is UᵀU = S + shift·I for a positive semidefinite S.
type cholesky struct {
	u        blas64.Triangular
	shift    float64
	raised   bool
	giveBack func()
}

// cholesky factorises the matrix of order n. A shift below the matrix's own
// rounding error would make the factor noise, or break it down, so it is
// raised to that level.
func (t triangle) cholesky(n int, shift float64) (cholesky, error) {
	const epsilon = 0x1p-52
	least := max(epsilon*floats.Sum(t.diagonal(n)), 1e-100)
	a, giveBack := square(n)
	for range 20 {
		used := max(shift, least)
		t.fill(a, used)
		u, err := lapack.Potrf(dense.Upper(a))
		if !errors.Is(err, lapack.ErrNotPositiveDefinite) {
			return cholesky{u: u, shift: used, raised: used > shift, giveBack: giveBack}, err
		}
		// Centring can leave nothing but rounding error, with any diagonal.
		clear(a.Data)
		t.fill(a, 0)
		least = max(16*used, epsilon*floats.Norm(a.Data, math.Inf(1)))
	}
	return cholesky{}, errors.New("optim: the matrix of products is not positive semidefinite")
}

// square returns a matrix of any contents, and the function that gives it back. New
// memory takes as long to touch as to factorise, unless the order is large.
func square(n int) (dense.Matrix, func()) {
	const largestPooled = 1024
	if n > largestPooled {
		return dense.New(n, n), func() {}
	}
	a, giveBack := dense.Borrow(n, n)
	return a, sync.OnceFunc(giveBack)
}

func (c cholesky) release()           { c.giveBack() }
func (c cholesky) triangle() cholesky { return c }

func (c cholesky) floor() float64 {
	if c.raised {
		return c.shift
	}
	return 0
}

// solveColumns overwrites b with (UᵀU)⁻¹b, and returns it.
func (c cholesky) solveColumns(b dense.Matrix) dense.Matrix {
	dense.Must(lapack.Potrs(c.u, b))
	return b
}
