package tabled

import (
	"slices"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/kernel"
	"github.com/golearnelm/elm/internal/kernel/lookup"
)

// A Network is a layer of ReLU neurons on tables, with a linear output layer. The
// neurons are computed in float32, and the outputs in float64. It is immutable, and
// safe for concurrent use.
type Network struct {
	encoder   *Encoder
	neurons   int
	blocks    [][]lookup.Vector // the tables of lookup.Width neurons each
	outputs   dense.Matrix      // outputs × neurons
	intercept []float64
	// firstStep is nil, or has for each row of a table of steps the first of that table.
	firstStep []uint32
}

// A Scratch is the working memory of one goroutine, for any network. Its zero value is ready.
type Scratch struct {
	entries, steps []lookup.Entry
	hidden         []float64
}

// NewNetwork returns the network with the given input weights, which are neurons ×
// inputs, and output weights b, which are neurons × outputs. It copies them.
func NewNetwork(e *Encoder, weights dense.Matrix, biases []float64, b dense.Matrix, intercept []float64) *Network {
	n := &Network{encoder: e, neurons: len(biases), intercept: slices.Clone(intercept)}
	n.blocks = make([][]lookup.Vector, (n.neurons+lookup.Width-1)/lookup.Width)
	for k := range n.blocks {
		n.blocks[k] = lookup.Aligned[lookup.Vector](1 + e.inputs)
	}
	n.outputs = dense.New(len(intercept), n.neurons)
	for j, bias := range biases {
		table, lane := n.blocks[j/lookup.Width], j%lookup.Width
		table[0][lane] = float32(bias)
		for i, w := range dense.Row(weights, j) {
			table[1+i][lane] = float32(w)
		}
		for k, v := range dense.Row(b, j) {
			dense.Row(n.outputs, k)[j] = v
		}
	}
	n.toSteps()
	return n
}

// Hidden stores the neurons' outputs for a row of cells in dst.
func (n *Network) Hidden(dst, row []float64, s *Scratch) error {
	err := n.activate(s, row)
	copy(dst, s.hidden[:n.neurons])
	return err
}

// Score stores the outputs for a row of cells in dst. It does not allocate once s has grown.
func (n *Network) Score(dst, row []float64, s *Scratch) error {
	if err := n.activate(s, row); err != nil {
		return err
	}
	copy(dst, n.intercept)
	if n.neurons > 0 {
		kernel.AddDots(dst, s.hidden[:n.neurons], n.outputs.Data, n.neurons)
	}
	return nil
}

func (n *Network) activate(s *Scratch, row []float64) (err error) {
	if width := len(n.blocks) * lookup.Width; len(s.hidden) != width {
		s.hidden = make([]float64, width)
	}
	s.entries, err = n.encoder.Append(s.entries[:0], row)
	if err != nil {
		return err
	}
	entries := s.entries
	if n.firstStep != nil {
		s.steps = n.appendSteps(s.steps[:0], entries)
		entries = s.steps
	}
	lookup.Activate(s.hidden, entries, n.blocks...)
	return nil
}
