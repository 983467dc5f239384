package lapack_test

import (
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/golearnelm/elm/shim/lapack"
)

func TestMinNormMatchesGonum(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, shape := range [][2]int{{200, 70}, {70, 200}} {
		a, b := mat.NewDense(shape[0], shape[1], nil), mat.NewDense(shape[0], 3, nil)
		a.Apply(func(int, int, float64) float64 { return rng.NormFloat64() }, a)
		b.Apply(func(int, int, float64) float64 { return rng.NormFloat64() }, b)
		var want, got mat.Dense
		if err := want.Solve(a, b); err != nil {
			t.Fatal(err)
		}
		x, rank, err := lapack.MinNorm(a.RawMatrix(), b.RawMatrix(), 0)
		got.SetRawMatrix(x)
		if err != nil || rank != 70 || !mat.EqualApprox(&got, &want, 1e-10) {
			t.Errorf("%v: wrong solution, with rank %d and error %v", shape, rank, err)
		}
	}
}
