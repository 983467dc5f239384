// Package explain shares a change in a network's output among its inputs.
//
// The shares are the integrated gradients of Sundararajan, Taly and Yan, "Axiomatic
// attribution for deep networks", along the straight line from reference inputs. With
// one hidden layer they need no quadrature: each neuron passes on the changes of its
// inputs times the slope of the chord between its two outputs. Gaussian neurons are
// treated alike, as functions of their exponent, which is a sum over the inputs too.
package explain

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/network/hidden"
)

// shortChord is the change in a pre-activation below which rounding spoils the slope
// of a chord, and the tangent serves.
const shortChord = 1e-6

// A Reference is a network at the inputs that changes are measured from. It is
// immutable.
type Reference struct {
	activation hidden.Activation
	degree     int
	// A neuron's pre-activation changes by linear·Δx − quadratic·Δ(x²) with an input x.
	linear    dense.Matrix // inputs × neurons
	quadratic []float64    // nil unless the neurons are Gaussian
	outputs   dense.Matrix // outputs × neurons

	x              []float64
	z, h, tangents []float64 // of each neuron at x
}

// New returns the reference at the inputs x for a layer and its output weights b,
// which are neurons × outputs.
func New(layer hidden.Layer, b dense.Matrix, x []float64) *Reference {
	r := &Reference{
		activation: layer.Activation, degree: layer.Degree, x: x,
		linear: dense.Transpose(layer.Weights), outputs: dense.Transpose(b),
	}
	if layer.Activation == hidden.Gaussian {
		r.quadratic = layer.Bias
		for i := range x {
			floats.Mul(dense.Row(r.linear, i), layer.Bias)
			floats.Scale(2, dense.Row(r.linear, i))
		}
	}
	for n, bias := range layer.Bias {
		if w := dense.Row(layer.Weights, n); r.quadratic != nil {
			r.z = append(r.z, -bias*math.Pow(floats.Distance(w, x, 2), 2))
		} else {
			r.z = append(r.z, bias+floats.Dot(w, x))
		}
	}
	at := func(shift float64) []float64 {
		h := slices.Clone(r.z)
		floats.AddConst(shift, h)
		r.activate(h)
		return h
	}
	r.h, r.tangents = at(0), at(shortChord)
	floats.Sub(r.tangents, at(-shortChord))
	floats.Scale(1/(2*shortChord), r.tangents)
	return r
}

func (r *Reference) activate(z []float64) {
	switch r.activation {
	case hidden.Power:
		for n, v := range z {
			z[n] = math.Pow(v, float64(r.degree))
		}
	case hidden.Gaussian:
		for n, v := range z {
			z[n] = math.Exp(v)
		}
	default:
		r.activation.Apply(z)
	}
}

// Share replaces each of the inputs x by its share of the change in one output.
func (r *Reference) Share(x []float64, output int) {
	neurons := len(r.z)
	buffer := make([]float64, 2*neurons)
	changes, slopes := buffer[:neurons], buffer[neurons:]
	var squares float64
	for i, v := range x {
		if v != r.x[i] {
			floats.AddScaled(changes, v-r.x[i], dense.Row(r.linear, i))
			squares += (v - r.x[i]) * (v + r.x[i])
		}
	}
	if r.quadratic != nil {
		floats.AddScaled(changes, -squares, r.quadratic)
	}

	r.activate(floats.AddTo(slopes, r.z, changes))
	for n, change := range changes {
		if math.Abs(change) < shortChord {
			slopes[n] = r.tangents[n]
		} else {
			slopes[n] = (slopes[n] - r.h[n]) / change
		}
	}
	floats.Mul(slopes, dense.Row(r.outputs, output))

	var curvature float64
	if r.quadratic != nil {
		curvature = floats.Dot(slopes, r.quadratic)
	}
	for i, v := range x {
		x[i] = 0
		if v != r.x[i] {
			x[i] = (v - r.x[i]) * (floats.Dot(slopes, dense.Row(r.linear, i)) - curvature*(v+r.x[i]))
		}
	}
}

// Reconcile makes shares add up to a total, by changing each in proportion to its size.
func Reconcile(shares []float64, total float64) {
	size := floats.Norm(shares, 1)
	if size == 0 {
		return
	}
	excess := (floats.Sum(shares) - total) / size
	for j, share := range shares {
		shares[j] -= excess * math.Abs(share)
	}
}
