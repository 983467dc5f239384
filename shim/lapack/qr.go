package lapack

import (
	"math"

	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/lapack/gonum"

	"github.com/golearnelm/elm/internal/kernel"
)

// Triangularize overwrites the m×n matrix A with the factor R of A = QR, by
// Householder reflections. R is on and above the diagonal, with zeros below.
func Triangularize(a blas64.General) error {
	check := checker{routine: "Triangularize"}
	r := check.general("a", a)
	if err := check.err(); err != nil {
		return err
	}
	triangularize(r, r.ColRange(0, 0))
	return nil
}

// reflectorBlock is the number of reflections that are applied together.
const reflectorBlock = 2 * kernel.MaxPanelWidth

// triangularize overwrites a = QR with R, and b with Qᵀb.
func triangularize(a, b view) {
	var impl gonum.Implementation
	for j := 0; j < min(a.Rows, a.Cols); j += reflectorBlock {
		m, k := a.Rows-j, min(reflectorBlock, a.Cols-j, a.Rows-j)
		panel := a.Sub(j, j, m, k)
		v, t := kernel.Dense(m, k, make([]float64, m*k)), kernel.Dense(k, k, make([]float64, k*k))
		tau := make([]float64, k)
		v.Copy(panel)
		impl.Dgeqr2(m, k, v.Data, k, tau, make([]float64, k))
		impl.Dlarft('F', 'C', m, k, v.Data, k, tau, t.Data, k)
		panel.Scale(0)
		for i := range k {
			copy(panel.Row(i)[i:], v.Row(i)[i:])
			clear(v.Row(i)[i:])
			v.Row(i)[i] = 1
		}
		for _, c := range []view{a.Sub(j, j+k, m, a.Cols-j-k), b.RowRange(j, m)} {
			w := kernel.Dense(k, c.Cols, make([]float64, k*c.Cols))
			gemm(1, v.T(), c, 0, w)
			trmm(triangle{view: t.T()}, w)
			gemm(-1, v, w, 1, c)
		}
	}
}

// MinNorm returns the X of least norm among those that minimise ‖A·X − B‖,
// and the rank of A. Singular values below rcond times the largest count as
// zero. It may overwrite a and b.
func MinNorm(a, b blas64.General, rcond float64) (x blas64.General, rank int, err error) {
	check := checker{routine: "MinNorm"}
	r, y := check.general("a", a), check.general("b", b)
	check.match("the rows of a and of b", r.Rows, y.Rows)
	if err := check.err(); err != nil {
		return x, 0, err
	}
	x = blas64.General{Rows: a.Cols, Cols: b.Cols, Stride: max(b.Cols, 1), Data: make([]float64, a.Cols*b.Cols)}
	if r.Empty() {
		return x, 0, nil
	}
	if rcond == 0 {
		rcond = 0x1p-52 * math.Sqrt(float64(a.Cols))
	}
	triangularize(r, y)
	var impl gonum.Implementation
	m, n := min(a.Rows, a.Cols), a.Cols
	s, u, vt, size := make([]float64, m), make([]float64, m*m), make([]float64, m*n), []float64{0}
	impl.Dgesvd('S', 'S', m, n, a.Data, a.Stride, s, u, m, vt, n, size, -1)
	impl.Dgesvd('S', 'S', m, n, a.Data, a.Stride, s, u, m, vt, n, make([]float64, int(size[0])), int(size[0]))
	for rank < m && s[rank] > rcond*s[0] {
		rank++
	}
	w := kernel.Dense(rank, b.Cols, make([]float64, rank*b.Cols))
	gemm(1, kernel.Dense(m, m, u).ColRange(0, rank).T(), y.RowRange(0, m), 0, w)
	for i := range rank {
		w.RowRange(i, 1).Scale(1 / s[i])
	}
	gemm(1, kernel.Dense(rank, n, vt).T(), w, 0, kernel.ViewOf(x))
	return x, rank, nil
}
