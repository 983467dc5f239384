package optim

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/blas/blas64"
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
	s := newSelection(p, shift, candidates, budget)
	for len(s.chosen) < budget && ctx.Err() == nil && s.add() {
		continue
	}
	// A neuron that was the best to add early on may have been made redundant. So
	// each in turn must win its place again, until all have.
	for work, kept := 0, 0; len(s.chosen) == budget && kept < budget && work < exchangeWork && ctx.Err() == nil; work += budget {
		oldest := s.chosen[0]
		s.dropOldest()
		if s.add() && s.chosen[budget-1] == oldest {
			kept++
		} else {
			kept = 0
		}
	}
	slices.Sort(s.chosen)
	return dense.Pick(candidates, s.chosen), ctx.Err()
}

// A selection is a partial Cholesky factorisation of G + shift·I that pivots on
// the fall in the objective.
type selection struct {
	p          *Problem
	candidates []int
	chosen     []int // positions in candidates, the oldest first

	// u has a row for each chosen neuron: the factor's row over the candidates, and
	// then over the outputs.
	u dense.Matrix
	// rest and r are what the chosen neurons leave unexplained of each candidate,
	// and of its product with the targets.
	rest       []float64
	r          dense.Matrix
	negligible float64
	shift      float64
	scratch    []float64
}

func newSelection(p *Problem, shift float64, candidates []int, budget int) *selection {
	n := len(candidates)
	s := &selection{
		p: p, candidates: candidates, chosen: make([]int, 0, budget), u: dense.New(budget, n+p.outputs),
		rest: dense.Pick(p.gram.diagonal(), candidates), r: dense.PickColumns(p.r, candidates),
		shift: shift, scratch: make([]float64, n),
	}
	floats.AddConst(shift, s.rest)
	s.negligible = 1e-12 * floats.Max(s.rest) // a smaller pivot is rounding error
	return s
}

// add chooses the candidate that lowers the objective most, if any does.
func (s *selection) add() bool {
	best, bestGain := -1, 1e-14*s.p.tt
	for j, norm := range neuronNorms(s.scratch, s.r) {
		if s.rest[j] > s.negligible && norm*norm > bestGain*s.rest[j] {
			best, bestGain = j, norm*norm/s.rest[j]
		}
	}
	if best < 0 {
		return false
	}
	n, k := len(s.candidates), len(s.chosen)
	row := dense.Row(s.u, k)
	copy(row, dense.Pick(s.p.gram.row(s.candidates[best]), s.candidates))
	row[best] += s.shift
	if k > 0 {
		earlier := dense.Columns(dense.Rows(s.u, 0, k), 0, n)
		dense.Mul(dense.Over(s.scratch, 1, n), dense.Transpose(dense.Columns(earlier, best, best+1)), earlier)
		floats.Sub(row[:n], s.scratch)
	}
	for output := range s.r.Rows {
		row[n+output] = dense.Row(s.r, output)[best]
	}
	floats.Scale(1/math.Sqrt(s.rest[best]), row)
	s.chosen = append(s.chosen, best)
	s.explain(-1, row)
	return true
}

// dropOldest rotates the first neuron's row of the factor to the end, where no
// other depends on it, and takes it back.
func (s *selection) dropOldest() {
	s.chosen = slices.Delete(s.chosen, 0, 1)
	vector := func(i int) blas64.Vector { return blas64.Vector{N: s.u.Cols, Inc: 1, Data: dense.Row(s.u, i)} }
	for i, j := range s.chosen {
		upper, lower := vector(i), vector(i+1)
		cos, sin, _, _ := blas64.Rotg(upper.Data[j], lower.Data[j])
		blas64.Rot(upper, lower, cos, sin)
	}
	s.explain(1, dense.Row(s.u, len(s.chosen)))
}

// explain takes a row of the factor from what is unexplained, or with a sign of 1
// gives it back.
func (s *selection) explain(sign float64, row []float64) {
	n := len(s.candidates)
	for output, y := range row[n:] {
		floats.AddScaled(dense.Row(s.r, output), sign*y, row[:n])
	}
	for j, v := range row[:n] {
		s.rest[j] += sign * v * v
	}
	for _, j := range s.chosen {
		s.rest[j] = 0
	}
}
