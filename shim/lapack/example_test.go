package lapack_test

import (
	"fmt"
	"log"

	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/mat"

	"github.com/golearnelm/elm/shim/lapack"
)

// One call at start-up puts all of a program's gonum code on the fast back end.
func ExampleImplementation() {
	previous := blas64.Implementation()
	blas64.Use(lapack.Implementation{})
	defer blas64.Use(previous)

	a := mat.NewDense(2, 3, []float64{1, 2, 3, 4, 5, 6})
	var c mat.Dense
	c.Mul(a, a.T())
	fmt.Println(mat.Formatted(&c))
	// Output:
	// ⎡14  32⎤
	// ⎣32  77⎦
}

func ExamplePotrf() {
	a := mat.NewSymDense(2, []float64{4, 2, 2, 5})
	b := mat.NewDense(2, 1, []float64{8, 12})
	u, err := lapack.Potrf(a.RawSymmetric())
	if err != nil {
		log.Fatal(err)
	}
	if err := lapack.Potrs(u, b.RawMatrix()); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.3f\n", b.RawMatrix().Data)
	// Output: [1.000 2.000]
}

// With two equal columns, the solution of least norm shares the weight.
func ExampleMinNorm() {
	a := mat.NewDense(3, 2, []float64{1, 1, 2, 2, 3, 3})
	b := mat.NewDense(3, 1, []float64{2, 4, 6})
	x, rank, err := lapack.MinNorm(a.RawMatrix(), b.RawMatrix(), 0)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.3f, rank %d\n", x.Data, rank)
	// Output: [1.000 1.000], rank 1
}
