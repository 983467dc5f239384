package golearnelm

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/golearnelm/elm/internal/data/cell"
	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/encode"
	"github.com/golearnelm/elm/internal/method/drawn/layer"
	"github.com/golearnelm/elm/internal/network/hidden"
	"github.com/golearnelm/elm/internal/survey"
	"github.com/golearnelm/elm/internal/train"
	"github.com/golearnelm/elm/internal/wire"
	"github.com/golearnelm/elm/sparsemodel"
)

// A Layer is a hidden layer for [LayerSettings] to take in place of drawing one. It is
// immutable, and comes from [NewLayer] or [LayerOf].
type Layer struct {
	layer hidden.Layer
	given survey.Given
}

// NewLayer returns the layer whose neuron i gives g(weights[i]·x + biases[i]), or as a
// Gaussian, exp(−biases[i]·‖x − weights[i]‖²). It copies its arguments.
//
// The weights have a column for each input x: the numeric features in order, and then
// the categories of each other feature, in the order of their text. The features are
// scaled only if the estimator names a Scaling.
func NewLayer(g Activation, weights mat.Matrix, biases []float64) (*Layer, error) {
	if isNil(weights) {
		return nil, errors.New("golearnelm: the layer's weights are nil")
	}
	w := dense.Clone(dense.Of(weights))
	switch {
	case g < Sigmoid || g > Gaussian:
		return nil, fmt.Errorf("golearnelm: the activation is %v, but must be Sigmoid, Tanh, ReLU, Sine, HardLimit or Gaussian", g)
	case w.Rows != len(biases) || w.Rows == 0 || w.Rows > maxNeurons:
		return nil, fmt.Errorf("golearnelm: the layer has %d rows of weights and %d biases, but needs one of each for 1 to %d neurons", w.Rows, len(biases), maxNeurons)
	case !dense.Finite(w.Data) || !dense.Finite(biases):
		return nil, errors.New("golearnelm: a weight or a bias of the layer is not finite")
	case g == Gaussian && slices.Min(biases) <= 0:
		return nil, errors.New("golearnelm: the bias of a Gaussian neuron must be positive")
	}
	return &Layer{hidden.Layer{Activation: hidden.Activation(g), Weights: w, Bias: slices.Clone(biases)}, survey.Given{Inputs: w.Cols}}, nil
}

// LayerOf returns the surviving neurons of any model, with its encoding of the features.
// Data for that layer needs those features, by name, and may have any targets. A model
// with a feature that is [sparsemodel.Model.Scored] is refused.
func LayerOf(m *sparsemodel.Model) (*Layer, error) {
	if m.Neurons() == 0 {
		return nil, errors.New("golearnelm: the model has no neurons")
	}
	spec := m.Spec()
	if len(spec.Lexicon.Scores) > 0 {
		return nil, errors.New("golearnelm: the layer reads scores of texts or codes, which hold only for the targets that they were learnt from")
	}
	features := make([]encode.Feature, len(spec.Features))
	for j, f := range spec.Features {
		features[j] = encode.Feature(f)
	}
	encoder, err := encode.New(features)
	if err != nil {
		return nil, prefixed(err)
	}
	weights := dense.Over(spec.InputWeights, m.Neurons(), encoder.Inputs())
	return &Layer{
		hidden.Layer{Activation: hidden.Activation(spec.Activation), Degree: spec.Degree, Weights: weights, Bias: spec.Biases},
		survey.Given{Inputs: weights.Cols, Encoder: encoder, Readings: cell.Readings(spec.Reading)},
	}, nil
}

// givenLayer is the counterpart of recipe.layer for a layer of one's own.
func (r *recipe) givenLayer(l *Layer) train.Drawn {
	r.require(len(l.layer.Bias) > 0, setting("Layer"), "empty", "from NewLayer or LayerOf")
	r.require(l.given.Encoder == nil || r.Rules.Scaling == encode.Robust, setting("Scaling"), Scaling(r.Rules.Scaling), "auto for another model's layer, which brings its own")
	r.scaling(encode.Unscaled)
	if l.given.Encoder != nil {
		r.record("scaling", AutoScaling)
	}
	r.Rules.Given = &l.given
	digest := sha256.Sum256(wire.Encode(func(c *wire.Codec) {
		c.Floats(&l.layer.Weights.Data)
		c.Floats(&l.layer.Bias)
	}))
	r.record("given_layer", fmt.Sprintf("%x", digest[:8])) // by which ranks see that theirs agree
	r.record("hidden_neurons", len(l.layer.Bias))
	r.record("activation", Activation(l.layer.Activation))
	return r.drawn(layer.Given{Layer: l.layer}, []float64{0})
}
