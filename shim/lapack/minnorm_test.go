package lapack

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/mat"

	"github.com/golearnelm/elm/internal/kernel"
)

// requireFactorOf requires r to be upper triangular, with RᵀR = AᵀA.
func requireFactorOf(t *testing.T, r, a blas64.General) {
	t.Helper()
	what := fmt.Sprintf("%d×%d", a.Rows, a.Cols)
	for i := range r.Rows {
		left := kernel.ViewOf(r).Row(i)[:min(i, r.Cols)]
		requireClose(t, what+" below the diagonal", left, make([]float64, len(left)), 0)
	}
	requireClose(t, what+" RᵀR", product(blas.Trans, r, r).Data, product(blas.Trans, a, a).Data, 1e-11)
}

func TestTriangularize(t *testing.T) {
	onEachBackend(t, func(t *testing.T, rng *rand.Rand) {
		for range trials(40) {
			a := padded(rng, awkward(rng)+1, awkward(rng)+1)
			// Runs of zeros change which rows a reflection touches.
			for range rng.IntN(3) {
				kernel.ViewOf(a).RowRange(rng.IntN(a.Rows), a.Rows/2).ColRange(0, rng.IntN(a.Cols)).Scale(0)
			}
			r := clone(a)
			must(t, Triangularize(r))
			requireFactorOf(t, r, a)
		}
	})
}

func TestTriangularizeStackedBlocks(t *testing.T) {
	const rows, cols, block = 250, 135, 50
	onEachBackend(t, func(t *testing.T, rng *rand.Rand) {
		a, stack := random(rng, rows, cols), random(rng, cols+block, cols)
		clear(stack.Data)
		for i := 0; i < rows; i += block {
			copy(stack.Data[cols*cols:], a.Data[i*cols:])
			must(t, Triangularize(stack))
		}
		requireFactorOf(t, stack, a)
	})
}

func TestTriangularizeAtExtremeScales(t *testing.T) {
	onEachBackend(t, func(t *testing.T, rng *rand.Rand) {
		for _, exp := range []int{-900, 900} {
			a := random(rng, 30, 20)
			r := clone(a)
			ldexp(kernel.ViewOf(r), exp)
			must(t, Triangularize(r))
			ldexp(kernel.ViewOf(r), -exp)
			requireFactorOf(t, r, a)
		}
		// Each reflection leaves only the rounding errors of the one before.
		ones := random(rng, 70, 70)
		for i := range ones.Data {
			ones.Data[i] = 1
		}
		r := clone(ones)
		must(t, Triangularize(r))
		requireFactorOf(t, r, ones)
	})
}

func dense(a blas64.General) *mat.Dense {
	var m mat.Dense
	m.SetRawMatrix(a)
	return &m
}

// bySVD returns a⁺b for an a of the given rank.
func bySVD(t *testing.T, a, b blas64.General, rank int) []float64 {
	var (
		svd mat.SVD
		x   mat.Dense
	)
	if !svd.Factorize(dense(a), mat.SVDThin) {
		t.Fatal("the SVD failed")
	}
	svd.SolveTo(&x, dense(b), rank)
	return x.RawMatrix().Data
}

func TestMinNormMatchesSVD(t *testing.T) {
	rng := newRand(1)
	shapes := [][3]int{ // rows, columns, rank
		{1, 1, 1}, {1, 9, 1}, {9, 1, 1}, {20, 20, 20}, {20, 20, 19}, {40, 30, 1}, {90, 70, 66}, {70, 90, 66},
		{300, 140, 140}, {140, 300, 140}, {300, 210, 150}, {210, 300, 13},
	}
	if testing.Short() {
		shapes = shapes[:8]
	}
	for _, s := range shapes {
		a, b := padded(rng, s[0], s[1]), padded(rng, s[0], 1+rng.IntN(40))
		if s[2] < min(s[0], s[1]) {
			blas64.Gemm(blas.NoTrans, blas.NoTrans, 1, random(rng, s[0], s[2]), random(rng, s[2], s[1]), 0, a)
		}
		want := bySVD(t, a, b, s[2])
		onEachBackend(t, func(t *testing.T, _ *rand.Rand) {
			x, rank, err := MinNorm(clone(a), clone(b), 0)
			must(t, err)
			if rank != s[2] {
				t.Errorf("%v: the rank is %d", s, rank)
			}
			requireClose(t, fmt.Sprint(s), x.Data, want, 1e-10)
		})
	}
}

