package design

import (
	"context"
	"iter"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/data/table"
	"github.com/golearnelm/elm/internal/encode"
	"github.com/golearnelm/elm/internal/network/hidden"
	"github.com/golearnelm/elm/internal/survey"
	"github.com/golearnelm/elm/optim"
)

// Hidden is a set of rows seen through a hidden layer. It holds nothing of H: a
// [Design] does.
type Hidden struct {
	*survey.Set
	Layer hidden.Layer

	kernel    bool
	evaluator func() hidden.Evaluator
	sparse    func() sparseEvaluator
}

// Through returns the set's rows through a layer.
func Through(s *survey.Set, layer hidden.Layer) Hidden {
	return Hidden{
		Set: s, Layer: layer, evaluator: sync.OnceValue(layer.Pack),
		sparse: sync.OnceValue(func() sparseEvaluator { return sparseEvaluator{layer.Sparse(s.Schema.Encoder.Sparse().Zero)} }),
	}
}

// ThroughKernel is Through for a layer with a neuron for each row, whose H is the
// kernel matrix. The set must be whole, and on one rank.
func ThroughKernel(s *survey.Set, layer hidden.Layer) Hidden {
	h := Through(s, layer)
	h.kernel = true
	return h
}

// On returns the same layer over other rows.
func (h Hidden) On(set *survey.Set) Hidden {
	h.Set = set
	return h
}

// Neurons returns the size of the layer.
func (h Hidden) Neurons() int { return len(h.Layer.Bias) }

// forward computes a block's H in buffer, which it replaces if it is too small.
func (h Hidden) forward(buffer *dense.Matrix, b survey.Block) optim.Rows {
	if buffer.Rows < b.Len() {
		*buffer = dense.New(b.Len(), h.Neurons())
	}
	out := dense.Rows(*buffer, 0, b.Len())
	if b.Sparse != nil {
		h.sparse().forward(out, b.Sparse)
	} else {
		h.evaluator().Forward(out, b.X)
	}
	return optim.Rows{H: dense.Wrap(out), T: dense.Wrap(b.T), Weights: b.W}
}

// Stream yields this rank's rows of H and T, so many at a time.
func (h Hidden) Stream(ctx context.Context, rows int) iter.Seq2[optim.Rows, error] {
	return func(yield func(optim.Rows, error) bool) {
		var buffer dense.Matrix
		for block, err := range h.Blocks(ctx, "solving", rows) {
			if err != nil {
				yield(optim.Rows{}, err)
				return
			}
			if !yield(h.forward(&buffer, block), nil) {
				return
			}
		}
	}
}

// Sum returns the sums of all ranks' rows, in one pass and one reduction.
func (h Hidden) Sum(ctx context.Context) (*Sums, error) {
	sums := NewSums(h.Neurons(), h.Schema.Outputs())
	for block, err := range h.Blocks(ctx, "summing", sumRows(h.Sample.X.Cols)) {
		if err != nil {
			return nil, err
		}
		h.accumulate(sums, block)
	}
	return sums.over(ctx, h.Group)
}

func (h Hidden) accumulate(sums *Sums, b survey.Block) {
	if b.Sparse != nil {
		h.accumulateSparse(sums, b)
	} else {
		sums.accumulate(h.evaluator(), b)
	}
}

// Split divides this rank's rows into parts, and returns their designs. Rows that
// are not in memory are read once.
func (h Hidden) Split(ctx context.Context, n int, assign survey.Assigner) ([]Design, error) {
	sets, parts := h.Partition(n, assign), make([]Design, n)
	if h.Set.Stream == nil {
		return parts, table.Chunks(n, 1, func(k, _, _ int) (err error) {
			parts[k], err = h.On(sets[k]).Design(ctx)
			return err
		})
	}
	sums := make([]*Sums, n)
	for k := range sums {
		sums[k] = NewSums(h.Neurons(), h.Schema.Outputs())
	}
	for block, err := range h.Blocks(ctx, "summing", min(n, 4)*sumRows(h.Sample.X.Cols)) {
		if err != nil {
			return nil, err
		}
		for k, list := range block.Partition(n, assign) {
			h.accumulate(sums[k], block.Pick(list))
		}
	}
	return parts, table.Chunks(n, 1, func(k, _, _ int) (err error) {
		parts[k], err = h.On(sets[k]).Within(sums[k])
		return err
	})
}

// Join returns the design of the rows' parts together.
func (h Hidden) Join(parts []Design) (Design, error) {
	if h.Rows < h.Neurons() {
		return h.Hold()
	}
	total := NewSums(h.Neurons(), h.Schema.Outputs())
	for _, part := range parts {
		sums, err := part.Sums()()
		if err != nil {
			return nil, err
		}
		floats.Add(total.a.Data, sums.a.Data)
	}
	return h.Within(total)
}

// Survivors returns the part of a layer that a result uses, and its rows of B.
func Survivors(layer hidden.Layer, r *optim.Result) (hidden.Layer, dense.Matrix) {
	support := r.Support()
	if len(support) == len(layer.Bias) {
		return layer, r.B.RawMatrix()
	}
	layer.Weights, layer.Bias = dense.PickRows(layer.Weights, support), dense.Pick(layer.Bias, support)
	return layer, dense.PickRows(r.B.RawMatrix(), support)
}

// Scores returns a result's outputs for encoded rows.
func (h Hidden) Scores(r *optim.Result, rows survey.Block) dense.Matrix {
	layer, b := Survivors(h.Layer, r)
	if rows.Sparse != nil {
		return h.sparseScores(layer, b, r.Intercept, rows.Sparse)
	}
	x := rows.X
	network, scores := layer.Network(b, r.Intercept), dense.New(x.Rows, b.Cols)
	_ = table.Chunks(x.Rows, encode.BlockRows(x.Cols), func(_, lo, hi int) error {
		network.Scores(dense.Rows(scores, lo, hi), dense.Rows(x, lo, hi))
		return nil
	})
	return scores
}

// Narrowed returns the same rows through so many of the neurons, evenly spaced.
func (h Hidden) Narrowed(neurons int) Hidden {
	kept := make([]int, neurons)
	for k := range kept {
		kept[k] = int(int64(k) * int64(h.Neurons()) / int64(neurons))
	}
	layer := h.Layer
	layer.Weights, layer.Bias = dense.PickRows(layer.Weights, kept), dense.Pick(layer.Bias, kept)
	return Through(h.Set, layer)
}
