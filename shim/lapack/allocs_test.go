//go:build !race

package lapack

import (
	"math/rand/v2"
	"runtime"
	"testing"

	"gonum.org/v1/gonum/blas"
)

// The race detector makes sync.Pool drop what it is given.
func TestThinProductsDoNotAllocate(t *testing.T) {
	onEachBackend(t, func(t *testing.T, rng *rand.Rand) {
		x, h, y := random(rng, 3, 700), random(rng, 100, 700), random(rng, 3, 100)
		iterate := func() {
			runtime.GOMAXPROCS(2) // AllocsPerRun sets it to 1, and restores it
			must(t, Gemm(blas.NoTrans, blas.Trans, 1, x, h, 0, y))
			must(t, Gemm(blas.NoTrans, blas.NoTrans, 1e-3, y, h, 0, x))
		}
		// The first round fills the runtime's free lists of goroutines.
		testing.AllocsPerRun(100, iterate)
		allocations := testing.AllocsPerRun(100, iterate)
		if allocations != 0 {
			t.Errorf("%v allocations", allocations)
		}
	})
}