// graded returns an m×n matrix whose singular values fall evenly, on a
// logarithmic scale, from 1 to least.
func graded(rng *rand.Rand, m, n int, least float64) blas64.General {
	var (
		svd     mat.SVD
		u, v, a mat.Dense
	)
	svd.Factorize(dense(random(rng, m, n)), mat.SVDThin)
	svd.UTo(&u)
	svd.VTo(&v)
	u.Apply(func(_, j int, x float64) float64 { return x * math.Pow(least, float64(j)/float64(min(m, n)-1)) }, &u)
	a.Mul(&u, v.T())
	return a.RawMatrix()
}

func TestMinNormDoesNotSquareTheCondition(t *testing.T) {
	onEachBackend(t, func(t *testing.T, rng *rand.Rand) {
		a, want := graded(rng, 80, 50, 1e-10), random(rng, 50, 2)
		x, rank, err := MinNorm(a, product(blas.NoTrans, a, want), 0)
		must(t, err)
		if rank != 50 {
			t.Errorf("the rank is %d", rank)
		}
		requireClose(t, "x", x.Data, want.Data, 1e-5)
	})
}

func TestMinNormCutsAtRcond(t *testing.T) {
	onEachBackend(t, func(t *testing.T, rng *rand.Rand) {
		for _, s := range [][2]int{{30, 17}, {17, 30}} {
			// A singular value for each power of ten, of which 7 are above rcond.
			a := graded(rng, s[0], s[1], 1e-16)
			b := product(blas.NoTrans, a, random(rng, s[1], 1))
			x, rank, err := MinNorm(clone(a), clone(b), 3e-7)
			must(t, err)
			if rank < 6 || rank > 8 {
				t.Errorf("%v: the rank is %d, want 7 ± 1", s, rank)
			}
			requireClose(t, "Ax", product(blas.NoTrans, a, x).Data, b.Data, 1e-6)
		}
	})
}

func TestMinNormAtExtremeScales(t *testing.T) {
	onEachBackend(t, func(t *testing.T, rng *rand.Rand) {
		a, b := product(blas.NoTrans, random(rng, 12, 5), random(rng, 5, 9)), random(rng, 12, 2)
		want := bySVD(t, a, b, 5)
		for _, exp := range [][2]int{{900, 900}, {-900, -900}, {600, 0}, {0, 600}} {
			a, b := clone(a), clone(b)
			ldexp(kernel.ViewOf(a), exp[0])
			ldexp(kernel.ViewOf(b), exp[1])
			x, _, err := MinNorm(a, b, 0)
			must(t, err)
			ldexp(kernel.ViewOf(x), exp[0]-exp[1])
			requireClose(t, fmt.Sprint(exp), x.Data, want, 1e-12)
		}
	})
}

func TestMinNormOfNothing(t *testing.T) {
	onEachBackend(t, func(t *testing.T, rng *rand.Rand) {
		for _, s := range [][3]int{{0, 0, 0}, {0, 3, 2}, {3, 0, 2}, {3, 4, 0}, {4, 3, 0}, {3, 4, 2}, {4, 3, 2}} {
			a := random(rng, s[0], s[1])
			clear(a.Data)
			x, rank, err := MinNorm(a, random(rng, s[0], s[2]), 0)
			must(t, err)
			if rank != 0 || x.Rows != s[1] || x.Cols != s[2] {
				t.Errorf("%v: x is %d×%d and the rank is %d", s, x.Rows, x.Cols, rank)
			}
			requireClose(t, fmt.Sprint(s), x.Data, make([]float64, s[1]*s[2]), 0)
		}
	})
}
