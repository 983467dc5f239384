package sparsemodel

import (
	"sync"

	"github.com/golearnelm/elm/internal/assess/explain"
	"github.com/golearnelm/elm/internal/data/csr"
	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/encode"
	"github.com/golearnelm/elm/internal/network/hidden"
	"github.com/golearnelm/elm/internal/network/tabled"
)

// A network computes a model's neurons and raw scores from its cells. It is safe for
// concurrent use. An error comes with the index of the row that caused it.
type network interface {
	// scores stores the raw scores of the rows x. It does not allocate once s has grown.
	scores(dst dense.Matrix, x *block, s *scratch) (row int, err error)
	// hidden stores the neurons' outputs.
	hidden(dst dense.Matrix, x *block, s *scratch) (row int, err error)
	// explain adds to effects each feature's share of the change in one raw score, from the
	// typical row to this one.
	explain(effects, row []float64, output int) error
	// blockRows returns the number of dense rows that is best to compute at a time.
	blockRows() int
}

// newNetwork returns the network of a checked spec, to which it refers.
func newNetwork(s *Spec) (network, error) {
	w, err := newWeights(s)
	switch {
	case err != nil:
		return nil, err
	case s.looksUp():
		return newLookUpNetwork(w, s.Monotone)
	}
	return newProductNetwork(w), nil
}

// A block is some rows of cells, dense or sparse.
type block struct {
	dense  dense.Matrix
	sparse *csr.Matrix // nil if the rows are dense
}

// row returns all the cells of a row. They last until s is used for another.
func (x *block) row(i int, s *scratch) []float64 {
	if x.sparse == nil {
		return x.dense.Data[i*x.dense.Stride:][:x.dense.Cols]
	}
	x.sparse.Row(i).Expand(resize(&s.expanded, x.sparse.Cols))
	return s.expanded
}

// eachRow computes each row of dst from the cells of that row of x.
func eachRow(dst dense.Matrix, x *block, s *scratch, compute func(dst, cells []float64) error) (row int, err error) {
	for i := range dst.Rows {
		if err := compute(dense.Row(dst, i), x.row(i, s)); err != nil {
			return i, err
		}
	}
	return 0, nil
}

// A scratch is the working memory of one call. A Model pools them.
type scratch struct {
	// A single row is copied into these, so that the caller's may stay on its stack.
	single      block
	cells       []float64
	sparseCells csr.Matrix

	// wide is the rows with the scores of their texts.
	wide      block
	wideCells []float64

	expanded, inputs, hidden, scores []float64
	sparseInputs                     csr.Matrix
	lookUps                          tabled.Scratch
}

// resize gives a buffer the length n, and returns it. It may lose its contents.
func resize(buffer *[]float64, n int) []float64 {
	if cap(*buffer) < n {
		*buffer = make([]float64, n)
	}
	*buffer = (*buffer)[:n]
	return *buffer
}

// weights is what every kind of network has: the encoder of the cells, the hidden layer over
// its inputs, and the output layer.
type weights struct {
	encoder   *encode.Encoder
	layer     hidden.Layer
	b         dense.Matrix // neurons × outputs
	intercept []float64
	// reference holds a second copy of the weights, so it is made only when it is asked for.
	reference func() (*explain.Reference, error)
	owners    func() []int // the feature of each input
}

func newWeights(s *Spec) (*weights, error) {
	features := make([]encode.Feature, len(s.Features))
	for j, f := range s.Features {
		features[j] = encode.Feature(f)
	}
	encoder, err := encode.New(features)
	if err != nil {
		return nil, err
	}
	w := &weights{encoder: encoder, b: dense.New(len(s.Biases), len(s.Intercept)), intercept: s.Intercept}
	s.OutputWeights.DoNonZero(func(i, k int, v float64) { dense.Row(w.b, i)[k] = v })
	w.layer = hidden.Layer{
		Activation: hidden.Activation(s.Activation), Degree: s.Degree, Precision: hidden.Precision(s.Precision),
		Weights: dense.Over(s.InputWeights, w.b.Rows, encoder.Inputs()), Bias: s.Biases,
	}
	w.owners = sync.OnceValue(encoder.Owners)
	w.reference = sync.OnceValues(func() (*explain.Reference, error) {
		inputs := make([]float64, encoder.Inputs())
		if err := encoder.Encode(inputs, s.typicalRow()); err != nil {
			return nil, err
		}
		return explain.New(w.layer, w.b, inputs), nil
	})
	return w, nil
}

func (w *weights) blockRows() int { return encode.BlockRows(w.encoder.Inputs()) }

func (w *weights) explain(effects, row []float64, output int) error {
	reference, err := w.reference()
	if err != nil {
		return err
	}
	shares := make([]float64, w.encoder.Inputs())
	if err := w.encoder.Encode(shares, row); err != nil {
		return err
	}
	reference.Share(shares, output)
	for i, feature := range w.owners() {
		effects[feature] += shares[i]
	}
	return nil
}
