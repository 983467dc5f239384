package golearnelm

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/dense"
	"github.com/golearnelm/elm/internal/hidden"
	"github.com/golearnelm/elm/internal/pipeline"
	"github.com/golearnelm/elm/internal/tune"
)

// kernelTuningRows is the most rows on which kernel widths are compared, since
// each trial costs their cube.
const kernelTuningRows = 2000

// offerLayers tells the search how to make the layer of each scale, for inputs
// whose norm has the given root mean square.
func (j *job) offerLayers(set *pipeline.Set, spread float64) {
	spread = cmp.Or(spread, 1)
	form, unit := pipeline.Summed, math.Sqrt(3)/spread
	var layer func(set *pipeline.Set, scale float64) hidden.Layer
	switch {
	case j.kernel != nil:
		form, unit, layer = pipeline.Kernel, 0.5/spread, j.kernelLayer
		j.space.LayerRows = kernelTuningRows
	case j.layer.Activation == Gaussian:
		centres := set.Some(j.layer.Neurons).X
		unit = 0.5 / spread
		layer = func(_ *pipeline.Set, scale float64) hidden.Layer { return gaussians(centres, scale*scale) }
	default:
		layer = j.randomLayer(set.Schema.Encoder.Inputs(), spread)
	}
	intercept := j.targets != nil && j.targets.Intercept
	j.space.Build = func(set *pipeline.Set, scale float64) *pipeline.Hidden {
		return &pipeline.Hidden{Set: set, Layer: layer(set, scale), Form: form, Intercept: intercept}
	}
	j.space.Scale = func(deviation float64) float64 {
		scale := deviation * unit
		if j.kernel != nil {
			return tune.Round(scale * scale)
		}
		if scale = tune.Round(scale); scale == 1 { // as a setting, 1 would mean the papers' scaling
			return 1.01
		}
		return scale
	}
}

// randomLayer draws the neurons once, one after another, so that every scale has
// the same directions, and a larger layer extends a smaller one.
func (j *job) randomLayer(inputs int, spread float64) func(*pipeline.Set, float64) hidden.Layer {
	unit := sync.OnceValue(func() hidden.Layer {
		random := pipeline.Random(j.Seed, pipeline.ForLayer)
		uniform := func() float64 { return float64(random.Uint64()>>11) * 0x1p-53 }
		layer := hidden.Layer{Activation: hidden.Activation(j.layer.Activation), Weights: dense.New(j.layer.Neurons, inputs)}
		for i := range j.layer.Neurons {
			weights := dense.Row(layer.Weights, i)
			for k := range weights {
				weights[k] = 2*uniform() - 1
			}
			bias := uniform()
			if j.Scaling == StandardScaling {
				bias = (2*bias - 1) * spread
				thin(weights, uniform())
			}
			layer.Bias = append(layer.Bias, bias)
		}
		return layer
	})
	return func(_ *pipeline.Set, scale float64) hidden.Layer {
		layer := unit()
		if scale != 1 {
			layer.Weights, layer.Bias = dense.Clone(layer.Weights), slices.Clone(layer.Bias)
			floats.Scale(scale, layer.Weights.Data)
			floats.Scale(scale, layer.Bias)
		}
		return layer
	}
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

// span returns the span to which the model's input weights are reduced, or nil.
// The papers' layer stays as it is, and Gaussian neurons are rows already.
func (j *job) span(h *pipeline.Hidden) *pipeline.Span {
	if j.layer == nil || j.layer.Activation == Gaussian || j.Scaling != StandardScaling || j.group.Size() > 1 ||
		h.Rows >= min(h.Sample.X.Cols, j.layer.Neurons) {
		return nil
	}
	return pipeline.NewSpan(h.Sample.X)
}

func gaussians(centres dense.Matrix, gamma float64) hidden.Layer {
	return hidden.Layer{Activation: hidden.Gaussian, Weights: centres, Bias: slices.Repeat([]float64{gamma}, centres.Rows)}
}

// kernelLayer returns a neuron for each row, whose output is the kernel with it.
func (j *job) kernelLayer(set *pipeline.Set, gamma float64) hidden.Layer {
	if j.kernel.Kernel == RBF {
		return gaussians(set.Sample.X, gamma)
	}
	layer := hidden.Layer{Activation: hidden.Power, Degree: 1, Weights: dense.Clone(set.Sample.X), Bias: slices.Repeat([]float64{1}, set.Rows)}
	if j.kernel.Kernel == Polynomial {
		layer.Degree = j.kernel.Degree
	}
	floats.Scale(gamma, layer.Weights.Data)
	return layer
}
