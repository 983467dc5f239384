package optim

import (
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/golearnelm/elm/internal/data/dense"
)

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

// matrices returns H and T after checking them and the weights.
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
	var weight, squares float64
	for i := range h.Rows {
		w := r.weight(i)
		if !positive(w) {
			return h, t, fmt.Errorf("optim: Weights[%d] is %v, but must be positive and finite", i, w)
		}
		hi, ti := dense.Row(h, i), dense.Row(t, i)
		weight, squares = weight+w, squares+w*(floats.Dot(hi, hi)+floats.Dot(ti, ti))
	}
	if !nonNegative(weight + squares) {
		return h, t, errNotFinite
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
	centre := base.mean(sum, weight)
	if intercept {
		pinConstants(centre, h)
		pinConstants(centre[h.Cols:], t)
	}
	return base.about(centre), nil
}

// pinConstants makes the mean of each constant column exact. Its rounding error
// would be all that centring leaves of the column, and would pass for a signal.
func pinConstants(mean []float64, a dense.Matrix) {
	for j, first := range dense.Row(a, 0) {
		i := 1
		for i < a.Rows && a.Data[i*a.Stride+j] == first {
			i++
		}
		if i == a.Rows {
			mean[j] = first
		}
	}
}

func (p *Problem) setRows(r *rows) {
	p.rows, p.gram = r, r.gram()
	p.r = dense.New(p.outputs, p.neurons)
	dense.Mul(p.r, dense.Transpose(r.t), r.h)
	p.tt = dense.Dot(r.t, r.t)
}

// centred returns diag(root)·(a − 1·centre).
func centred(a dense.Matrix, centre, root []float64) dense.Matrix {
	return centreInto(dense.New(a.Rows, a.Cols), a, centre, root)
}

// centreInto is centred with the result in c.
func centreInto(c, a dense.Matrix, centre, root []float64) dense.Matrix {
	for i := range a.Rows {
		row := floats.SubTo(dense.Row(c, i), dense.Row(a, i), centre[:a.Cols])
		floats.Scale(root[i], row)
	}
	return c
}
