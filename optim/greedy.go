package optim

import (
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/data/dense"
)

// Greedy chooses at most budget of the candidate neurons, and minimises
//
//	C/2 ‖HB − T‖² + λ₂/2 ‖B‖²
//
// on those; penalty.Lambda1 is not used. If there are too many candidates, it
// starts from none and keeps adding the one that lowers that objective most, and
// then exchanges neurons for better ones.
// The candidates must be in ascending order.
//
// The adding is the forward selection of Chen, Cowan and Grant, "Orthogonal least
// squares learning algorithm for radial basis function networks".
func Greedy(ctx context.Context, p *Problem, penalty Penalty, candidates []int, budget int) (*Result, error) {
	if err := check(p, penalty); err != nil {
		return nil, err
	}
	if budget < 0 {
		return nil, fmt.Errorf("optim: the neuron budget is %d, but must not be negative", budget)
	}
	for k, i := range candidates {
		if i < 0 || i >= p.neurons || k > 0 && i <= candidates[k-1] {
			return nil, fmt.Errorf("optim: candidates must ascend from 0 to at most %d, but number %d is %d", p.neurons-1, k, i)
		}
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	chosen := append([]int{}, candidates...)
	if len(candidates) > budget {
		var err error
		if chosen, err = choose(ctx, p, penalty.Lambda2/penalty.C, chosen, budget); err != nil {
			return nil, err
		}
	}
	return ridgeOn(p, chosen, penalty)
}

// exchangeWork limits the exchanges, each of which costs in proportion to the
// budget. They matter most to small budgets.
const exchangeWork = 10000

// choose returns the best budget of the candidates that it finds, in order.
func choose(ctx context.Context, p *Problem, shift float64, candidates []int, budget int) ([]int, error) {
	diagonal := dense.Pick(p.gram.diagonal(), candidates)
	row := func(j int) []float64 { return dense.Pick(p.gram.row(candidates[j]), candidates) }
	leastPivot := 1e-12 * (floats.Max(diagonal) + shift)
	s := dense.NewSelection(row, diagonal, dense.PickColumns(p.r, candidates), shift, budget)
	s.LeastPivot, s.LeastGain = leastPivot, 1e-14*p.tt
	for len(s.Chosen) < budget && ctx.Err() == nil && s.Add() > 0 {
		continue
	}
	// A neuron that was the best to add early on may have been made redundant. So
	// each in turn must win its place again, until all have.
	for work, kept := 0, 0; len(s.Chosen) == budget && kept < budget && work < exchangeWork && ctx.Err() == nil; work += budget {
		oldest := s.Chosen[0]
		s.Drop(0)
		if s.Add() > 0 && s.Chosen[budget-1] == oldest {
			kept++
		} else {
			kept = 0
		}
	}
	slices.Sort(s.Chosen)
	return dense.Pick(candidates, s.Chosen), ctx.Err()
}
