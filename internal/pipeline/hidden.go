package pipeline

import (
	"context"
	"iter"

	"gonum.org/v1/gonum/mat"

	"github.com/golearnelm/elm/internal/dense"
	"github.com/golearnelm/elm/internal/encode"
	"github.com/golearnelm/elm/internal/hidden"
	"github.com/golearnelm/elm/internal/table"
	"github.com/golearnelm/elm/optim"
	"github.com/golearnelm/elm/parallel"
)

// A Form says what a problem is made of.
type Form int

// The forms. The last two need a whole set on one rank.
const (
	Summed    Form = iota // the sums; but H itself where that is smaller
	SumsOnly              // the sums, of which these rows may be a part
	Residuals             // H itself
	Kernel                // the kernel matrix: the layer has a neuron for each row
)

// Hidden is a set of rows seen through a hidden layer. It computes what is asked
// of it once, and is for one goroutine.
type Hidden struct {
	*Set
	Layer     hidden.Layer
	Form      Form
	Intercept bool

	packed       *hidden.Packed
	h            dense.Matrix // of the whole set, if it is held
	local, total *Sums
	problem      *optim.Problem
}

// Neurons returns the size of the layer.
func (h *Hidden) Neurons() int { return len(h.Layer.Bias) }

// held reports whether H is kept whole.
func (h *Hidden) held() bool {
	return h.Form >= Residuals || h.Form == Summed && h.Group.Size() == 1 && h.Whole() && h.Rows < h.Neurons()
}

func (h *Hidden) pack() *hidden.Packed {
	if h.packed == nil {
		h.packed = h.Layer.Pack()
	}
	return h.packed
}

// On returns the same layer over other rows.
func (h *Hidden) On(set *Set) *Hidden {
	return &Hidden{Set: set, Layer: h.Layer, Form: h.Form, Intercept: h.Intercept, packed: h.pack()}
}

// In returns the same rows as a rank of another group.
func (h *Hidden) In(group parallel.Reducer) *Hidden {
	set := *h.Set
	set.Group, set.Total, set.Sampled = group, set.Rows, set.Sample.Len()
	other := h.On(&set)
	other.local = h.local
	return other
}

// forward computes a block's H in buffer, which it replaces if it is too small.
func (h *Hidden) forward(buffer *dense.Matrix, b Block) optim.Rows {
	if buffer.Rows < b.Len() {
		*buffer = dense.New(b.Len(), h.Neurons())
	}
	out := dense.Rows(*buffer, 0, b.Len())
	h.pack().Forward(out, b.X)
	return optim.Rows{H: dense.Wrap(out), T: dense.Wrap(b.T), Weights: b.W}
}

func (h *Hidden) allRows() optim.Rows {
	if h.h.Rows == 0 {
		h.forward(&h.h, h.Sample)
	}
	return optim.Rows{H: dense.Wrap(h.h), T: dense.Wrap(h.Sample.T), Weights: h.Sample.W}
}

// Stream yields this rank's rows of H and T, so many at a time.
func (h *Hidden) Stream(ctx context.Context, rows int) iter.Seq2[optim.Rows, error] {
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

// Summed reports whether Sums has been computed.
func (h *Hidden) Summed() bool { return h.total != nil }

// Sums returns the sums of all ranks' rows, which the caller must not change.
func (h *Hidden) Sums(ctx context.Context) (*Sums, error) {
	if h.total != nil {
		return h.total, nil
	}
	if h.local == nil {
		sums := NewSums(h.Neurons(), h.Schema.Outputs())
		for block, err := range h.Blocks(ctx, "summing", sumRows(h.Sample.X.Cols)) {
			if err != nil {
				return nil, err
			}
			sums.accumulate(h.pack(), block)
		}
		h.local = sums
	}
	var err error
	h.total, err = h.local.over(ctx, h.Group)
	return h.total, err
}

// Problem returns the problem of all ranks' rows.
func (h *Hidden) Problem(ctx context.Context) (p *optim.Problem, err error) {
	switch {
	case h.problem != nil:
	case h.held():
		h.problem, err = h.problemOf(h.allRows())
	default:
		var sums *Sums
		if sums, err = h.Sums(ctx); err == nil {
			h.problem, err = sums.Problem(h.Intercept)
		}
	}
	return h.problem, err
}

func (h *Hidden) problemOf(rows optim.Rows) (*optim.Problem, error) {
	if h.Form == Kernel {
		return optim.FromKernel(rows, h.Intercept)
	}
	return optim.FromRows(rows, h.Intercept)
}

// Split deals this rank's rows into parts. If they are not all in memory, it
// sums the parts in one pass, and Sums and Problem are all that they are good for.
func (h *Hidden) Split(ctx context.Context, n int, dealer Dealer) ([]*Hidden, error) {
	parts := make([]*Hidden, n)
	for k, list := range h.Sample.deal(n, dealer) {
		parts[k] = h.On(h.Of(h.Sample.Pick(list)))
	}
	if h.stream == nil {
		return parts, nil
	}
	for _, part := range parts {
		part.local, part.Rows = NewSums(h.Neurons(), h.Schema.Outputs()), 0
	}
	for block, err := range h.Blocks(ctx, "summing", min(n, 4)*sumRows(h.Sample.X.Cols)) {
		if err != nil {
			return nil, err
		}
		for k, list := range block.deal(n, dealer) {
			parts[k].local.accumulate(h.pack(), block.Pick(list))
			parts[k].Rows += len(list)
			parts[k].Total = parts[k].Rows
		}
	}
	return parts, nil
}

// Join takes the sums of the parts of a split as its own, and saves a pass.
func (h *Hidden) Join(ctx context.Context, parts []*Hidden) error {
	if h.total != nil {
		return nil
	}
	return parallel.Run(ctx, len(parts), func(ctx context.Context, group parallel.Reducer) error {
		sums, err := parts[group.Rank()].In(group).Sums(ctx)
		if group.Rank() == 0 {
			h.local, h.total = sums, sums
		}
		return err
	})
}

// LeaveOneOut returns sampled rows, at most so many unless H is held, with the
// scores that the result would give each if it had been left out.
func (h *Hidden) LeaveOneOut(ctx context.Context, r *optim.Result, rows int) (Block, dense.Matrix, error) {
	if h.held() {
		scores, err := r.LeaveOneOut(h.allRows())
		if err != nil {
			return Block{}, dense.Matrix{}, err
		}
		return h.Sample, scores.RawMatrix(), nil
	}
	some := h.Some(rows)
	scores := dense.New(some.Len(), some.T.Cols)
	const blockRows = 256
	buffer, release := dense.Borrow(blockRows, h.Neurons())
	defer release()
	done := 0
	for block, err := range h.Of(some).Blocks(ctx, "", blockRows) {
		var part *mat.Dense
		if err == nil {
			part, err = r.LeaveOneOut(h.forward(&buffer, block))
		}
		if err != nil {
			return Block{}, dense.Matrix{}, err
		}
		dense.Copy(dense.Rows(scores, done, done+block.Len()), part.RawMatrix())
		done += block.Len()
	}
	return some, scores, nil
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
func (h *Hidden) Scores(r *optim.Result, x dense.Matrix) dense.Matrix {
	layer, b := Survivors(h.Layer, r)
	network, scores := layer.Network(b, r.Intercept), dense.New(x.Rows, b.Cols)
	_ = table.Chunks(x.Rows, encode.BlockRows(x.Cols), func(_, lo, hi int) error {
		network.Scores(dense.Rows(scores, lo, hi), dense.Rows(x, lo, hi))
		return nil
	})
	return scores
}
