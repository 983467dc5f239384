package refine

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/data/dense"
)

// A pruner chooses more and more of a layer's neurons.
type pruner interface {
	// grow chooses neurons until there are so many, or no other would help.
	grow(size int)
	// point solves for the output weights of the chosen neurons.
	point() Point
}

// newPruner takes what newSelection does.
func (f *fit) newPruner(moments, b dense.Matrix, intercept []float64) pruner {
	if f.Layout.Monotone() {
		return newSignedSelection(moments, b, intercept)
	}
	return newSelection(moments, b, intercept)
}

// A selection adds, one at a time, the neuron that best reproduces a layer's scores
// together with those before it and a constant.
type selection struct {
	*dense.Selection
	// means are those of the neurons, and of the scores.
	means, meanScores []float64
	// distortion is what the chosen neurons leave unexplained of the scores' variance.
	distortion float64
}

// newSelection takes the moments of [h 1], which it overwrites, for the scores
// h·b + intercept.
func newSelection(moments, b dense.Matrix, intercept []float64) *selection {
	n := b.Rows
	s := &selection{means: dense.Row(moments, n)[:n], meanScores: slices.Clone(intercept)}
	covariance, variances, weight := dense.Columns(dense.Rows(moments, 0, n), 0, n), make([]float64, n), dense.Row(moments, n)[n]
	floats.Scale(1/weight, s.means)
	for j, mean := range s.means {
		floats.AddScaled(dense.Row(covariance, j), -weight*mean, s.means)
		floats.AddScaled(s.meanScores, mean, dense.Row(b, j))
		variances[j] = dense.Row(covariance, j)[j]
	}
	cross := dense.New(n, b.Cols)
	dense.Mul(cross, covariance, b)
	s.distortion = dense.Dot(cross, b)
	// The ridge is far above the rounding of float32, which is all that a constant neuron has.
	ridge := 1e-6*floats.Sum(variances)/float64(n) + 1e-10
	s.Selection = dense.NewSelection(func(j int) []float64 { return dense.Row(covariance, j) }, variances, dense.Transpose(cross), ridge, n)
	s.LeastPivot, s.LeastGain = ridge, 1e-9*s.distortion+1e-12
	return s
}

// add chooses one more neuron, unless none would help.
func (s *selection) add() bool {
	gain := s.Add()
	s.distortion -= gain
	return gain > 0
}

func (s *selection) grow(size int) {
	for len(s.Chosen) < size && s.add() {
		continue
	}
}

func (s *selection) point() Point {
	p := Point{
		Pruning:    Pruning{slices.Clone(s.Chosen), s.Solve(), slices.Clone(s.meanScores)},
		Distortion: max(s.distortion, 0) / float64(len(s.meanScores)),
	}
	for i, j := range s.Chosen {
		floats.AddScaled(p.Intercept, -s.means[j], dense.Row(p.B, i))
	}
	return p
}
