package optim

import (
	"fmt"
	"math"

	"github.com/golearnelm/elm/internal/data/dense"
)

// Ridge minimises
//
//	C/2 ‖HB − T‖² + ½ ‖B‖²,
//
// whose solution is B = (HᵀH + I/C)⁻¹HᵀT, by a Cholesky factorisation.
func Ridge(p *Problem, c float64) (*Result, error) {
	if p.empty() {
		return nil, errNoProblem
	}
	if !positive(c) {
		return nil, fmt.Errorf("optim: C is %v, but must be positive and finite", c)
	}
	return ridgeOn(p, nil, Penalty{C: c, Lambda2: 1})
}

// ridgeOn solves GR-ELM with λ₁ = 0 on the listed neurons, or on all if the
// list is nil.
func ridgeOn(p *Problem, neurons []int, penalty Penalty) (*Result, error) {
	shift := penalty.Lambda2 / penalty.C
	if !nonNegative(shift) {
		return nil, errOverflow
	}
	s := &smoother{problem: p, neurons: neurons, shards: 1}
	if neurons != nil {
		s.problem = p.restrict(neurons)
	}
	b, minimum, floor := dense.New(p.outputs, 0), p.tt, 0.0
	if s.problem.neurons > 0 {
		var err error
		if s.factor, err = s.problem.gram.factorise(shift); err != nil {
			return nil, err
		}
		b, minimum = s.factor.solve(s.problem)
		floor = s.factor.floor()
	}
	if neurons != nil {
		b = spread(b, neurons, p.neurons)
	}
	r := newResult(p, b)
	r.Objective, r.Floor = penalty.C/2*minimum, floor
	if !nonNegative(math.Abs(r.Objective)) {
		return nil, errOverflow
	}
	r.factor = s.factor
	r.smoother = func() (*smoother, error) { return s, nil }
	return r, nil
}

// spread returns the matrix of the given width whose listed columns are those
// of b, and whose others are zero.
func spread(b dense.Matrix, columns []int, width int) dense.Matrix {
	all := dense.New(b.Rows, width)
	for k := range b.Rows {
		for j, v := range dense.Row(b, k) {
			all.Data[k*width+columns[j]] = v
		}
	}
	return all
}
