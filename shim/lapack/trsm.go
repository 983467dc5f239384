package lapack

import (
	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"

	"github.com/golearnelm/elm/internal/kernel"
)

// Trsm overwrites B with the solution X of
//
//	op(A)·X = alpha·B  if s is blas.Left,
//	X·op(A) = alpha·B  if s is blas.Right,
//
// where A is triangular, and op transposes it as tA says. As in the BLAS, a
// zero on the diagonal of A is no error, and gives infinities or NaN.
func Trsm(s blas.Side, tA blas.Transpose, alpha float64, a blas64.Triangular, b blas64.General) error {
	check := checker{routine: "Trsm"}
	t, x := check.fromLeft(s, tA, a, b)
	if err := check.err(); err != nil {
		return err
	}
	x.Scale(alpha)
	if alpha != 0 {
		trsm(t, x)
	}
	return nil
}

// substitutionOrder is the largest triangle that is solved without splitting.
const substitutionOrder = 128

// trsm overwrites b with t⁻¹b.
func trsm(t triangle, b view) {
	if b.Empty() {
		return
	}
	if t.Rows <= substitutionOrder {
		width := kernel.PanelWidth()
		kernel.For(kernel.Blocks(b.Cols, width), volume(t.Rows, t.Rows, b.Cols), func(panel int) {
			substitute(t, b.ColRange(panel*width, width))
		})
		return
	}
	t1, corner, t2 := t.split()
	b1, b2 := b.RowRange(0, t1.Rows), b.RowRange(t1.Rows, t2.Rows)
	if t.upper {
		t1, t2, b1, b2 = t2, t1, b2, b1
	}
	trsm(t1, b1)
	gemm(-1, corner, b1, 1, b2)
	trsm(t2, b2)
}

// substitute overwrites b, which is at most a panel wide, with t⁻¹b.
func substitute(t triangle, b view) {
	n, height := t.Rows, kernel.StripHeight()
	scratch := kernel.Borrow(kernel.PanelsLen(n, b.Cols))
	defer scratch.Release()
	x := kernel.NewPanels(n, b.Cols, scratch.Data).From(0)
	x.Copy(b)
	// eliminate sets m rows from i to scale·(themselves − t·x), over the k
	// solved rows next to them.
	eliminate := func(i, m, k int, scale float64) {
		from := i - k
		if t.upper {
			from = i + m
		}
		p := kernel.Product{K: k, Alpha: -scale, Beta: scale}
		p.SetA(t.Sub(i, from, m, k))
		p.SetB(x.RowRange(from, k))
		p.Update(x.RowRange(i, m))
		p.Run()
	}
	// next returns the first of the m rows that are solved after done others.
	next := func(done, m int) int {
		if t.upper {
			return n - done - m
		}
		return done
	}
	for done := 0; done < n; done += height {
		m := min(height, n-done)
		eliminate(next(done, m), m, done, 1)
		for r := range m {
			i, scale := next(done+r, 1), 1.0
			if !t.unit {
				scale = 1 / *t.At(i, i)
			}
			eliminate(i, 1, r, scale)
		}
	}
	b.Copy(x)
}
