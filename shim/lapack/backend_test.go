package lapack

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"

	"github.com/golearnelm/elm/internal/kernel"
)

// eachBackend calls f with every back end of this build active in turn.
func eachBackend(f func()) {
	built := active
	defer func() { active = built }()
	if built != (native{}) {
		f()
	}
	active = native{}
	kernel.Each(func(kernel.Set) { f() })
}

// onEachBackend runs f as a subtest on every back end, with the same seed.
func onEachBackend(t *testing.T, f func(t *testing.T, rng *rand.Rand)) {
	eachBackend(func() {
		t.Run(Backend(), func(t *testing.T) { f(t, newRand(1)) })
	})
}

func newRand(seed int) *rand.Rand { return rand.New(rand.NewPCG(uint64(seed), 1)) }

// trials returns the number of random cases for a test that usually has n.
func trials(n int) int {
	if testing.Short() {
		return (n + 9) / 10
	}
	return n
}

func pick[T any](rng *rand.Rand, options ...T) T { return options[rng.IntN(len(options))] }

// awkward returns a size that is at or beside the edge of a tile or a block.
func awkward(rng *rand.Rand) int {
	edges := []int{1, 4, 8, 12, 24, fewRows, denseOrder, reflectorBlock, 100, kernel.BlockWidth, kernel.Depth}
	if testing.Short() {
		edges = edges[:len(edges)-2]
	}
	return pick(rng, edges...) + rng.IntN(3) - 1
}

// random returns a matrix of uniform values in [-1, 1).
func random(rng *rand.Rand, rows, cols int) blas64.General {
	return randomStrided(rng, rows, cols, max(cols, 1))
}

// padded is random with an awkward stride.
func padded(rng *rand.Rand, rows, cols int) blas64.General {
	return randomStrided(rng, rows, cols, pick(rng, max(cols, 1), cols+3, (cols/128+1)*128))
}

// randomStrided returns a matrix with NaN between its rows, and nothing after
// the last.
func randomStrided(rng *rand.Rand, rows, cols, stride int) blas64.General {
	a := blas64.General{Rows: rows, Cols: cols, Stride: stride}
	a.Data = slices.Repeat([]float64{math.NaN()}, max((rows-1)*stride+cols, 0))
	for i := range rows {
		for j := range cols {
			a.Data[i*stride+j] = 2*rng.Float64() - 1
		}
	}
	return a
}

// dominant returns a triangle that is well conditioned, whether it is read as
// triangular or as symmetric, with NaN in the other half of its square.
func dominant(rng *rand.Rand, n int, uplo blas.Uplo) blas64.Triangular {
	a := padded(rng, n, n)
	for i := range n {
		for j := range n {
			switch v := &a.Data[i*a.Stride+j]; {
			case i == j:
				*v += 2.5
			case (i < j) == (uplo == blas.Upper):
				*v /= float64(n)
			default:
				*v = math.NaN()
			}
		}
	}
	return blas64.Triangular{Uplo: uplo, Diag: blas.NonUnit, N: n, Stride: a.Stride, Data: a.Data}
}

func symmetric(t blas64.Triangular) blas64.Symmetric {
	return blas64.Symmetric{Uplo: t.Uplo, N: t.N, Stride: t.Stride, Data: t.Data}
}

func upperOf(a blas64.General) blas64.Symmetric {
	return blas64.Symmetric{Uplo: blas.Upper, N: a.Rows, Stride: a.Stride, Data: a.Data}
}

func clone(a blas64.General) blas64.General {
	a.Data = slices.Clone(a.Data)
	return a
}

// product returns op(a)·b, computed by gonum.
func product(tA blas.Transpose, a, b blas64.General) blas64.General {
	rows := a.Rows
	if tA != blas.NoTrans {
		rows = a.Cols
	}
	c := random(newRand(0), rows, b.Cols)
	blas64.Gemm(tA, blas.NoTrans, 1, a, b, 0, c)
	return c
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// requireClose requires got to be within tolerance of want, and NaN just where
// want is.
func requireClose(t *testing.T, what string, got, want []float64, tolerance float64) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("%s: %d elements, want %d", what, len(got), len(want))
	}
	for i, w := range want {
		if math.IsNaN(got[i]) != math.IsNaN(w) || math.Abs(got[i]-w) > tolerance {
			t.Fatalf("%s: element %d is %v, want %v", what, i, got[i], w)
		}
	}
}
