package explain

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/network/hidden"
)

func TestSharesAreIntegratedGradients(t *testing.T) {
	// The last neuron's inputs cancel, so its chord has no length.
	weights := dense.Over([]float64{1, -2, 0.5, 0.3, 0.7, -1, 1, 1, 4}, 3, 3)
	from, to, b := []float64{0.2, 0.1, 0.5}, []float64{1.2, -0.9, 0.5}, []float64{1.5, -2, 0.7}
	for activation, g := range map[hidden.Activation]func(float64) float64{
		hidden.Tanh: math.Tanh, hidden.Sine: math.Sin,
		hidden.ReLU:  func(z float64) float64 { return max(z, 0) },
		hidden.Power: func(z float64) float64 { return z * z * z },
	} {
		layer := hidden.Layer{Activation: activation, Degree: 3, Weights: weights, Bias: []float64{-1, 0.6, -2}}
		output := func(x []float64) (sum float64) {
			for n, bias := range layer.Bias {
				sum += b[n] * g(bias+floats.Dot(dense.Row(weights, n), x))
			}
			return sum
		}
		const steps = 2000
		step, want := floats.SubTo(make([]float64, 3), to, from), make([]float64, 3)
		for k := range steps {
			x := floats.AddScaledTo(make([]float64, 3), from, (float64(k)+0.5)/steps, step)
			floats.AddScaled(want, 1.0/steps, fd.Gradient(nil, output, x, nil))
		}
		floats.Mul(want, step)
		got := slices.Clone(to)
		New(layer, dense.Over(b, 3, 1), from).Share(got, 0)
		if !floats.EqualApprox(got, want, 1e-3) {
			t.Errorf("activation %d: got %v, want %v", activation, got, want)
		}
	}
}

func TestGaussianSharesFollowTheExponent(t *testing.T) {
	layer := hidden.Layer{Activation: hidden.Gaussian, Weights: dense.Over([]float64{1, 2}, 1, 2), Bias: []float64{0.1}}
	got := []float64{2, 0} // the squared distance grows from 0 by 1 and by 4
	New(layer, dense.Over([]float64{3}, 1, 1), []float64{1, 2}).Share(got, 0)
	if change := 3 * (math.Exp(-0.5) - 1); !floats.EqualApprox(got, []float64{change / 5, 4 * change / 5}, 1e-12) {
		t.Errorf("got %v of a change of %v", got, change)
	}
}

func TestReconcile(t *testing.T) {
	shares := []float64{-6, 0, 2}
	if Reconcile(shares, -2); !slices.Equal(shares, []float64{-4.5, 0, 2.5}) {
		t.Errorf("got %v", shares)
	}
}
