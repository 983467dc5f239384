package hidden

import (
	"gonum.org/v1/gonum/blas/blas64"

	"github.com/golearnelm/elm/internal/kernel"
)

// Network is a hidden layer with a linear output layer. It is immutable, and
// safe for concurrent use.
type Network struct {
	// One of them is nil.
	double *network[float64]
	single *singleNetwork
}

// Network returns the map from x to H(x)·b + intercept, where b is neurons ×
// outputs. It copies b and intercept, and treats l as Pack does.
func (l Layer) Network(b blas64.General, intercept []float64) *Network {
	if l.Precision == Single {
		return &Network{single: newSingleNetwork(l, b, intercept)}
	}
	return &Network{double: newNetwork[float64](l, b, intercept)}
}

// Scores sets dst, which is rows × outputs, to H(x)·b + intercept. It runs on
// the calling goroutine, and allocates nothing once its scratch is pooled. A
// row's scores do not depend on the other rows, and equal those of Score.
func (n *Network) Scores(dst, x blas64.General) {
	if n.single != nil {
		n.single.scores(kernel.ViewOf(dst), kernel.ViewOf(x))
		return
	}
	n.double.scores(kernel.ViewOf(dst), kernel.ViewOf(x))
}

// Score is Scores for one row.
func (n *Network) Score(dst, x []float64) {
	if n.single != nil {
		n.single.score(dst, x)
		return
	}
	scratch := kernel.Borrow[float64](n.double.width)
	n.double.score(dst, x, x, scratch.Data)
	scratch.Release()
}

// network is the arithmetic of a Network, in either precision.
type network[T kernel.Float] struct {
	layer         *packed[T]
	height, width int            // of a block of H
	output        kernel.View[T] // outputs × neurons
	intercept     []T
}

func newNetwork[T kernel.Float](l Layer, b blas64.General, intercept []float64) *network[T] {
	outputs, neurons := len(intercept), l.Weights.Rows
	n := &network[T]{layer: pack[T](l), intercept: make([]T, outputs)}
	n.height, n.width = blockShape[T](neurons, l.Weights.Cols)
	stride := kernel.PanelsLen[T](1, neurons)
	n.output = kernel.Dense(outputs, stride, kernel.Aligned[T](outputs*stride)).ColRange(0, neurons)
	kernel.Convert(n.output, kernel.ViewOf(b).T())
	kernel.ConvertRow(n.intercept, intercept)
	return n
}

// score is scores for the one row given, which is x in this precision. It works in
// block, which is n.width long.
func (n *network[T]) score(dst, x []T, given []float64, block []T) {
	p := n.layer
	if p.activation >= Gaussian || len(x) == 0 || len(x) > inputBlock || len(dst) == 0 {
		n.scores(kernel.Dense(1, len(n.intercept), dst), kernel.Dense(1, len(given), given))
		return
	}
	// The same sums as those of a batch, whose views would cost as much as they do.
	copy(dst, n.intercept)
	for j := 0; j < len(p.bias); j += n.width {
		h := block[:min(n.width, len(p.bias)-j)]
		p.weights.MulRow(h, x, p.bias[j:], j)
		kernel.Apply(funcs[p.activation], h)
		kernel.AddDots(dst, h, n.output.Data[j:], n.output.RowStep)
	}
}

func (n *network[T]) scores(dst kernel.View[T], x kernel.View[float64]) {
	for i := range dst.Rows {
		copy(dst.Row(i), n.intercept)
	}
	scratch := kernel.Borrow[T](blockLen[T]())
	b := n.layer.newBatch(x)
	for j := 0; j < n.output.Cols; j += n.width {
		weights := n.output.ColRange(j, n.width)
		sum := kernel.Product[T]{K: weights.Cols, Alpha: 1, Beta: 1}
		sum.SetB(weights)
		sum.Update(dst)
		sum.A, sum.ARow = scratch.Data, weights.Cols
		for i := 0; i < dst.Rows; i += n.height {
			sum.M = min(n.height, dst.Rows-i)
			n.layer.evaluate(kernel.Dense(sum.M, weights.Cols, scratch.Data), &b, i, j)
			sum.D = dst.Data[i*dst.RowStep:]
			sum.C = sum.D
			sum.RunDots()
		}
	}
	b.release()
	scratch.Release()
}
