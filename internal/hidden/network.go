package hidden

import (
	"slices"

	"gonum.org/v1/gonum/blas/blas64"

	"github.com/golearnelm/elm/internal/kernel"
)

// Network is a hidden layer with a linear output layer. It is immutable, and
// safe for concurrent use.
type Network struct {
	layer         *Packed
	height, width int         // of a block of H
	output        kernel.View // outputs × neurons
	intercept     []float64
}

// Network returns the map from x to H(x)·b + intercept, where b is neurons ×
// outputs. It copies l, b and intercept.
func (l Layer) Network(b blas64.General, intercept []float64) *Network {
	n := &Network{layer: l.Pack(), intercept: slices.Clone(intercept)}
	n.height, n.width = blockShape(l.Weights.Rows, l.Weights.Cols)
	outputs, neurons := len(intercept), n.layer.neurons()
	stride := kernel.PanelsLen(1, neurons)
	n.output = kernel.Dense(outputs, stride, kernel.Aligned(outputs*stride)).ColRange(0, neurons)
	n.output.Copy(kernel.ViewOf(b).T())
	return n
}

// Scores sets dst, which is rows × outputs, to H(x)·b + intercept. It runs on
// the calling goroutine, and allocates nothing once its scratch is pooled. A
// row's scores do not depend on the other rows, and equal those of Score.
func (n *Network) Scores(dst, x blas64.General) {
	n.scores(kernel.ViewOf(dst), kernel.ViewOf(x))
}

// Score is Scores for one row.
func (n *Network) Score(dst, x []float64) {
	p := n.layer
	if p.activation >= Gaussian || len(x) == 0 || len(x) > inputBlock || len(dst) == 0 {
		n.scores(kernel.Dense(1, len(n.intercept), dst), kernel.Dense(1, len(x), x))
		return
	}
	// The same sums as those of a batch, whose views would cost as much as they do.
	copy(dst, n.intercept)
	scratch := kernel.Borrow(n.width)
	for j := 0; j < len(p.bias); j += n.width {
		h := scratch.Data[:min(n.width, len(p.bias)-j)]
		p.weights.MulRow(h, x, p.bias[j:], j)
		p.activation.Apply(h)
		kernel.AddDots(dst, h, n.output.Data[j:], n.output.RowStep)
	}
	scratch.Release()
}

func (n *Network) scores(dst, x kernel.View) {
	for i := range dst.Rows {
		copy(dst.Row(i), n.intercept)
	}
	scratch := kernel.Borrow(blockLen)
	b := n.layer.newBatch(x)
	for j := 0; j < n.output.Cols; j += n.width {
		weights := n.output.ColRange(j, n.width)
		sum := kernel.Product{K: weights.Cols, Alpha: 1, Beta: 1}
		sum.SetB(weights)
		for i := 0; i < dst.Rows; i += n.height {
			h := kernel.Dense(min(n.height, dst.Rows-i), weights.Cols, scratch.Data)
			n.layer.evaluate(h, &b, i, j)
			sum.SetA(h)
			sum.Update(dst.RowRange(i, n.height))
			sum.RunDots()
		}
	}
	b.release()
	scratch.Release()
}
