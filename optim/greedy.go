package optim

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/dense"
)

// Greedy chooses at most budget of the candidate neurons, and minimises
//
//	C/2 ‖HB − T‖² + λ₂/2 ‖B‖²
//
// on those; penalty.Lambda1 is not used. If there are too many candidates, it
// starts from none and keeps adding the one that lowers that objective most.
// The candidates must be in ascending order.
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
		if chosen, err = selectForward(ctx, p, penalty.Lambda2/penalty.C, chosen, budget); err != nil {
			return nil, err
		}
	}
	return ridgeOn(p, chosen, penalty)
}

// selectForward is a Cholesky factorisation of G + shift·I that pivots on the
// fall in the objective, and stops after budget steps.
func selectForward(ctx context.Context, p *Problem, shift float64, candidates []int, budget int) ([]int, error) {
	n := len(candidates)
	// What the chosen neurons leave unexplained of each candidate, and of its
	// product with the targets.
	rest := dense.Pick(p.gram.diagonal(), candidates)
	floats.AddConst(shift, rest)
	r := dense.PickColumns(p.r, candidates)

	negligible := 1e-12 * floats.Max(rest)
	u, norms, explained := dense.New(budget, n), make([]float64, n), dense.New(1, n)
	chosen := make([]int, 0, budget)
	for step := range budget {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		best, bestGain := -1, 1e-14*p.tt
		for j, norm := range neuronNorms(norms, r) {
			if rest[j] > negligible && norm*norm > bestGain*rest[j] {
				best, bestGain = j, norm*norm/rest[j]
			}
		}
		if best < 0 {
			break
		}
		chosen = append(chosen, candidates[best])

		row, earlier := dense.Row(u, step), dense.Rows(u, 0, step)
		copy(row, dense.Pick(p.gram.row(candidates[best]), candidates))
		if step > 0 {
			dense.Mul(explained, dense.Transpose(dense.Columns(earlier, best, best+1)), earlier)
			floats.Sub(row, explained.Data)
		}
		pivot := math.Sqrt(rest[best])
		floats.Scale(1/pivot, row)
		for k := range r.Rows {
			floats.AddScaled(dense.Row(r, k), -dense.Row(r, k)[best]/pivot, row)
		}
		for j, v := range row {
			rest[j] -= v * v
		}
		rest[best] = 0
	}
	slices.Sort(chosen)
	return chosen, nil
}
