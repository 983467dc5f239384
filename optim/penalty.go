package optim

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/data/dense"
)

// A Penalty holds the constants of GR-ELM's objective,
//
//	P(B) = C/2 ‖HB − T‖² + λ₁ Σᵢ ‖bᵢ‖ + λ₂/2 ‖B‖²,
//
// where bᵢ is row i of B: the output weights of neuron i.
type Penalty struct {
	C, Lambda1, Lambda2 float64
}

func check(p *Problem, penalty Penalty) error {
	switch {
	case !positive(penalty.C):
		return fmt.Errorf("optim: C is %v, but must be positive and finite", penalty.C)
	case !nonNegative(penalty.Lambda1):
		return fmt.Errorf("optim: Lambda1 is %v, but must be finite and not negative", penalty.Lambda1)
	case !nonNegative(penalty.Lambda2):
		return fmt.Errorf("optim: Lambda2 is %v, but must be finite and not negative", penalty.Lambda2)
	}
	return p.checkExplicit()
}

// value returns the terms in λ₁ and λ₂, from the norms of B's rows.
func (p Penalty) value(norms []float64) float64 {
	return p.Lambda1*floats.Sum(norms) + p.Lambda2/2*floats.Dot(norms, norms)
}

// dual returns a lower bound on the objective from multipliers Y of the rows.
// It needs the norms of the rows of HᵀY, and the loss's share of the bound for
// κY with κ ≤ 1.
func (p Penalty) dual(norms []float64, loss func(kappa float64) float64) float64 {
	var excess, largest float64
	for _, v := range norms {
		largest = max(largest, v)
		if over := v - p.Lambda1; over > 0 {
			excess += over * over
		}
	}
	if excess == 0 {
		return loss(1)
	}
	bound := loss(p.Lambda1 / largest) // scaled until no row exceeds λ₁
	if p.Lambda2 > 0 {
		bound = max(bound, loss(1)-excess/(2*p.Lambda2))
	}
	return bound
}

// curvature returns λ₁ over the root mean square of the norms that are not
// zero: the typical curvature of the λ₁ term, across the direction of a row.
func (p Penalty) curvature(norms []float64) float64 {
	var count float64
	for _, v := range norms {
		if v > 0 {
			count++
		}
	}
	if count == 0 {
		return p.Lambda1
	}
	return p.Lambda1 / math.Sqrt(floats.Dot(norms, norms)/count)
}

// idealRho returns the ADMM penalty parameter for a solution with the given row
// norms. Convergence is fastest at two or three times the penalty's own curvature.
func (p Penalty) idealRho(norms []float64) float64 {
	if total := p.Lambda2 + p.curvature(norms); total > 0 {
		return 2.5 * total
	}
	return 1
}

// shrink sets z to the block soft threshold of w: each neuron's weights move
// towards zero by kappa, and stop there. That is the proximal operator of the group
// lasso. It leaves their new norms in norms.
func shrink(z, w dense.Matrix, kappa float64, norms, scale []float64) {
	for i, norm := range neuronNorms(norms, w) {
		if norm > kappa {
			norms[i], scale[i] = norm-kappa, 1-kappa/norm
		} else {
			norms[i], scale[i] = 0, 0
		}
	}
	for k := range w.Rows {
		dst, src := dense.Row(z, k)[:len(scale)], dense.Row(w, k)[:len(scale)]
		for i, s := range scale {
			dst[i] = s * src[i]
		}
	}
}

// bounds keeps the best iterate so far, and the best bounds on the optimum.
type bounds struct {
	z            dense.Matrix
	upper, lower float64
}

func newBounds(p *Problem) *bounds {
	return &bounds{z: dense.New(p.outputs, p.neurons), upper: math.Inf(1)}
}

// offer records an iterate with its objective, and a dual bound. It reports
// whether the iterate is the new best.
func (b *bounds) offer(z dense.Matrix, objective, dual float64) bool {
	if dual > b.lower {
		b.lower = dual
	}
	if !(objective <= b.upper) {
		return false
	}
	b.upper = objective
	copy(b.z.Data, z.Data)
	return true
}

// gap returns the relative duality gap.
func (b *bounds) gap() float64 {
	if b.upper <= b.lower {
		return 0
	}
	return 1 - b.lower/b.upper
}
