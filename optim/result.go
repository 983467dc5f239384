package optim

import (
	"errors"
	"fmt"
	"sync"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/golearnelm/elm/internal/dense"
)

// A Result is a solver's answer, and how it got there.
type Result struct {
	// B holds the output weights, L×m. A pruned neuron's row is exactly zero.
	B *mat.Dense
	// Intercept has a value for each output, all zero without an intercept.
	Intercept []float64
	// Hidden holds the trained hidden layer of an [AllWeights] fit, in the
	// layout of [Network.Hidden]. It is nil otherwise.
	Hidden *mat.Dense

	// Objective is the value at B of the function that the solver minimises.
	Objective float64
	// Gap is the relative duality gap: Objective is above the least possible
	// value by at most Gap·Objective. Solvers without a dual leave it zero.
	Gap float64
	// Iterations counts the solver's steps. It is zero for a direct solution.
	Iterations int
	// Converged is false if the iteration limit ended the solve.
	Converged bool
	// Rho is the last penalty parameter of an ADMM solver.
	Rho float64
	// Floor is zero, unless the regularisation λ₂/C was lost in the rounding
	// error of HᵀH. It is then the larger value that was used.
	Floor float64
	// Loss and HoldoutLoss are a descent's mean squared errors on the training
	// and the held-out rows: at the start, and after each iteration.
	Loss, HoldoutLoss []float64

	warm     *iterate
	smoother func() (*smoother, error)
}

// newResult returns the converged result whose weights are b = Bᵀ.
func newResult(p *Problem, b dense.Matrix) *Result {
	intercept := make([]float64, p.outputs)
	for k := range intercept {
		intercept[k] = p.centre[p.neurons+k] - floats.Dot(p.centre[:p.neurons], dense.Row(b, k))
	}
	return &Result{B: dense.Wrap(dense.Transpose(b)), Intercept: intercept, Converged: true}
}

// Support lists, in order, the neurons whose row of B is not zero.
func (r *Result) Support() []int {
	var support []int
	b := r.B.RawMatrix()
	for i := range b.Rows {
		for _, v := range dense.Row(b, i) {
			if v != 0 {
				support = append(support, i)
				break
			}
		}
	}
	return support
}

// Predict returns HB plus the intercept.
func (r *Result) Predict(h *mat.Dense) (*mat.Dense, error) {
	b := r.B.RawMatrix()
	if h == nil || h.RawMatrix().Cols != b.Rows {
		return nil, fmt.Errorf("optim: H must have a column for each of the %d neurons", b.Rows)
	}
	transposed := dense.New(b.Cols, h.RawMatrix().Rows)
	dense.MulT(transposed, dense.Transpose(b), h.RawMatrix())
	for k, b0 := range r.Intercept {
		floats.AddConst(b0, dense.Row(transposed, k))
	}
	return dense.Wrap(dense.Transpose(transposed)), nil
}

// Detached returns a copy of r that no longer refers to its problem, so that
// keeping it keeps little memory. It can start another solve, but has lost
// LeaveOneOut.
func (r *Result) Detached() *Result {
	d := *r
	d.smoother = nil
	return &d
}

// A smoother is the ridge regression on some neurons that a solution equals,
// or resembles under small changes to the targets.
type smoother struct {
	problem *Problem // restricted to the neurons
	neurons []int    // nil for all
	factor  factor
	shards  float64 // the problem is one of this many alike
}

// resemble gives r the smoother with the given shift on its support.
func (r *Result) resemble(p *Problem, shift float64, shards int) {
	r.smoother = sync.OnceValues(func() (*smoother, error) {
		s := &smoother{neurons: r.Support(), shards: float64(shards)}
		if len(s.neurons) == 0 {
			return s, nil
		}
		var err error
		s.problem = p.restrict(s.neurons)
		s.factor, err = s.problem.gram.factorise(shift)
		return s, err
	})
}

// LeaveOneOut returns, for rows that the problem was made from, what a fit
// without each of them would predict for it. That is exact for [Ridge]. For the
// solvers that prune, it holds the surviving neurons fixed, and is slightly
// optimistic.
//
// A problem with fewer rows than neurons must be given all of its rows, in
// order; any other, any of them.
func (r *Result) LeaveOneOut(data Rows) (*mat.Dense, error) {
	if r.smoother == nil {
		return nil, errors.New("optim: this result has no leave-one-out formula")
	}
	_, t, err := data.matrices()
	if err != nil {
		return nil, err
	}
	if t.Cols != len(r.Intercept) {
		return nil, fmt.Errorf("optim: T has %d columns, but the result has %d outputs", t.Cols, len(r.Intercept))
	}
	scores, err := r.Predict(data.H)
	if err != nil {
		return nil, err
	}
	s, err := r.smoother()
	if err != nil || s.factor == nil {
		return scores, err
	}
	slack, err := s.slack(data)
	if err != nil {
		return nil, err
	}
	for i, d := range slack {
		row := scores.RawRowView(i)
		for k, target := range dense.Row(t, i) {
			row[k] = target - (target-row[k])/d
		}
	}
	return scores, nil
}

// slack returns one minus the leverage of each row.
func (s *smoother) slack(data Rows) ([]float64, error) {
	p, h := s.problem, data.H.RawMatrix()
	if _, ok := s.factor.(tallFactor); ok { // the other forms hold their rows
		if p.neurons < h.Cols {
			h = dense.PickColumns(h, s.neurons)
		}
		h = centred(h, p.centre, data.roots())
	}
	slack, err := s.factor.slack(h)
	for i, d := range slack {
		if p.intercept {
			d -= data.weight(i) / p.weight
		}
		if s.shards > 1 {
			d = 1 - (1-d)/s.shards
		}
		slack[i] = max(d, 1e-12)
	}
	return slack, err
}
