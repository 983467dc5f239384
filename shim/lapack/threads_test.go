package lapack

import (
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"testing"

	"gonum.org/v1/gonum/blas"
)

// everything runs each routine at a size that is threaded, and returns all of
// the results.
func everything(t *testing.T) []float64 {
	const n, no = 210, blas.NoTrans
	check := func(err error) {
		if err != nil {
			t.Error(err)
		}
	}
	rng := newRand(1)
	a, b, c := random(rng, 300, n), random(rng, n, n), random(rng, 300, n)
	thin, wide := random(rng, 12, n), random(rng, 12, 300)
	check(Gemm(no, no, 1, a, b, 0.5, c))
	check(Gemm(no, blas.Trans, 1, thin, a, 0.5, wide))
	check(Gemm(no, no, 1, wide, a, 0.5, thin))
	check(Syrk(blas.Trans, 1, a, 0, upperOf(b)))
	check(Syrk(blas.Trans, 1, random(rng, 1030, n), 1, upperOf(b)))
	u, err := Potrf(upperOf(b))
	check(err)
	check(Trsm(blas.Right, no, 1, u, c))
	check(second(Potri(u)))
	for i := range a.Rows {
		a.Data[i*n] = a.Data[i*n+1]
	}
	x, _, err := MinNorm(a, random(rng, 300, 2), 0)
	check(err)
	return slices.Concat(b.Data, c.Data, thin.Data, wide.Data, x.Data)
}

func TestResultsDoNotDependOnThreadsOrCallers(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	onEachBackend(t, func(t *testing.T, _ *rand.Rand) {
		runtime.GOMAXPROCS(1)
		want := everything(t)
		for callers, threads := range []int{5, 2} {
			runtime.GOMAXPROCS(threads)
			var wg sync.WaitGroup
			for range callers + 1 {
				wg.Go(func() {
					if !slices.Equal(everything(t), want) {
						t.Errorf("the results differ with %d threads", threads)
					}
				})
			}
			wg.Wait()
		}
	})
}
