package hidden

import (
	"gonum.org/v1/gonum/blas/blas64"

	"github.com/golearnelm/elm/internal/kernel"
)

// direct evaluates a layer in float64, and so can add to the caller's sums in place.
type direct struct{ *packed[float64] }

func (p direct) Accumulate(gram blas64.Symmetric, x, extra blas64.General, scale []float64) {
	if x.Rows > 0 {
		p.products(square(gram), 1, kernel.ViewOf(x), kernel.ViewOf(extra), nil, scale)
	}
}

func square(s blas64.Symmetric) kernel.View[float64] {
	return kernel.ViewOf(blas64.General{Rows: s.N, Cols: s.N, Stride: s.Stride, Data: s.Data})
}

// products sets the upper triangle of c to AᵀA + beta·c, where
//
//	A = diag(scale)·[H(x) − offset | extra].
//
// An empty scale means ones, and an empty offset zeros. H is computed a few hundred
// rows at a time, straight into the layout that the product reads.
func (p *packed[T]) products(c kernel.View[T], beta T, x kernel.View[float64], extra kernel.View[T], offset []T, scale []float64) {
	b := p.newBatch(x)
	defer b.release()
	kernel.Gram(c, 1, beta, x.Rows, func(dst kernel.Panels[T], i, j int) {
		panel := dst.From(j)
		hidden := min(max(p.neurons()-j, 0), panel.Cols)
		if h := panel.ColRange(0, hidden); hidden > 0 {
			p.evaluate(h, &b, i, j)
			if len(offset) > 0 {
				h.SubtractRow(offset[j:])
			}
		}
		if rest := panel.ColRange(hidden, panel.Cols); !rest.Empty() {
			rest.Copy(extra.Sub(i, j+hidden-p.neurons(), rest.Rows, rest.Cols))
		}
		if len(scale) > 0 {
			for r, s := range scale[i:][:panel.Rows] {
				row := panel.Row(r)
				for k := range row {
					row[k] *= T(s)
				}
			}
		}
	})
}
