package optim

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/golearnelm/elm/internal/data/dense"
)

// A smoother is the ridge regression on some neurons that a solution equals,
// or resembles under small changes to the targets.
type smoother struct {
	problem *Problem // restricted to the neurons
	neurons []int    // nil for all
	factor  factor   // nil if there are no neurons
	shards  float64  // the problem is one of this many alike

	sketching sync.Once
	sketch    *sketch
}

// resemble gives r the smoother with the given shift on its support.
func (r *Result) resemble(p *Problem, shift float64, shards int) {
	r.smoother = sync.OnceValues(func() (*smoother, error) {
		s := &smoother{problem: p, neurons: r.Support(), shards: float64(shards)}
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
// optimistic. Each residual is divided by one minus its row's leverage, as in the
// PRESS statistic.
//
// A problem with fewer rows than neurons must be given all of its rows, in
// order, or all the known ones if it is rotated; any other, any of them.
func (r *Result) LeaveOneOut(data Rows) (*mat.Dense, error) {
	return r.leaveOneOut(data, (*smoother).factorComplements)
}

// leaveOneOut gets from complement one minus the neurons' part of each leverage.
func (r *Result) leaveOneOut(data Rows, complement func(*smoother, Rows) ([]float64, error)) (*mat.Dense, error) {
	if r.empty() || r.smoother == nil {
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
	if err != nil {
		return nil, err
	}
	complements, err := complement(s, data)
	if err != nil {
		return nil, err
	}
	s.adjust(complements, data)
	for i, d := range complements {
		row := scores.RawRowView(i)
		for k, target := range dense.Row(t, i) {
			row[k] = target - (target-row[k])/d
		}
	}
	return scores, nil
}

// factorComplements returns one minus the neurons' part of each row's leverage.
func (s *smoother) factorComplements(data Rows) ([]float64, error) {
	p, h := s.problem, data.H.RawMatrix()
	if s.factor == nil {
		return slices.Repeat([]float64{1}, h.Rows), nil
	}
	if _, ok := s.factor.(tallFactor); ok { // the other forms hold their rows
		if p.neurons < h.Cols {
			h = dense.PickColumns(h, s.neurons)
		}
		scratch, release := dense.Borrow(h.Rows, h.Cols)
		defer release()
		h = centreInto(scratch, h, p.centre, data.roots())
	}
	return s.factor.leverageComplements(h)
}

// adjust allows for the intercept and the other shards, and keeps the complements of
// the leverages positive.
func (s *smoother) adjust(complements []float64, data Rows) {
	if s.problem.intercept {
		floats.Sub(complements, s.interceptLeverage(data))
	}
	for i, d := range complements {
		if s.shards > 1 {
			d = 1 - (1-d)/s.shards
		}
		complements[i] = max(d, 1e-12) // rounding can take a leverage to 1
	}
}

// interceptLeverage returns each row's share of the weight.
func (s *smoother) interceptLeverage(data Rows) []float64 {
	if f, ok := s.factor.(interface{ meanLeverage(float64) []float64 }); ok && s.shards == 1 {
		return f.meanLeverage(s.problem.weight)
	}
	shares := make([]float64, data.H.RawMatrix().Rows)
	for i := range shares {
		shares[i] = data.weight(i) / s.problem.weight
	}
	return shares
}

// meanLeverage returns the shares as the factor has them. Centring makes the
// roots of the weights a null vector of K, but only up to rounding, which a small
// shift η magnifies. Subtracting these from η·diag((K + ηI)⁻¹) projects that
// vector out, together with its error.
func (f wideFactor) meanLeverage(weight float64) []float64 {
	v := f.solveColumns(dense.Over(slices.Clone(f.root), len(f.root), 1)).Data
	along := floats.Dot(v, f.root) / weight
	v = f.unrotate(v)
	for i, root := range f.unrotate(f.root) {
		v[i] = f.shift * root / weight * (2*v[i] - root*along)
	}
	return v
}
