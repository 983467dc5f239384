package refine

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/data/dense"
)

// A selection adds, one at a time, the neuron that best reproduces a layer's scores
// together with those before it. It is a Cholesky factorisation of the neurons'
// covariance that pivots on the fall in the error (Chen, Cowan and Grant, "Orthogonal
// least squares learning algorithm for radial basis function networks"), so every size
// on the way costs only a triangular solve.
type selection struct {
	covariance dense.Matrix
	// means are those of the neurons, and of the scores.
	means, meanScores []float64
	chosen            []int
	// factor has a row for each chosen neuron: its row of the factor, and of the scores
	// in that basis.
	factor, scores [][]float64
	// rest and cross are what the chosen neurons leave unexplained of each neuron's
	// variance, and of its covariance with the scores. distortion is the same for the
	// scores, and whole what that was at the start.
	rest              []float64
	cross             dense.Matrix
	distortion, whole float64
	ridge             float64
}

// newSelection takes the moments of [h 1], which it overwrites, for the scores
// h·b + intercept.
func newSelection(moments, b dense.Matrix, intercept []float64) *selection {
	n := b.Rows
	s := &selection{
		covariance: dense.Columns(dense.Rows(moments, 0, n), 0, n), means: dense.Row(moments, n)[:n],
		meanScores: slices.Clone(intercept), rest: make([]float64, n), cross: dense.New(n, b.Cols),
	}
	weight := dense.Row(moments, n)[n]
	floats.Scale(1/weight, s.means)
	for j, mean := range s.means {
		floats.AddScaled(dense.Row(s.covariance, j), -weight*mean, s.means)
		floats.AddScaled(s.meanScores, mean, dense.Row(b, j))
		s.rest[j] = dense.Row(s.covariance, j)[j]
	}
	dense.Mul(s.cross, s.covariance, b)
	s.whole = dense.Dot(s.cross, b)
	s.distortion = s.whole
	// The ridge is far above the rounding of float32, which is all that a constant neuron has.
	s.ridge = 1e-6*floats.Sum(s.rest)/float64(n) + 1e-10
	return s
}

// add chooses one more neuron, unless none would help.
func (s *selection) add() bool {
	best, bestGain := -1, 1e-9*s.whole+1e-12
	for j, rest := range s.rest {
		cross := dense.Row(s.cross, j)
		if gain := floats.Dot(cross, cross) / (rest + s.ridge); rest > 0 && gain > bestGain {
			best, bestGain = j, gain
		}
	}
	if best < 0 {
		return false
	}
	row, scores := slices.Clone(dense.Row(s.covariance, best)), slices.Clone(dense.Row(s.cross, best))
	row[best] += s.ridge
	for _, earlier := range s.factor {
		floats.AddScaled(row, -earlier[best], earlier)
	}
	scale := 1 / math.Sqrt(s.rest[best]+s.ridge)
	floats.Scale(scale, row)
	floats.Scale(scale, scores)
	for j, v := range row {
		s.rest[j] -= v * v
		floats.AddScaled(dense.Row(s.cross, j), -v, scores)
	}
	s.rest[best] = 0
	s.chosen, s.factor, s.scores = append(s.chosen, best), append(s.factor, row), append(s.scores, scores)
	s.distortion -= bestGain
	return true
}

// point solves for the output weights of the chosen neurons.
func (s *selection) point() Point {
	p := Point{
		Pruning:    Pruning{slices.Clone(s.chosen), dense.New(len(s.chosen), len(s.meanScores)), slices.Clone(s.meanScores)},
		Distortion: max(s.distortion, 0) / float64(len(s.meanScores)),
	}
	for i, j := range slices.Backward(s.chosen) {
		b := dense.Row(p.B, i)
		copy(b, s.scores[i])
		for later := i + 1; later < len(s.chosen); later++ {
			floats.AddScaled(b, -s.factor[i][s.chosen[later]], dense.Row(p.B, later))
		}
		floats.Scale(1/s.factor[i][j], b)
		floats.AddScaled(p.Intercept, -s.means[j], b)
	}
	return p
}
