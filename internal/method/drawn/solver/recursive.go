package solver

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/optim"
	"github.com/golearnelm/elm/shim/lapack"
)

// Recursive is a ridge solution that takes one more row in time that goes with the
// square of the neurons: Liang, Huang, Saratchandran and Sundararajan, "A Fast and
// Accurate Online Sequential Learning Algorithm for Feedforward Networks". It is
// immutable.
//
// It solves A·B = R, where A = G + δD for the products G of the rows a = [h 1], and D
// has a 1 for each neuron. The recursion alone would let forgetting wear down δ along
// with the rows, and so invert M = A − (1 − decay)·δD. Conjugate gradients,
// preconditioned by M, make up the difference.
type Recursive struct {
	penalty optim.Penalty
	neurons int

	// M⁻¹ is (A₀⁻¹ − Σ qᵀq)/decay, for the first A and a q for each row since.
	factor blas64.Triangular
	q      [][]float64
	decay  float64

	b, r dense.Matrix // Bᵀ and Rᵀ
	tt   float64      // ‖T‖²
}

// NewRecursive solves the ridge problem of the sums of [h 1 t]. It returns nil if the
// penalty is not clear of their rounding error.
func NewRecursive(sums blas64.Symmetric, neurons int, intercept bool, penalty optim.Penalty) *Recursive {
	all := dense.Matrix{Rows: sums.N, Cols: sums.N, Stride: sums.Stride, Data: sums.Data}
	s := &Recursive{penalty: penalty, neurons: neurons, decay: 1}
	n, trace := neurons, 0.0
	if intercept {
		n++
	}
	a := dense.Clone(dense.Columns(dense.Rows(all, 0, n), 0, n))
	for i := range neurons {
		trace += dense.Row(a, i)[i]
		dense.Row(a, i)[i] += s.shift()
	}
	if !(s.shift() > 0x1p-48*trace) {
		return nil
	}
	var err error
	s.factor, err = lapack.Potrf(dense.Upper(a))
	if err != nil {
		return nil
	}
	s.r = dense.Transpose(dense.Columns(dense.Rows(all, 0, n), neurons+1, sums.N))
	s.b = s.precondition(s.r)
	for j := neurons + 1; j < sums.N; j++ {
		s.tt += dense.Row(all, j)[j]
	}
	return s
}

// shift returns δ.
func (s *Recursive) shift() float64 { return s.penalty.Lambda2 / s.penalty.C }

// Penalty returns the penalty that s solves at.
func (s *Recursive) Penalty() optim.Penalty { return s.penalty }

// Add returns the solution after the weights of all rows are multiplied by forget,
// and more rows are added. It also returns the scores that those had before. The
// solution is nil if it is time to start from the sums again.
func (s *Recursive) Add(rows optim.Rows, forget float64) (*Recursive, dense.Matrix) {
	const (
		// Beyond it, the subtraction in M⁻¹ cancels too many digits.
		mostLeverage = 1e5
		// It bounds the condition of the conjugate gradients, and so their steps.
		leastDecay = 0.8
	)
	h, t := rows.H.RawMatrix(), rows.T.RawMatrix()
	a, scores := dense.New(h.Rows, s.b.Cols), dense.New(h.Rows, s.b.Rows)
	floats.AddConst(1, a.Data)
	dense.Copy(dense.Columns(a, 0, s.neurons), h)
	dense.MulT(scores, a, s.b)

	next := *s
	next.decay, next.tt, next.b, next.r = forget*s.decay, forget*s.tt, dense.Clone(s.b), dense.Clone(s.r)
	// A new start costs the cube of the neurons, which is their square for each of so
	// many rows.
	if len(s.q)+h.Rows > max(s.neurons/4, 16) || next.decay < leastDecay {
		return nil, scores
	}
	floats.Scale(forget, next.r.Data)
	residual := dense.New(s.b.Rows, s.b.Cols)
	s.addShift(residual, forget-1, s.b)
	for i, w := range rows.Weights {
		row := dense.Row(a, i)
		q := next.precondition(dense.Rows(a, i, i+1)).Data
		leverage := w * floats.Dot(q, row)
		if !(leverage <= mostLeverage) {
			return nil, scores
		}
		floats.Scale(math.Sqrt(w*next.decay/(1+leverage)), q)
		next.q = append(slices.Clip(next.q), q)
		for k, target := range dense.Row(t, i) {
			floats.AddScaled(dense.Row(residual, k), w*(target-dense.Row(scores, i)[k]), row)
			floats.AddScaled(dense.Row(next.r, k), w*target, row)
			next.tt += w * target * target
		}
	}
	next.correct(residual)
	return &next, scores
}

// addShift adds factor·δ·v·D to dst.
func (s *Recursive) addShift(dst dense.Matrix, factor float64, v dense.Matrix) {
	for k := range v.Rows {
		floats.AddScaled(dense.Row(dst, k)[:s.neurons], factor*s.shift(), dense.Row(v, k)[:s.neurons])
	}
}

// precondition returns v·M⁻¹.
func (s *Recursive) precondition(v dense.Matrix) dense.Matrix {
	columns := dense.Transpose(v)
	dense.Must(lapack.Potrs(s.factor, columns))
	z := dense.Transpose(columns)
	for _, q := range s.q {
		for k := range z.Rows {
			floats.AddScaled(dense.Row(z, k), -floats.Dot(q, dense.Row(v, k)), q)
		}
	}
	floats.Scale(1/s.decay, z.Data)
	return z
}

// correct adds residual·A⁻¹ to b, and uses the residual up. Without forgetting, that
// takes one step. No step multiplies by M, since p·M follows the recurrence of p.
func (s *Recursive) correct(residual dense.Matrix) {
	const tolerance, mostSteps = 1e-11, 30
	goal := tolerance * floats.Norm(residual.Data, 2)
	p, pM := dense.New(residual.Rows, residual.Cols), dense.New(residual.Rows, residual.Cols)
	previous := math.Inf(1)
	for step := 0; step < mostSteps && floats.Norm(residual.Data, 2) > goal; step++ {
		z := s.precondition(residual)
		rz := dense.Dot(residual, z)
		if rz <= 0 {
			return
		}
		floats.AddScaledTo(p.Data, z.Data, rz/previous, p.Data)
		floats.AddScaledTo(pM.Data, residual.Data, rz/previous, pM.Data)
		pA := dense.Clone(pM)
		s.addShift(pA, 1-s.decay, p)
		length := rz / dense.Dot(p, pA)
		floats.AddScaled(s.b.Data, length, p.Data)
		floats.AddScaled(residual.Data, -length, pA.Data)
		previous = rz
	}
}

// Result returns the solution.
func (s *Recursive) Result() *optim.Result {
	b, intercept := dense.Transpose(s.b), make([]float64, s.b.Rows)
	if b.Rows > s.neurons {
		copy(intercept, dense.Row(b, s.neurons))
	}
	objective := s.penalty.C / 2 * max(0, s.tt-dense.Dot(s.r, s.b))
	return &optim.Result{B: dense.Wrap(dense.Rows(b, 0, s.neurons)), Intercept: intercept, Objective: objective, Converged: true}
}
