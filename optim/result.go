package optim

import (
	"errors"
	"fmt"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/golearnelm/elm/internal/data/dense"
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
	factor   factor // a ridge fit's, until it is released
}

// newResult returns the converged result whose weights are b = Bᵀ.
func newResult(p *Problem, b dense.Matrix) *Result {
	intercept := make([]float64, p.outputs)
	for k := range intercept {
		intercept[k] = p.centre[p.neurons+k] - floats.Dot(p.centre[:p.neurons], dense.Row(b, k))
	}
	return &Result{B: dense.Wrap(dense.Transpose(b)), Intercept: intercept, Converged: true}
}

var errNoResult = errors.New("optim: the result must come from a solver")

func (r *Result) empty() bool {
	return r == nil || r.B == nil || r.B.IsEmpty() || len(r.Intercept) != r.B.RawMatrix().Cols
}

// Support lists, in order, the neurons whose row of B is not zero.
func (r *Result) Support() []int {
	if r.empty() {
		return nil
	}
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
	if r.empty() {
		return nil, errNoResult
	}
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
	if r == nil {
		return nil
	}
	d := *r
	d.smoother, d.factor = nil, nil
	return &d
}

// Release lets later solves reuse the memory of a [Ridge] result's factorisation, which
// makes a series of them faster. r has then lost LeaveOneOut. Nothing else may be using
// r, or a copy of it.
func (r *Result) Release() {
	if r != nil && r.factor != nil {
		r.factor.release()
		r.smoother, r.factor = nil, nil
	}
}
