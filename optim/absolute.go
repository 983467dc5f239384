package optim

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/data/dense"
)

// Absolute minimises GR-ELM's objective with the absolute error as its loss,
//
//	C Σᵢ wᵢ ‖hᵢB + b₀ − tᵢ‖₁ + λ₁ Σᵢ ‖bᵢ‖ + λ₂/2 ‖B‖²,
//
// which a few wild targets cannot dominate. With λ₁ = 0 that is the OR-ELM of
// Zhang and Luo, "Outlier-robust extreme learning machine for regression problems".
// The problem must come from [FromRows], and settings.PaperStop and settings.Start
// are not used.
func Absolute(ctx context.Context, p *Problem, penalty Penalty, settings Settings) (*Result, error) {
	settings.PaperStop = false
	settings, err := settings.withDefaults(1)
	if err != nil {
		return nil, err
	}
	if err := check(p, penalty); err != nil {
		return nil, err
	}
	if p.rows == nil {
		return nil, errors.New("optim: the absolute loss needs the rows themselves, not their sums")
	}
	if penalty.Lambda1 == 0 && penalty.Lambda2 == 0 {
		return nil, errors.New("optim: the absolute loss needs Lambda1 or Lambda2 above zero")
	}

	a, best := newAbsolute(p, penalty, settings.Rho), newBounds(p)
	var offset []float64
	for k := 0; ; k++ {
		if k%(2*checkEvery) == 0 || k == settings.MaxIterations {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			if best.offer(a.pruned.x, a.objective(), a.dual()) {
				offset = slices.Clone(a.offset)
			}
			if math.IsInf(best.upper, 1) {
				return nil, errOverflow
			}
			settings.Progress(k, best.gap())
			if converged := best.gap() <= settings.Tolerance; converged || k == settings.MaxIterations {
				r := newResult(p, best.z)
				floats.Add(r.Intercept, offset)
				r.Objective, r.Gap, r.Iterations, r.Converged, r.Rho = best.upper, best.gap(), k, converged, a.pruned.weight
				return r, nil
			}
		}
		if k%checkEvery == 0 && (k <= checkEvery || a.epoch.over(k)) {
			if err := a.restart(k <= checkEvery); err != nil {
				return nil, err
			}
		}
		a.iterate()
	}
}

// absolute is ADMM with two constraints: B = Z, with the penalty parameter ρ,
// and HB + b₀ − T = E, with σ. It works on the problem's centred, weighted rows.
type absolute struct {
	p       *Problem
	penalty Penalty
	rho     float64 // zero unless it is fixed

	pruned, errors constraint // of Z and of E; without λ₁ or a fixed ρ, the first has no weight
	epoch          epoch
	inverse        func(dst, v dense.Matrix) // of G + (λ₂ + ρ)/σ·I

	b, pull, move  dense.Matrix // m×L
	t, fit, work   dense.Matrix // m×N; fit is HB + b₀ − T
	offset         []float64    // b₀
	norms, scratch []float64
}

func newAbsolute(p *Problem, penalty Penalty, rho float64) *absolute {
	n, l, m := p.rows.h.Rows, p.neurons, p.outputs
	a := &absolute{
		p: p, penalty: penalty, rho: rho, pruned: newConstraint(m, l), errors: newConstraint(m, n),
		b: dense.New(m, l), pull: dense.New(m, l), move: dense.New(m, l),
		t: dense.Transpose(p.rows.t), fit: dense.New(m, n), work: dense.New(m, n),
		offset: make([]float64, m), norms: make([]float64, l), scratch: make([]float64, l),
	}
	a.residuals(a.fit, a.b)
	return a
}

// residuals sets dst = Hb + b₀ − T.
func (a *absolute) residuals(dst, b dense.Matrix) {
	dense.MulT(dst, b, a.p.rows.h)
	floats.Sub(dst.Data, a.t.Data)
	for k, b0 := range a.offset {
		floats.AddScaled(dense.Row(dst, k), b0, a.p.rows.root)
	}
}

