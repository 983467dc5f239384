package optim

import (
	"fmt"
	"sync"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/shim/lapack"
)

// rows are a problem's centred rows, each scaled by the root of its weight.
type rows struct {
	h, t dense.Matrix
	root []float64
	// known, if not nil, tells that the rows are rotated, and has some rows of the rotation.
	known *dense.Matrix
}

// gram returns the cheaper form of HᵀH.
func (r *rows) gram() gram {
	if r.h.Rows < r.h.Cols {
		return &wide{rows: r, k: sync.OnceValue(func() dense.Matrix { return products(blas.NoTrans, r.h) })}
	}
	g := products(blas.Trans, r.h)
	dense.Mirror(g)
	return tallOf(g)
}

// products returns the upper triangle of hhᵀ or hᵀh, whichever is smaller.
func products(t blas.Transpose, h dense.Matrix) dense.Matrix {
	n := min(h.Rows, h.Cols)
	k := dense.New(n, n)
	dense.Must(lapack.Syrk(t, 1, h, 0, dense.Upper(k)))
	return k
}

// wide is the form for N < L. It factorises K = HHᵀ and uses the identity
//
//	(HᵀH + ηI)⁻¹ = (I − Hᵀ(K + ηI)⁻¹H) / η.
type wide struct {
	*rows
	k func() dense.Matrix
}

// sandwich returns a function that sets dst = b·hᵀh.
func sandwich(h dense.Matrix) func(dst, b dense.Matrix) {
	var inner dense.Matrix
	return func(dst, b dense.Matrix) {
		if inner.Rows != b.Rows {
			inner = dense.New(b.Rows, h.Rows)
		}
		dense.MulT(inner, b, h)
		dense.Mul(dst, inner, h)
	}
}

func (w *wide) multiply(dst, b dense.Matrix)          { sandwich(w.h)(dst, b) }
func (w *wide) multiplier() func(dst, b dense.Matrix) { return sandwich(w.h) }

func (w *wide) row(i int) []float64 {
	g := dense.New(1, w.h.Cols)
	dense.Mul(g, dense.Transpose(dense.Columns(w.h, i, i+1)), w.h)
	return g.Data
}

func (w *wide) diagonal() []float64 {
	d := neuronNorms(make([]float64, w.h.Cols), w.h)
	floats.Mul(d, d)
	return d
}

func (w *wide) restrict(neurons []int) gram {
	return (&rows{h: dense.PickColumns(w.h, neurons), t: w.t, root: w.root, known: w.known}).gram()
}

func (w *wide) factorise(shift float64) (factor, error) {
	c, err := triangleOf(w.k()).cholesky(w.h.Rows, shift)
	return wideFactor{c, w.rows}, err
}

func (w *wide) order() int              { return w.h.Rows }
func (w *wide) adopt(c cholesky) factor { return wideFactor{c, w.rows} }

type wideFactor struct {
	cholesky
	*rows
}

// dual returns α = (K + ηI)⁻¹T and the least penalised error, η⟨α, T⟩.
func (f wideFactor) dual() (dense.Matrix, float64) {
	alpha := f.solveColumns(dense.Clone(f.t))
	return alpha, f.shift * dense.Dot(alpha, f.t)
}

func (f wideFactor) solve(p *Problem) (dense.Matrix, float64) {
	alpha, minimum := f.dual()
	b := dense.New(p.outputs, p.neurons)
	dense.Mul(b, dense.Transpose(alpha), f.h)
	return b, minimum
}

func (f wideFactor) inverse() func(dst, v dense.Matrix) {
	q := dense.Clone(f.h) // U⁻ᵀH, so that qᵀq = Hᵀ(K + ηI)⁻¹H
	dense.Must(lapack.Trsm(blas.Left, blas.Trans, 1, f.u, q))
	project := sandwich(q)
	return func(dst, v dense.Matrix) {
		project(dst, v)
		floats.SubTo(dst.Data, v.Data, dst.Data)
		floats.Scale(1/f.shift, dst.Data)
	}
}

// leverageComplements is η·diag((K + ηI)⁻¹), which stays accurate as leverages
// approach 1.
func (f wideFactor) leverageComplements(h dense.Matrix) ([]float64, error) {
	if f.known != nil {
		return f.knownComplements(h.Rows)
	}
	n := f.u.N
	if h.Rows != n {
		return nil, fmt.Errorf("optim: a problem with fewer rows than neurons leaves out all of its %d rows at once, not %d", n, h.Rows)
	}
	// U⁻¹ is found a block of columns at a time, since all of it is as large as K.
	const width = 96
	complements := make([]float64, n)
	scratch, release := dense.Borrow(n, width)
	defer release()
	for lo := 0; lo < n; lo += width {
		u := f.u
		u.N = min(lo+width, n)
		block := dense.Over(scratch.Data, u.N, u.N-lo)
		clear(block.Data)
		for j := range block.Cols {
			dense.Row(block, lo+j)[j] = 1
		}
		dense.Must(lapack.Trsm(blas.Left, blas.NoTrans, 1, u, block))
		for i := range u.N {
			complements[i] += f.shift * floats.Dot(dense.Row(block, i), dense.Row(block, i))
		}
	}
	return complements, nil
}
