package optim

import (
	"cmp"
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/parallel"
)

const (
	// A working set has the survivors and twice as many candidates, and at least so many
	// neurons, on which an iteration costs next to nothing.
	workingRoom, leastWorking = 3, 96
	// mostWorkingSets bounds the waste where the survivors keep changing.
	mostWorkingSets = 8
)

// solveBySets is solve, after a start from working sets while few neurons survive: see
// Johnson and Guestrin, "Blitz: A Principled Meta-Algorithm for Scaling Sparse
// Optimization". That is where ADMM takes the most iterations. The gap is still that of
// all neurons, which need no factorisation if the start closes it.
func (s *splitting) solveBySets(ctx context.Context, penalty Penalty) (*Result, error) {
	if err := check(s.p, penalty); err != nil {
		return nil, err
	}
	iterations, rho := 0, 0.0
	var working []int
	for range mostWorkingSets {
		working = s.nextWorkingSet(penalty, working)
		if working == nil {
			break
		}
		r, err := s.solveOn(ctx, working, penalty)
		if err != nil {
			return nil, err
		}
		iterations, rho = iterations+r.Iterations, cmp.Or(r.Rho, rho)
		if !r.Converged {
			break
		}
	}
	r, err := s.solve(ctx, penalty)
	if err == nil {
		r.Iterations, r.Rho = r.Iterations+iterations, cmp.Or(r.Rho, rho)
	}
	return r, err
}

// start returns the iterate that the next solve starts from.
func (s *splitting) start() *iterate {
	if from := s.Start; from != nil && from.warm != nil && from.warm.z.Rows == s.z.Rows && from.warm.z.Cols == s.z.Cols {
		return from.warm
	}
	zero := dense.New(s.z.Rows, s.z.Cols)
	return &iterate{b: zero, z: zero, y: zero}
}

// nextWorkingSet returns the survivors, and the other neurons that the residuals pull on
// most. It returns nil if they are too many to save time, or if the last set was enough.
func (s *splitting) nextWorkingSet(penalty Penalty, last []int) []int {
	from, l := s.start(), s.p.neurons
	norms := neuronNorms(make([]float64, l), from.z)
	size := max(workingRoom*floats.Count(positive, norms), leastWorking)
	if 2*size > l || penalty.Lambda1 == 0 {
		return nil
	}
	gradient := dense.New(s.z.Rows, l)
	s.p.gram.multiply(gradient, from.b)
	floats.Sub(gradient.Data, s.p.r.Data)
	pulls := neuronNorms(make([]float64, l), gradient)

	order, enough := make([]int, l), last != nil
	for j := range order {
		order[j] = j
		if _, in := slices.BinarySearch(last, j); !in && penalty.C*pulls[j] > penalty.Lambda1 {
			enough = false
		}
	}
	if enough {
		return nil
	}
	slices.SortStableFunc(order, func(i, j int) int {
		return cmp.Or(cmp.Compare(norms[j], norms[i]), cmp.Compare(pulls[j], pulls[i]))
	})
	return slices.Sorted(slices.Values(order[:size]))
}

// solveOn solves on some neurons alone, and makes that the start of the next solve.
func (s *splitting) solveOn(ctx context.Context, neurons []int, penalty Penalty) (*Result, error) {
	settings, from := s.Settings, s.start()
	settings.Progress = nil
	settings.Start = &Result{warm: from.mapped(func(a dense.Matrix) dense.Matrix { return dense.PickColumns(a, neurons) })}
	part, err := newSplitting(ctx, parallel.Alone(), s.p.restrict(neurons), settings)
	if err != nil {
		return nil, err
	}
	part.rounding = s.rounding
	r, err := part.solve(ctx, penalty)
	if err != nil {
		return nil, err
	}
	part.cache[0].release()
	s.Start = &Result{warm: r.warm.mapped(func(a dense.Matrix) dense.Matrix { return spread(a, neurons, s.p.neurons) })}
	return r, nil
}

func (i *iterate) mapped(f func(dense.Matrix) dense.Matrix) *iterate {
	return &iterate{b: f(i.b), z: f(i.z), y: f(i.y), lambda1: i.lambda1}
}
