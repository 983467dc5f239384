// Package hidden evaluates the hidden layer of an extreme learning machine.
//
// Training and prediction need only products with the layer's output H, so
// Packed.Accumulate and Network.Scores consume each block of H while it is in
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
}

// Packed is a Layer in the layout of the kernels. It is immutable, and safe
// for concurrent use.
type Packed struct {
	activation Activation
	degree     int
	weights    kernel.Panels // inputs × neurons
	bias       []float64
	// A Gaussian's exponent is 2γc·x − γ‖c‖² − γ‖x‖². The first two terms are
	// in weights and bias, and gamma holds the factors of the third.
	gamma []float64
}

// Pack returns a packed copy of l.
func (l Layer) Pack() *Packed {
	w := kernel.ViewOf(l.Weights)
	p := &Packed{activation: l.Activation, degree: l.Degree, bias: kernel.Aligned(w.Rows)}
	p.weights = kernel.NewPanels(w.Cols, w.Rows, kernel.Aligned(kernel.PanelsLen(w.Cols, w.Rows)))
	p.weights.Pack(w.T())
	copy(p.bias, l.Bias)
	if l.Activation == Gaussian {
		p.gamma, p.bias = p.bias, kernel.Aligned(w.Rows)
		for i, gamma := range p.gamma {
			p.bias[i] = -gamma * squaredNorm(w.Row(i))
			p.weights.From(i).ColRange(0, 1).Scale(2 * gamma)
		}
	}
	return p
}

func (p *Packed) neurons() int { return p.weights.Cols }

func squaredNorm(x []float64) float64 {
	var sum [1]float64
	dot := kernel.Product{M: 1, N: 1, K: len(x), Alpha: 1, A: x, B: x, D: sum[:]}
	dot.RunDots()
	return sum[0]
}

// batch is a number of input rows.
type batch struct {
	x     kernel.View
	norms *kernel.Scratch // ‖x‖² of each row, for Gaussian neurons only
}

// newBatch prepares the rows x. The batch must be released.
func (p *Packed) newBatch(x kernel.View) batch {
	b := batch{x: x}
	if p.activation == Gaussian {
		b.norms = kernel.Borrow(x.Rows)
		for i := range x.Rows {
			b.norms.Data[i] = squaredNorm(x.Row(i))
		}
	}
	return b
}

func (b *batch) release() {
	if b.norms != nil {
		b.norms.Release()
	}
}

// evaluate sets h to the block of H that starts at row i of the batch and at
// neuron j, which is the first of a panel.
func (p *Packed) evaluate(h kernel.View, b *batch, i, j int) {
	x := b.x.RowRange(i, h.Rows)
	z := kernel.Product{Alpha: 1, Beta: 1}
	z.Update(h)
	z.C, z.CRow = p.bias[j:], 0
	for k := 0; k == 0 || k < x.Cols; k += inputBlock {
		z.K = min(inputBlock, x.Cols-k)
		z.SetA(x.ColRange(k, inputBlock))
		z.SetPanels(p.weights, j)
		z.B = z.B[k*z.BRow:]
		z.Run()
		z.Update(h)
	}
	if b.norms != nil {
		z.K, z.Alpha = 1, -1
		z.SetA(kernel.Dense(h.Rows, 1, b.norms.Data[i:]))
		z.SetB(kernel.Dense(1, h.Cols, p.gamma[j:]))
		z.Run()
	}
	if h.RowStep == h.Cols {
		h = kernel.Dense(1, h.Rows*h.Cols, h.Data)
	}
	for r := range h.Rows {
		if p.activation == Power {
			raise(h.Row(r), p.degree)
		} else {
			p.activation.Apply(h.Row(r))
		}
	}
}

const (
	// inputBlock is the number of inputs that are summed in one pass.
	inputBlock = 4 * kernel.Depth
	// blockLen is the number of elements of H that stay in the level 1 cache.
	blockLen = 3072
)

// blockShape returns the shape of the blocks of H that are computed together.
// The weights of a block stay in the level 2 cache.
func blockShape(neurons, inputs int) (rows, cols int) {
	const unit = kernel.MaxStripHeight
	limit := min(kernel.BlockWidth*kernel.Depth/max(inputs, 1), blockLen/unit)
	cols = kernel.BlockSize(max(neurons, 1), max(limit, 1), kernel.MaxPanelWidth)
	return blockLen / cols / unit * unit, cols
}

// Forward sets h, which is rows × neurons, to the layer's outputs for x, which
// is rows × inputs.
func (p *Packed) Forward(h, x blas64.General) {
	const (
		taskRows       = 16 * kernel.MaxStripHeight
		activationWork = 16 // an activation takes about as long as this many terms
	)
	out, in := kernel.ViewOf(h), kernel.ViewOf(x)
	height, width := blockShape(h.Cols, x.Cols)
	work := float64(h.Rows) * float64(h.Cols) * float64(x.Cols+activationWork)
	across := kernel.Blocks(h.Cols, width)
	down := kernel.Blocks(h.Rows, taskRows)
	kernel.For(down*across, work, func(task int) {
		first, j := task%down*taskRows, task/down*width
		b := p.newBatch(in.RowRange(first, taskRows))
		defer b.release()
		block := out.RowRange(first, taskRows).ColRange(j, width)
		for i := 0; i < block.Rows; i += height {
			p.evaluate(block.RowRange(i, height), &b, i, j)
		}
	})
}
