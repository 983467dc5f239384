// Package hidden evaluates the hidden layer of an extreme learning machine.
//
// Training and prediction need only products with the layer's output H, so
// Evaluator.Accumulate and Network.Scores consume each block of H while it is in
// cache. The package trusts its callers to pass matrices of matching shapes.
package hidden

import (
	"gonum.org/v1/gonum/blas/blas64"

	"github.com/golearnelm/elm/internal/kernel"
)

// Layer describes neurons of which the ith gives g(Weights[i]·x + Bias[i]). A
// Gaussian neuron instead gives exp(−Bias[i]·‖x − Weights[i]‖²). A layer may
// have no neurons, or no inputs.
type Layer struct {
	Activation Activation
	Weights    blas64.General // neurons × inputs
	Bias       []float64      // one for each neuron
	Degree     int            // for Power only; at least 1
	Precision  Precision
}

// Pack returns an evaluator of l. In single precision it keeps l's weights for rows
// that overflow, so they must not change.
func (l Layer) Pack() Evaluator {
	if l.Precision == Single {
		return newCentred(l)
	}
	return direct{pack[float64](l)}
}

// packed is a Layer in the layout of the kernels. It is immutable.
type packed[T kernel.Float] struct {
	activation Activation
	degree     int
	weights    kernel.Panels[T] // inputs × neurons
	bias       []T
	// A Gaussian's exponent is 2γc·x − γ‖c‖² − γ‖x‖². The first two terms are
	// in weights and bias, and gamma holds the factors of the third.
	gamma []T
}

func pack[T kernel.Float](l Layer) *packed[T] {
	w := kernel.ViewOf(l.Weights)
	p := &packed[T]{activation: l.Activation, degree: l.Degree, bias: kernel.Aligned[T](w.Rows)}
	p.weights = kernel.NewPanels(w.Cols, w.Rows, kernel.Aligned[T](kernel.PanelsLen[T](w.Cols, w.Rows)))
	for j, width := 0, kernel.PanelWidth[T](); j < w.Rows; j += width {
		kernel.Convert(p.weights.From(j), w.RowRange(j, width).T())
	}
	kernel.ConvertRow(p.bias, l.Bias)
	if l.Activation == Gaussian {
		p.gamma, p.bias = p.bias, kernel.Aligned[T](w.Rows)
		for i, gamma := range p.gamma {
			p.bias[i] = -gamma * T(squaredNorm(w.Row(i)))
			p.weights.From(i).ColRange(0, 1).Scale(2 * gamma)
		}
	}
	return p
}

func (p *packed[T]) neurons() int { return p.weights.Cols }

func squaredNorm(x []float64) float64 {
	var sum [1]float64
	dot := kernel.Product[float64]{M: 1, N: 1, K: len(x), Alpha: 1, A: x, B: x, D: sum[:]}
	dot.RunDots()
	return sum[0]
}

// batch is a number of input rows.
type batch[T kernel.Float] struct {
	x       kernel.View[T]
	rounded *kernel.Scratch[T] // holds x, in single precision only
	norms   *kernel.Scratch[T] // ‖x‖² of each row, for Gaussian neurons only
}

// newBatch prepares the rows x. The batch must be released.
func (p *packed[T]) newBatch(x kernel.View[float64]) batch[T] {
	var b batch[T]
	if same, ok := any(&x).(*kernel.View[T]); ok {
		b.x = *same
	} else {
		b.rounded = kernel.Borrow[T](x.Rows * x.Cols)
		b.x = kernel.Dense(x.Rows, x.Cols, b.rounded.Data)
		kernel.Convert(b.x, x)
	}
	if p.activation == Gaussian {
		b.norms = kernel.Borrow[T](x.Rows)
		for i := range x.Rows {
			b.norms.Data[i] = T(squaredNorm(x.Row(i)))
		}
	}
	return b
}

