package optim

import (
	"sync"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/shim/lapack"
)

// tall is the form for N ≥ L, which holds G itself.
type tall struct {
	n     int
	upper triangle
	full  func() dense.Matrix // both triangles; most fits never need them
	times func(dst, b dense.Matrix)
}

func newTall(n int, upper triangle) *tall {
	t := &tall{n: n, upper: upper, full: sync.OnceValue(func() dense.Matrix {
		g := dense.New(n, n)
		upper.fill(g, 0)
		dense.Mirror(g)
		return g
	})}
	t.times = t.multiplier()
	return t
}

// tallOf returns the form of the symmetric matrix g.
func tallOf(g dense.Matrix) *tall {
	t := newTall(g.Rows, triangleOf(g))
	t.full = func() dense.Matrix { return g }
	return t
}

func (t *tall) multiply(dst, b dense.Matrix) { t.times(dst, b) }

func (t *tall) multiplier() func(dst, b dense.Matrix) {
	return func(dst, b dense.Matrix) { dense.Mul(dst, b, t.full()) }
}

func (t *tall) row(i int) []float64 { return dense.Row(t.full(), i) }
func (t *tall) diagonal() []float64 { return t.upper.diagonal(t.n) }

func (t *tall) restrict(neurons []int) gram {
	return newTall(len(neurons), func(dst []float64, i int) {
		first := neurons[i]
		row, release := dense.Borrow(1, neurons[i+len(dst)-1]-first+1)
		defer release()
		t.upper(row.Data, first)
		for k := range dst {
			dst[k] = row.Data[neurons[i+k]-first]
		}
	})
}

func (t *tall) factorise(shift float64) (factor, error) {
	c, err := t.upper.cholesky(t.n, shift)
	return tallFactor{c}, err
}

func (t *tall) order() int              { return t.n }
func (t *tall) adopt(c cholesky) factor { return tallFactor{c} }

type tallFactor struct{ cholesky }

func (f tallFactor) solve(p *Problem) (dense.Matrix, float64) {
	b := dense.Transpose(f.solveColumns(dense.Transpose(p.r)))
	return b, max(0, p.tt-dense.Dot(p.r, b))
}

func (f tallFactor) inverse() func(dst, v dense.Matrix) {
	s, err := lapack.Potri(f.u)
	dense.Must(err)
	inverse := dense.Over(s.Data, s.N, s.N)
	dense.Mirror(inverse)
	return func(dst, v dense.Matrix) { dense.Mul(dst, v, inverse) }
}

func (f tallFactor) leverageComplements(h dense.Matrix) ([]float64, error) {
	dense.Must(lapack.Trsm(blas.Right, blas.NoTrans, 1, f.u, h))
	complements := make([]float64, h.Rows)
	for i := range complements {
		complements[i] = 1 - floats.Dot(dense.Row(h, i), dense.Row(h, i))
	}
	return complements, nil
}
