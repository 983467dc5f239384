package refine

import (
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/method/trainer"
)

// The distortion of each size is measured on the rows themselves.
func TestSignedPruningKeepsSignsAndKnowsItsDistortion(t *testing.T) {
	const rows, neurons, outputs = 200, 24, 2
	random := rand.New(rand.NewPCG(1, 2))
	h, b := dense.New(rows, neurons+1), dense.New(neurons, outputs)
	for i := range rows {
		x := random.NormFloat64()
		for j := range neurons {
			dense.Row(h, i)[j] = max(x-float64(j)/8+1+0.05*random.NormFloat64(), 0)
		}
		dense.Row(h, i)[neurons] = 1
	}
	for i := range b.Data {
		b.Data[i] = float64(trainer.NeuronSign(i/outputs)) * max(random.NormFloat64()+0.5, 0)
	}
	moments, want, got := dense.New(neurons+1, neurons+1), dense.New(rows, outputs), dense.New(rows, outputs)
	dense.TMul(moments, h, h)
	floats.Scale(1.0/rows, moments.Data)
	affine(want, dense.Columns(h, 0, neurons), b, []float64{1, 2})
	s, distortion := newSignedSelection(moments, b, []float64{1, 2}), 0.0
	for size := 2; size <= neurons; size += 2 {
		s.grow(size)
		p := s.point()
		for i, w := range p.B.Data {
			if len(p.Neurons) > size || w*float64(trainer.NeuronSign(p.Neurons[i/outputs])) < 0 {
				t.Fatalf("at size %d, the neurons %v have the weights %v", size, p.Neurons, p.B.Data)
			}
		}
		affine(got, dense.PickColumns(h, p.Neurons), p.B, p.Intercept)
		floats.Sub(got.Data, want.Data)
		distortion = dense.Dot(got, got) / rows / outputs
		wantNear(t, "the distortion", p.Distortion, distortion, 1e-4)
	}
	wantNear(t, "the last distortion", distortion, 0, 1e-6)
}