// restart starts an epoch, with new penalty parameters if those repay a
// factorisation. In the early epochs, the distances travelled say little yet.
func (a *absolute) restart(early bool) error {
	if early {
		a.estimate()
	} else {
		a.errors.rebalance()
		if a.rho == 0 {
			a.pruned.rebalance()
		}
	}
	shift := (a.penalty.Lambda2 + a.pruned.wanted) / a.errors.wanted
	if !positive(a.errors.wanted) || !nonNegative(shift) {
		return errOverflow
	}
	if !a.errors.suits() || !a.pruned.suits() {
		f, err := a.p.gram.factorise(shift)
		if err != nil {
			return err
		}
		a.inverse = f.inverse()
		a.errors.adopt()
		a.pruned.adopt()
	}
	a.errors.anchor()
	a.pruned.anchor()
	a.epoch = epoch{}
	return nil
}

// estimate wants the σ whose threshold C/σ on the residuals is near a typical
// one, and the ρ that suits Z.
func (a *absolute) estimate() {
	sizes := make([]float64, len(a.fit.Data))
	for i, r := range a.fit.Data {
		sizes[i] = math.Abs(r) / a.p.rows.root[i%a.fit.Cols]
	}
	slices.Sort(sizes)
	spread := math.Sqrt(a.p.tt / a.p.weight / float64(a.p.outputs))
	// The floor serves a fit that passes through half of its rows.
	a.errors.estimate(a.penalty.C / max(sizes[len(sizes)/2], 0.01*spread))
	if a.rho == 0 && a.penalty.Lambda1 > 0 {
		a.pruned.estimate(a.penalty.idealRho(a.norms))
	} else {
		a.pruned.estimate(a.rho)
	}
}

func (a *absolute) iterate() {
	a.solve()
	e, z, back := &a.errors, &a.pruned, a.epoch.back()
	a.epoch.record(math.Sqrt(e.reflect(a.fit, back) + z.reflect(a.b, back)))

	for k := range a.fit.Rows {
		x, u := dense.Row(e.x, k), dense.Row(e.u, k)
		for i, w := range u {
			limit := a.p.rows.root[i] * a.penalty.C / e.weight
			u[i] = max(-limit, min(w, limit))
			x[i] = w - u[i]
		}
	}
	if z.weight == 0 {
		shrink(z.x, a.b, 0, a.norms, a.scratch)
		clear(z.u.Data)
		return
	}
	shrink(z.x, z.u, a.penalty.Lambda1/z.weight, a.norms, a.scratch)
	floats.Sub(z.u.Data, z.x.Data)
}

// solve is the step in B and b₀. It solves for their change, which corrects the
// inverse's rounding error.
func (a *absolute) solve() {
	e, z := &a.errors, &a.pruned
	floats.SubTo(a.work.Data, e.x.Data, e.u.Data)
	floats.Sub(a.work.Data, a.fit.Data)
	dense.Mul(a.pull, a.work, a.p.rows.h)
	for i, b := range a.b.Data {
		a.pull.Data[i] += (z.weight*(z.x.Data[i]-z.u.Data[i]-b) - a.penalty.Lambda2*b) / e.weight
	}
	a.inverse(a.move, a.pull)
	floats.Add(a.b.Data, a.move.Data)
	if a.p.intercept {
		for k := range a.offset {
			a.offset[k] += floats.Dot(dense.Row(a.work, k), a.p.rows.root) / a.p.weight
		}
	}
	a.residuals(a.fit, a.b)
}

func (a *absolute) objective() float64 {
	a.residuals(a.work, a.pruned.x)
	var loss float64
	for i, r := range a.work.Data {
		loss += math.Abs(r) * a.p.rows.root[i%a.work.Cols]
	}
	return a.penalty.C*loss + a.penalty.value(a.norms)
}

// dual returns the bound from the multipliers Y = −σU of E, which the threshold
// keeps within their box.
func (a *absolute) dual() float64 {
	y := a.work
	floats.ScaleTo(y.Data, -a.errors.weight, a.errors.u.Data)
	if a.p.intercept {
		for k := range y.Rows {
			balance(dense.Row(y, k), a.p.rows.root)
		}
	}
	dense.Mul(a.pull, y, a.p.rows.h)
	along := dense.Dot(y, a.t)
	return a.penalty.dual(neuronNorms(a.scratch, a.pull), func(kappa float64) float64 { return kappa * along })
}

// balance makes y orthogonal to root, as a free intercept demands, by shrinking
// the elements of the sign that prevails.
func balance(y, root []float64) {
	var up, down float64
	for i, v := range y {
		up += max(v, 0) * root[i]
		down += max(-v, 0) * root[i]
	}
	for i, v := range y {
		if v > 0 && up > down {
			y[i] *= down / up
		} else if v < 0 && down > up {
			y[i] *= up / down
		}
	}
}
