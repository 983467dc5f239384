package optim

import (
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/golearnelm/elm/internal/dense"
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

// Rows are the rows of a problem.
type Rows struct {
	H, T *mat.Dense
	// Weights has a positive weight for each row. Nil means all ones.
	Weights []float64
}

func (r Rows) weight(i int) float64 {
	if r.Weights == nil {
		return 1
	}
	return r.Weights[i]
}

// matrices returns H and T after checking their shapes and the weights.
func (r Rows) matrices() (h, t dense.Matrix, err error) {
	if r.H == nil || r.T == nil || r.H.IsEmpty() || r.T.IsEmpty() {
		return h, t, errors.New("optim: H and T must not be empty")
	}
	h, t = r.H.RawMatrix(), r.T.RawMatrix()
	if h.Rows != t.Rows {
		return h, t, fmt.Errorf("optim: H has %d rows but T has %d", h.Rows, t.Rows)
	}
	if r.Weights != nil && len(r.Weights) != h.Rows {
		return h, t, fmt.Errorf("optim: %d weights for %d rows", len(r.Weights), h.Rows)
	}
	for i, w := range r.Weights {
		if !positive(w) {
			return h, t, fmt.Errorf("optim: Weights[%d] is %v, but must be positive and finite", i, w)
		}
	}
	return h, t, nil
}

// roots returns the square root of each row's weight.
func (r Rows) roots() []float64 {
	root := make([]float64, r.H.RawMatrix().Rows)
	for i := range root {
		root[i] = math.Sqrt(r.weight(i))
	}
	return root
}

// totals returns the weighted column sums of [H T], and the sum of the weights.
func (r Rows) totals() (sum []float64, weight float64) {
	h, t := r.H.RawMatrix(), r.T.RawMatrix()
	sum = make([]float64, h.Cols+t.Cols)
	for i := range h.Rows {
		w := r.weight(i)
		weight += w
		floats.AddScaled(sum[:h.Cols], w, dense.Row(h, i))
		floats.AddScaled(sum[h.Cols:], w, dense.Row(t, i))
	}
	return sum, weight
}

var errNotFinite = errors.New("optim: H or T holds NaN, an infinity, or values whose squares overflow")

// FromRows returns the problem of the given rows. With fewer rows than
// neurons, the solvers factorise HHᵀ in place of HᵀH.
func FromRows(data Rows, intercept bool) (*Problem, error) {
	h, t, err := data.matrices()
	if err != nil {
		return nil, err
	}
	root := data.roots()
	sum, weight := data.totals()
	base := Problem{neurons: h.Cols, outputs: t.Cols, intercept: intercept, weight: weight, sum: sum}
	base.about = func(centre []float64) *Problem {
		p := base
		p.centre = centre
		p.setRows(&rows{h: centred(h, centre, root), t: centred(t, centre[h.Cols:], root), root: root})
		return &p
	}
	return base.finish()
}

func (p *Problem) setRows(r *rows) {
	p.rows, p.gram = r, r.gram()
	p.r = dense.New(p.outputs, p.neurons)
	dense.Mul(p.r, dense.Transpose(r.t), r.h)
	p.tt = dense.Dot(r.t, r.t)
}

// centred returns diag(root)·(a − 1·centre).
func centred(a dense.Matrix, centre, root []float64) dense.Matrix {
	c := dense.New(a.Rows, a.Cols)
	for i := range a.Rows {
		row := floats.SubTo(dense.Row(c, i), dense.Row(a, i), centre[:a.Cols])
		floats.Scale(root[i], row)
	}
	return c
}

// FromSums returns the problem whose rows are known only through
//
//	sums = Σᵢ wᵢ aᵢᵀaᵢ,  aᵢ = [hᵢ 1 tᵢ],
//
// which has order neurons + 1 + m. Such sums add over rows, so they serve
// streams, shards and folds.
func FromSums(sums *mat.SymDense, neurons int, intercept bool) (*Problem, error) {
	if sums == nil || neurons < 1 || sums.SymmetricDim() < neurons+2 {
		return nil, fmt.Errorf("optim: the sums must cover the %d neurons, a column of ones and at least one target", neurons)
	}
	s := sums.RawSymmetric()
	l, m := neurons, s.N-neurons-1
	base := Problem{neurons: l, outputs: m, intercept: intercept, weight: sums.At(l, l), sum: make([]float64, l+m)}
	for j := range l {
		base.sum[j] = sums.At(j, l)
	}
	for k := range m {
		base.sum[l+k] = sums.At(l, l+1+k)
	}
	base.about = func(centre []float64) *Problem {
		p := base
		p.centre = centre
		p.setSums(s)
		return &p
	}
	return base.finish()
}

func (p *Problem) setSums(s blas64.Symmetric) {
	l := p.neurons
	// Centring takes cᵢsⱼ + (sᵢ − W·cᵢ)cⱼ from element (i, j).
	c, sum := p.centre, p.sum
	rest := floats.AddScaledTo(make([]float64, len(c)), sum, -p.weight, c)
	p.r = dense.New(p.outputs, l)
	for k := range p.outputs {
		j := l + k
		for i := range l {
			p.r.Data[k*l+i] = s.Data[i*s.Stride+j+1] - c[i]*sum[j] - rest[i]*c[j]
		}
		p.tt += max(0, s.Data[(j+1)*s.Stride+j+1]-c[j]*sum[j]-rest[j]*c[j])
	}
	p.gram = newTall(l, func(dst []float64, i int) {
		copy(dst, s.Data[i*s.Stride+i:])
		if p.intercept {
			floats.AddScaled(dst, -c[i], sum[i:i+len(dst)])
			floats.AddScaled(dst, -rest[i], c[i:i+len(dst)])
		}
	})
}

// finish centres the data on its own mean, and checks that it is finite.
func (p *Problem) finish() (*Problem, error) {
	q := p.about(p.mean(p.sum, p.weight))
	if !dense.Finite(q.r.Data) || !dense.Finite(q.gram.diagonal()) || !dense.Finite([]float64{q.tt, q.weight}) {
		return nil, errNotFinite
	}
	return q, nil
}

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
// prunes every neuron.
func (p *Problem) Lambda1Max(c float64) float64 {
	return c * floats.Max(neuronNorms(make([]float64, p.neurons), p.r))
}

// Energy returns the weighted mean of ‖hᵢ‖² about the mean row, times the mean
// weight of the given number of rows. A C near its inverse regularises
// moderately, whatever the units of H and of the weights.
func (p *Problem) Energy(rows int) float64 {
	energy := floats.Sum(p.gram.diagonal())
	if _, kernel := p.gram.(*kernel); !p.intercept && !kernel {
		sum := p.sum[:p.neurons]
		energy -= floats.Dot(sum, sum) / p.weight
	}
	return energy / float64(rows)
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
