package tabled

import (
	"slices"
	"sync"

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
	scratch   sync.Pool
}

type scratch struct {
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
	n.scratch.New = func() any {
		return &scratch{entries: make([]lookup.Entry, 0, e.MostEntries()), steps: make([]lookup.Entry, 0, len(n.firstStep)), hidden: make([]float64, len(n.blocks)*lookup.Width)}
	}
	return n
}

// Hidden stores the neurons' outputs for a row of cells in dst. It does not allocate.
func (n *Network) Hidden(dst, row []float64) error {
	s := n.scratch.Get().(*scratch)
	defer n.scratch.Put(s)
	err := n.activate(s, row)
	copy(dst, s.hidden[:n.neurons])
	return err
}

// Score stores the outputs for a row of cells in dst. It does not allocate.
func (n *Network) Score(dst, row []float64) error {
	s := n.scratch.Get().(*scratch)
	defer n.scratch.Put(s)
	if err := n.activate(s, row); err != nil {
		return err
	}
	copy(dst, n.intercept)
	if n.neurons > 0 {
		kernel.AddDots(dst, s.hidden[:n.neurons], n.outputs.Data, n.neurons)
	}
	return nil
}

func (n *Network) activate(s *scratch, row []float64) error {
	entries, err := n.encoder.Append(s.entries, row)
	if err != nil {
		return err
	}
	if n.firstStep != nil {
		entries = n.appendSteps(s.steps, entries)
	}
	lookup.Activate(s.hidden, entries, n.blocks...)
	return nil
}
