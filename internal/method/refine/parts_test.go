package refine

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/golearnelm/elm/internal/data/dense"
)

func TestKnots(t *testing.T) {
	spike := make([]float64, 900)
	for i := range 100 {
		spike = append(spike, float64(i+1))
	}
	if knots := chooseKnots(spike, 10); len(knots) < 11 || len(knots) > 13 || knots[0] != 0 || knots[len(knots)-1] <= 100 || knots[len(knots)-1] > 103 {
		t.Errorf("a column that is mostly zero has the knots %v", knots)
	}
	if knots := chooseKnots([]float64{0.3, 0.3, 0.30000000000000004, 1, 1, 2, 2}, 10); !slices.Equal(knots, []float64{0.3, 1, 2}) {
		t.Errorf("three values, one with rounding noise, have the knots %v", knots)
	}
	if got := commonest([]float64{5, 1, 9, 2, 7}, 3); !slices.Equal(got, []float64{0, 2, 4}) {
		t.Errorf("the commonest categories are %v", got)
	}
}

// TestSelection compares each step with least squares on every neuron that it could add.
func TestSelection(t *testing.T) {
	const n, neurons, outputs = 60, 7, 2
	random := rand.New(rand.NewPCG(4, 4))
	h, b := dense.New(n, neurons+1), dense.New(neurons, outputs)
	for i := range n {
		for j := range neurons {
			dense.Row(h, i)[j] = max(random.NormFloat64()+dense.Row(h, i)[0], 0)
		}
		dense.Row(h, i)[neurons] = 1
	}
	for i := range b.Data {
		b.Data[i] = random.NormFloat64()
	}
	intercept, scores, moments := []float64{3, -1}, dense.New(n, outputs), dense.New(neurons+1, neurons+1)
	affine(scores, dense.Columns(h, 0, neurons), b, intercept)
	dense.TMul(moments, h, h)
	solve := func(chosen ...int) (b *mat.Dense, squares float64) {
		x, residuals := dense.Wrap(dense.PickColumns(h, append(chosen, neurons))), new(mat.Dense)
		b = new(mat.Dense)
		check(t, b.Solve(x, dense.Wrap(scores)))
		residuals.Mul(x, b)
		residuals.Sub(residuals, dense.Wrap(scores))
		return b, math.Pow(mat.Norm(residuals, 2), 2)
	}

	s := newSelection(moments, b, intercept)
	for size := 1; s.add(); size++ {
		p := s.point()
		want, squares := solve(p.Neurons...)
		if got := mat.NewDense(size+1, outputs, slices.Concat(p.B.Data, p.Intercept)); !mat.EqualApprox(got, want, 1e-4) {
			t.Fatalf("%d neurons have the weights %v, want %v", size, got, want)
		}
		wantNear(t, "the distortion", p.Distortion, squares/outputs, 2e-3)
		for other := range neurons {
			if slices.Contains(p.Neurons, other) {
				continue
			}
			if _, rival := solve(append(slices.Clone(p.Neurons[:size-1]), other)...); rival < squares {
				t.Fatalf("neuron %d would have done better than the last of %v", other, p.Neurons)
			}
		}
	}
	if len(s.Chosen) != neurons {
		t.Errorf("it stopped at %v", s.Chosen)
	}
}