func (b *batch[T]) release() {
	if b.rounded != nil {
		b.rounded.Release()
	}
	if b.norms != nil {
		b.norms.Release()
	}
}

// evaluate sets h to the block of H that starts at row i of the batch and at
// neuron j, which is the first of a panel.
func (p *packed[T]) evaluate(h kernel.View[T], b *batch[T], i, j int) {
	var z kernel.Product[T]
	z.M, z.N, z.Alpha, z.Beta = h.Rows, h.Cols, 1, 1
	z.C, z.D, z.DRow = p.bias[j:], h.Data, h.RowStep
	z.SetA(b.x.RowRange(i, h.Rows))
	z.SetPanels(p.weights, j)
	for left := b.x.Cols; ; left -= inputBlock {
		z.K = min(inputBlock, left)
		z.Run()
		z.C, z.CRow = z.D, z.DRow
		if left <= inputBlock {
			break
		}
		z.A, z.B = z.A[inputBlock:], z.B[inputBlock*z.BRow:]
	}
	if b.norms != nil {
		z.K, z.Alpha = 1, -1
		z.SetA(kernel.Dense(h.Rows, 1, b.norms.Data[i:]))
		z.SetB(kernel.Dense(1, h.Cols, p.gamma[j:]))
		z.Run()
	}
	if h.RowStep == h.Cols {
		p.activate(h.Data[:h.Rows*h.Cols])
		return
	}
	for r := range h.Rows {
		p.activate(h.Row(r))
	}
}

func (p *packed[T]) activate(z []T) {
	if p.activation == Power {
		raise(z, p.degree)
	} else {
		kernel.Apply(funcs[p.activation], z)
	}
}

// inputBlock is the number of inputs that are summed in one pass.
const inputBlock = 4 * kernel.Depth

// blockLen returns the number of elements of H that stay in the level 1 cache.
func blockLen[T kernel.Float]() int { return 3072 * kernel.PerDouble[T]() }

// blockShape returns the shape of the blocks of H that are computed together.
// The weights of a block stay in the level 2 cache.
func blockShape[T kernel.Float](neurons, inputs int) (rows, cols int) {
	const unit = kernel.MaxStripHeight
	per := kernel.PerDouble[T]()
	limit := min(per*kernel.BlockWidth*kernel.Depth/max(inputs, 1), blockLen[T]()/unit)
	cols = kernel.BlockSize(max(neurons, 1), max(limit, 1), per*kernel.MaxPanelWidth)
	return blockLen[T]() / cols / unit * unit, cols
}

func (p *packed[T]) Forward(h, x blas64.General) { p.forward(kernel.ViewOf(h), kernel.ViewOf(x)) }

func (p *packed[T]) forward(h, x kernel.View[float64]) {
	const (
		taskRows       = 16 * kernel.MaxStripHeight
		activationWork = 16 // an activation takes about as long as this many terms
	)
	height, width := blockShape[T](h.Cols, x.Cols)
	work := float64(h.Rows) * float64(h.Cols) * float64(x.Cols+activationWork)
	across := kernel.Blocks(h.Cols, width)
	down := kernel.Blocks(h.Rows, taskRows)
	kernel.For(down*across, work, func(task int) {
		first, j := task%down*taskRows, task/down*width
		b := p.newBatch(x.RowRange(first, taskRows))
		defer b.release()
		scratch := kernel.Borrow[T](blockLen[T]())
		defer scratch.Release()
		for i := 0; i < b.x.Rows; i += height {
			out := h.Sub(first+i, j, min(height, b.x.Rows-i), min(width, h.Cols-j))
			if same, ok := any(&out).(*kernel.View[T]); ok {
				p.evaluate(*same, &b, i, j)
				continue
			}
			block := kernel.Dense(out.Rows, out.Cols, scratch.Data)
			p.evaluate(block, &b, i, j)
			kernel.Convert(out, block)
		}
	})
}
