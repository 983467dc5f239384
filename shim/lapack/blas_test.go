package lapack

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"

	"github.com/golearnelm/elm/internal/kernel"
)

// operand returns a padded matrix A for which op(A) is rows×cols.
func operand(rng *rand.Rand, t blas.Transpose, rows, cols int) blas64.General {
	if t != blas.NoTrans {
		rows, cols = cols, rows
	}
	return padded(rng, rows, cols)
}

func anyTranspose(rng *rand.Rand) blas.Transpose { return pick(rng, blas.NoTrans, blas.Trans) }
func anyUplo(rng *rand.Rand) blas.Uplo           { return pick(rng, blas.Upper, blas.Lower) }
func anyScalar(rng *rand.Rand) float64           { return pick(rng, 0, 1, 1, -0.7, 2) }

func TestGemmMatchesGonum(t *testing.T) {
	onEachBackend(t, func(t *testing.T, rng *rand.Rand) {
		for range trials(300) {
			m, n, k := awkward(rng), awkward(rng), awkward(rng)*pick(rng, 1, 1, 1, 5)
			tA, tB, alpha, beta := anyTranspose(rng), anyTranspose(rng), anyScalar(rng), anyScalar(rng)
			a, b, c := operand(rng, tA, m, k), operand(rng, tB, k, n), padded(rng, m, n)
			want := clone(c)
			if k == 0 {
				kernel.ViewOf(want).Scale(beta)
			} else {
				blas64.Gemm(tA, tB, alpha, a, b, beta, want)
			}
			if beta == 0 {
				kernel.ViewOf(c).Scale(math.NaN())
			}
			must(t, Gemm(tA, tB, alpha, a, b, beta, c))
			requireClose(t, fmt.Sprintf("%c%c %d×%d×%d", tA, tB, m, n, k), c.Data, want.Data, 1e-12)
		}
	})
}

func TestSyrkMatchesGonum(t *testing.T) {
	onEachBackend(t, func(t *testing.T, rng *rand.Rand) {
		for trial := range trials(100) {
			n, k := awkward(rng), awkward(rng)*pick(rng, 1, 3)
			if trial%5 == 0 { // enough rows to be summed in halves
				n, k = n%80, 4*kernel.Depth+awkward(rng)
			}
			tA, alpha, beta := anyTranspose(rng), anyScalar(rng), anyScalar(rng)
			a, square := operand(rng, tA, n, k), padded(rng, n, n)
			c, want := upperOf(square), upperOf(clone(square))
			c.Uplo = anyUplo(rng)
			want.Uplo = c.Uplo
			if k == 0 {
				blas64.Syrk(blas.NoTrans, 0, random(rng, n, 1), beta, want)
			} else {
				blas64.Syrk(tA, alpha, a, beta, want)
			}
			must(t, Syrk(tA, alpha, a, beta, c))
			requireClose(t, fmt.Sprintf("%c%c %d×%d", tA, c.Uplo, n, k), c.Data, want.Data, 1e-11)
		}
	})
}

func TestTriangularProductsMatchGonum(t *testing.T) {
	onEachBackend(t, func(t *testing.T, rng *rand.Rand) {
		for trial := range trials(150) {
			n, side, tA, alpha := awkward(rng), pick(rng, blas.Left, blas.Right), anyTranspose(rng), anyScalar(rng)
			a, b := dominant(rng, n, anyUplo(rng)), padded(rng, n, awkward(rng))
			if trial == 0 { // wide enough to be solved in parts
				n = substitutionOrder + 1
				a, b = dominant(rng, n, a.Uplo), padded(rng, n, 2*solveWidth+1)
			}
			if side == blas.Right {
				b = padded(rng, b.Cols, n)
			}
			if a.Diag = pick(rng, blas.Unit, blas.NonUnit); a.Diag == blas.Unit {
				for i := range n {
					a.Data[i*a.Stride+i] = math.NaN()
				}
			}
			what, want := fmt.Sprintf("%c%c%c%c %d×%d", side, tA, a.Uplo, a.Diag, b.Rows, b.Cols), clone(b)

			blas64.Trsm(side, tA, alpha, a, want)
			must(t, Trsm(side, tA, alpha, a, b))
			requireClose(t, "Trsm "+what, b.Data, want.Data, 1e-13)

			blas64.Trmm(side, tA, alpha, a, want)
			Implementation{}.Dtrmm(side, a.Uplo, tA, a.Diag, b.Rows, b.Cols, alpha, a.Data, a.Stride, b.Data, b.Stride)
			requireClose(t, "Dtrmm "+what, b.Data, want.Data, 1e-12)
		}
	})
}

func TestGemvMatchesGonum(t *testing.T) {
	onEachBackend(t, func(t *testing.T, rng *rand.Rand) {
		for range trials(40) {
			m, n, tA := awkward(rng)+1, awkward(rng)+1, anyTranspose(rng)
			a, x, y := operand(rng, tA, m, n), random(rng, 1, n).Data, random(rng, 1, m).Data
			want := slices.Clone(y)
			reference{}.Dgemv(tA, a.Rows, a.Cols, 2, a.Data, a.Stride, x, 1, -1, want, 1)
			Implementation{}.Dgemv(tA, a.Rows, a.Cols, 2, a.Data, a.Stride, x, 1, -1, y, 1)
			requireClose(t, fmt.Sprintf("%c %d×%d", tA, m, n), y, want, 1e-12)
		}
	})
}
