package hidden

import (
	"gonum.org/v1/gonum/blas/blas64"

	"github.com/golearnelm/elm/internal/kernel"
)

// Accumulate adds AᵀA to the upper triangle of gram, where
//
//	A = diag(scale)·[H(x) | extra].
//
// The order of gram is neurons + extra.Cols, and a nil scale means ones. H is
// computed a few hundred rows at a time, straight into the layout that the
// product reads.
func (p *Packed) Accumulate(gram blas64.Symmetric, x, extra blas64.General, scale []float64) {
	if x.Rows == 0 {
		return
	}
	b := p.newBatch(kernel.ViewOf(x))
	defer b.release()
	c := kernel.ViewOf(blas64.General{Rows: gram.N, Cols: gram.N, Stride: gram.Stride, Data: gram.Data})
	kernel.Gram(c, 1, 1, x.Rows, func(dst kernel.Panels, i, j int) {
		panel := dst.From(j)
		hidden := min(max(p.neurons()-j, 0), panel.Cols)
		if hidden > 0 {
			p.evaluate(panel.ColRange(0, hidden), &b, i, j)
		}
		if rest := panel.ColRange(hidden, panel.Cols); !rest.Empty() {
			rest.Copy(kernel.ViewOf(extra).Sub(i, j+hidden-p.neurons(), rest.Rows, rest.Cols))
		}
		if scale != nil {
			for r, s := range scale[i:][:panel.Rows] {
				row := panel.Row(r)
				for k := range row {
					row[k] *= s
				}
			}
		}
	})
}
