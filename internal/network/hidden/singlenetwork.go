package hidden

import (
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/blas/blas64"

	"github.com/golearnelm/elm/internal/kernel"
)

// singleNetwork is a Network in float32. Outputs may have any units and origin, so
// each is summed in units of its largest weight, and gets its intercept in float64.
type singleNetwork struct {
	sums             *network[float32]
	units, intercept []float64
	wider            func() *network[float64] // for rows that overflow float32
}

func newSingleNetwork(l Layer, b blas64.General, intercept []float64) *singleNetwork {
	n := &singleNetwork{units: make([]float64, len(intercept)), intercept: slices.Clone(intercept)}
	b.Data = slices.Clone(b.Data)
	n.wider = sync.OnceValue(func() *network[float64] { return newNetwork[float64](l, b, n.intercept) })

	scaled := b
	scaled.Data = make([]float64, len(b.Data))
	for k := range n.units {
		for i := range b.Rows {
			n.units[k] = max(n.units[k], math.Abs(b.Data[i*b.Stride+k]))
		}
		for i := 0; i < b.Rows && n.units[k] > 0; i++ {
			scaled.Data[i*b.Stride+k] = b.Data[i*b.Stride+k] / n.units[k]
		}
	}
	n.sums = newNetwork[float32](l, scaled, make([]float64, len(intercept)))
	return n
}

func (n *singleNetwork) scores(dst, x kernel.View[float64]) {
	scratch := kernel.Borrow[float32](dst.Rows * dst.Cols)
	sums := kernel.Dense(dst.Rows, dst.Cols, scratch.Data)
	n.sums.scores(sums, x)
	for i := range dst.Rows {
		if !n.finish(dst.Row(i), sums.Row(i)) {
			n.wider().scores(dst.RowRange(i, 1), x.RowRange(i, 1))
		}
	}
	scratch.Release()
}

func (n *singleNetwork) score(dst, x []float64) {
	width := n.sums.width
	scratch := kernel.Borrow[float32](width + len(x) + len(dst))
	block, rounded, sums := scratch.Data[:width], scratch.Data[width:][:len(x)], scratch.Data[width+len(x):]
	kernel.ConvertRow(rounded, x)
	n.sums.score(sums, rounded, x, block)
	if !n.finish(dst, sums) {
		n.wider().scores(kernel.Dense(1, len(dst), dst), kernel.Dense(1, len(x), x))
	}
	scratch.Release()
}

// finish sets a row's scores from its sums, and reports whether those were finite.
func (n *singleNetwork) finish(dst []float64, sums []float32) bool {
	for k, sum := range sums {
		if !(-math.MaxFloat32 <= sum && sum <= math.MaxFloat32) {
			return false
		}
		dst[k] = float64(n.units[k]*float64(sum)) + n.intercept[k]
	}
	return true
}
