package hidden_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/mat"

	"github.com/golearnelm/elm/internal/hidden"
	"github.com/golearnelm/elm/internal/kernel"
)

func random(rows, cols int) *mat.Dense {
	rng := rand.New(rand.NewPCG(uint64(rows), uint64(cols)))
	a := mat.NewDense(rows, cols, nil)
	a.Apply(func(int, int, float64) float64 { return rng.Float64()*2 - 1 }, a)
	return a
}

func TestLayerFollowsItsFormula(t *testing.T) {
	const rows, inputs, neurons = 301, 7, 413
	x, w, b := random(rows, inputs), random(neurons, inputs), random(neurons, 3)
	bias := random(1, neurons).RawRowView(0)
	for i := range bias {
		bias[i] = math.Abs(bias[i])
	}
	kernel.Each(func(s kernel.Set) {
		for g := range hidden.Power + 1 {
			want := mat.NewDense(rows, neurons, nil)
			want.Apply(func(i, j int, _ float64) float64 {
				u, v := x.RowView(i), w.RowView(j)
				z := mat.Dot(u, v) + bias[j]
				return []float64{1 / (1 + math.Exp(-z)), math.Tanh(z), max(z, 0), math.Sin(z), max(0, math.Copysign(1, z)),
					math.Exp(-bias[j] * (mat.Dot(u, u) + mat.Dot(v, v) - 2*mat.Dot(u, v))), z * z * z}[g]
			}, want)
			l := hidden.Layer{Activation: g, Weights: w.RawMatrix(), Bias: bias, Degree: 3}
			h, scores, gram := random(rows, neurons), random(rows, 3), mat.NewSymDense(neurons+inputs, nil)
			l.Pack().Forward(h.RawMatrix(), x.RawMatrix())
			l.Network(b.RawMatrix(), make([]float64, 3)).Scores(scores.RawMatrix(), x.RawMatrix())
			l.Pack().Accumulate(blas64.Symmetric(gram.RawSymmetric()), x.RawMatrix(), x.RawMatrix(), nil)
			var hb, a, ata mat.Dense
			hb.Mul(want, b)
			a.Augment(want, x)
			ata.Mul(a.T(), &a)
			if !mat.EqualApprox(h, want, 1e-13) || !mat.EqualApprox(scores, &hb, 1e-11) || !mat.EqualApprox(gram, &ata, 1e-10) {
				t.Errorf("%v: activation %d differs from its formula", s, g)
			}
		}
	})
}
