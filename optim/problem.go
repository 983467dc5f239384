package optim

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/data/dense"
)

// A Problem is the data of a weighted least-squares fit, whose squared error
// is
//
//	‖HB − T‖² = Σᵢ wᵢ ‖hᵢB + b₀ − tᵢ‖².
//
// The intercept b₀ is zero, or free and unpenalised. A Problem refers to the
// matrices that it was made from, which must not change while it is in use. It
// is safe for concurrent use.
type Problem struct {
	neurons, outputs int
	intercept        bool
	weight           float64   // Σ wᵢ
	sum              []float64 // Σ wᵢ [hᵢ tᵢ]

	// An intercept is eliminated by measuring [H T] from a centre, which is
	// zero without one. The fields below describe the centred, weighted data.
	centre []float64
	gram   gram         // G = HᵀH
	r      dense.Matrix // Rᵀ = TᵀH; like every iterate, it has a row for each output
	tt     float64      // ‖T‖²
	rows   *rows        // nil if only the products are known

	// about returns the same data measured from another centre.
	about func(centre []float64) *Problem
}

var (
	errNoProblem = errors.New("optim: the problem must come from FromRows, FromSums or FromKernel")
	errNotFinite = errors.New("optim: H or T holds NaN, an infinity, or values whose squares overflow")
)

// epsilon is the distance from 1 to the next float64.
const epsilon = 0x1p-52

func (p *Problem) empty() bool { return p == nil || p.gram == nil }

// mean returns the centre for data with the given column sums.
func (p *Problem) mean(sum []float64, weight float64) []float64 {
	mean := make([]float64, len(sum))
	if p.intercept && weight > 0 {
		floats.ScaleTo(mean, 1/weight, sum)
	}
	return mean
}

// restrict returns the problem on the listed neurons alone. It has no use for
// the raw sums, and lacks them.
func (p *Problem) restrict(neurons []int) *Problem {
	if len(neurons) == p.neurons {
		return p
	}
	return &Problem{
		neurons: len(neurons), outputs: p.outputs, intercept: p.intercept, weight: p.weight,
		centre: append(dense.Pick(p.centre, neurons), p.centre[p.neurons:]...),
		gram:   p.gram.restrict(neurons),
		r:      dense.PickColumns(p.r, neurons),
		tt:     p.tt,
	}
}

// squaredError returns ‖HB − T‖² from b = Bᵀ and gb = BᵀG.
func (p *Problem) squaredError(b, gb dense.Matrix) float64 {
	return max(0, p.tt-2*dense.Dot(p.r, b)+dense.Dot(b, gb))
}

// Lambda1Max returns C·maxᵢ‖Rᵢ‖ for R = HᵀT: the least λ₁ at which GR-ELM
// prunes every neuron. It is zero for a kernel problem.
func (p *Problem) Lambda1Max(c float64) float64 {
	if p.empty() {
		return 0
	}
	return c * floats.Max(neuronNorms(make([]float64, p.neurons), p.r))
}

// Energy returns the weighted mean of ‖hᵢ‖² about the mean row, times the mean
// weight of the given number of rows. A C near its inverse regularises
// moderately, whatever the units of H and of the weights. It is zero if the rows
// differ by no more than rounding.
func (p *Problem) Energy(rows int) float64 {
	if p.empty() || p.weight == 0 || rows < 1 {
		return 0
	}
	energy := floats.Sum(p.gram.diagonal())
	if _, kernel := p.gram.(*kernel); !p.intercept && !kernel {
		sum := p.sum[:p.neurons]
		energy -= floats.Dot(sum, sum) / p.weight
	}
	if energy <= 1e-14*p.uncentred() {
		return 0
	}
	return energy / float64(rows)
}

// uncentred returns Σ wᵢ‖hᵢ‖², to which the rounding error of G is in proportion.
func (p *Problem) uncentred() float64 {
	centre := p.centre[:p.neurons]
	return floats.Sum(p.gram.diagonal()) + p.weight*floats.Dot(centre, centre)
}

// neuronNorms sets dst[i] to the norm of neuron i's weights, column i of b.
func neuronNorms(dst []float64, b dense.Matrix) []float64 {
	clear(dst)
	for k := range b.Rows {
		for i, v := range dense.Row(b, k)[:len(dst)] {
			dst[i] += v * v
		}
	}
	for i, v := range dst {
		dst[i] = math.Sqrt(v)
	}
	return dst
}

func positive(v float64) bool    { return v > 0 && v <= math.MaxFloat64 }
func nonNegative(v float64) bool { return v == 0 || positive(v) }
