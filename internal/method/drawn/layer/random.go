package layer

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/method/drawn/design"
	"github.com/golearnelm/elm/internal/network/hidden"
	"github.com/golearnelm/elm/internal/survey"
)

// Random makes Count neurons with weights from U(−s, s) and biases from U(0, s),
// for a scale s. At s = 1 that is the layer of Inaba et al., "DGR-ELM: Distributed
// Generalized Regularized ELM for classification".
type Random struct {
	Count      int
	Activation hidden.Activation
	// Standardised departs from the paper, for inputs of mean 0 and variance 1: the
	// neurons are thinned, and their biases spread about zero as their sums do.
	Standardised bool

	unit   hidden.Layer // at scale 1
	spread float64
}

// Neurons implements Maker.
func (r Random) Neurons(int) int { return r.Count }

// FromRows implements Maker.
func (Random) FromRows() bool { return false }

// Family implements Maker. It draws the neurons once, one after another, so that
// every scale has the same directions, and a larger layer extends a smaller one.
func (r Random) Family(set *survey.Set, spread float64) Family {
	random := survey.Random(set.Seed, survey.ForLayer)
	uniform := func() float64 { return float64(random.Uint64()>>11) * 0x1p-53 }
	r.unit, r.spread = hidden.Layer{Activation: r.Activation, Weights: dense.New(r.Count, set.Schema.Encoder.Inputs())}, spread
	for i := range r.Count {
		weights := dense.Row(r.unit.Weights, i)
		for k := range weights {
			weights[k] = 2*uniform() - 1
		}
		bias := uniform()
		if r.Standardised {
			bias = (2*bias - 1) * spread
			thin(weights, uniform())
		}
		r.unit.Bias = append(r.unit.Bias, bias)
	}
	return r
}

// At implements Family.
func (r Random) At(set *survey.Set, scale float64) design.Hidden {
	layer := r.unit
	if scale != 1 {
		layer.Weights, layer.Bias = dense.Clone(layer.Weights), slices.Clone(layer.Bias)
		floats.Scale(scale, layer.Weights.Data)
		floats.Scale(scale, layer.Bias)
	}
	return design.Through(set, layer)
}

// Scale implements Family. U(−1, 1) has the deviation 1/√3.
func (r Random) Scale(deviation float64) float64 {
	return weightScale(deviation * (math.Sqrt(3) / r.spread))
}

// Span implements Family. The papers' layer stays as it is drawn.
func (r Random) Span(set *survey.Set) *Span {
	if !r.Standardised || set.Group.Size() > 1 || set.Rows >= min(set.Sample.X.Cols, r.Count) {
		return nil
	}
	return newSpan(set.Sample.X)
}

// thin keeps only the largest of a neuron's weights from U(−1, 1), at their
// expected norm. Neurons of few inputs fit the effects of single features and
// their pairs, which neurons of all inputs blur. As the draw goes from 0 to 1,
// the number kept falls on a log scale from all to about one.
func thin(weights []float64, draw float64) {
	n := float64(len(weights))
	share := math.Pow(n, -draw)
	threshold := (1 - share) * floats.Norm(weights, math.Inf(1))
	for k, w := range weights {
		weights[k] = math.Copysign(max(math.Abs(w)-threshold, 0), w)
	}
	if norm := math.Sqrt(floats.Dot(weights, weights)); n > 1 && norm > 0 {
		floats.Scale(math.Sqrt(n/3)/norm, weights)
	}
}
