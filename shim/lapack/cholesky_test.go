package lapack

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/lapack/lapack64"
)

func TestCholeskyMatchesGonum(t *testing.T) {
	onEachBackend(t, func(t *testing.T, rng *rand.Rand) {
		for range trials(40) {
			a := symmetric(dominant(rng, awkward(rng), anyUplo(rng)))
			what, theirs := fmt.Sprintf("%c %d", a.Uplo, a.N), a
			theirs.Data = slices.Clone(a.Data)

			want, _ := lapack64.Potrf(theirs)
			factor, err := Potrf(a)
			must(t, err)
			requireClose(t, "Potrf "+what, factor.Data, want.Data, 1e-14)

			b := padded(rng, a.N, awkward(rng))
			wantX := clone(b)
			lapack64.Potrs(want, wantX)
			must(t, Potrs(factor, b))
			requireClose(t, "Potrs "+what, b.Data, wantX.Data, 1e-14)

			lapack64.Potri(want)
			inverse, err := Potri(factor)
			must(t, err)
			requireClose(t, "Potri "+what, inverse.Data, want.Data, 1e-14)
		}
	})
}

func TestTrtriMatchesGonum(t *testing.T) {
	onEachBackend(t, func(t *testing.T, rng *rand.Rand) {
		for range trials(40) {
			a := dominant(rng, awkward(rng), anyUplo(rng))
			a.Diag = pick(rng, blas.Unit, blas.NonUnit)
			want := a
			want.Data = slices.Clone(a.Data)
			lapack64.Trtri(want)
			must(t, Trtri(a))
			requireClose(t, fmt.Sprintf("%c%c %d", a.Uplo, a.Diag, a.N), a.Data, want.Data, 1e-14)
		}
	})
}

func TestPotrfNamesTheBadPivot(t *testing.T) {
	const n = 110
	onEachBackend(t, func(t *testing.T, rng *rand.Rand) {
		for _, bad := range []float64{0, -1, math.NaN(), math.Inf(1)} {
			for _, i := range []int{0, 60, n - 1} {
				a := symmetric(dominant(rng, n, anyUplo(rng)))
				a.Data[i*a.Stride+i] = bad
				_, err := Potrf(a)
				if !errors.Is(err, ErrNotPositiveDefinite) || !strings.Contains(err.Error(), fmt.Sprintf("pivot %d of", i+1)) {
					t.Errorf("%v at diagonal element %d gave the error %v", bad, i, err)
				}
			}
		}
	})
}
