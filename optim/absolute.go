package optim

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/dense"
)

// Absolute minimises GR-ELM's objective with the absolute error as its loss,
//
//	C Σᵢ wᵢ ‖hᵢB + b₀ − tᵢ‖₁ + λ₁ Σᵢ ‖bᵢ‖ + λ₂/2 ‖B‖²,
//
// which a few wild targets cannot dominate. With λ₁ = 0 that is OR-ELM. The
// problem must come from [FromRows], and settings.PaperStop and settings.Start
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
	for k, retuneAt := 0, 0; ; k++ {
		if k%(2*checkEvery) == 0 || k == settings.MaxIterations {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			if best.offer(a.z, a.objective(), a.dual()) {
				offset = slices.Clone(a.offset)
			}
			if math.IsInf(best.upper, 1) {
				return nil, errOverflow
			}
			settings.Progress(k, best.gap())
			if converged := best.gap() <= settings.Tolerance; converged || k == settings.MaxIterations {
				r := newResult(p, best.z)
				floats.Add(r.Intercept, offset)
				r.Objective, r.Gap, r.Iterations, r.Converged, r.Rho = best.upper, best.gap(), k, converged, a.rho
				return r, nil
			}
		}
		if k == retuneAt { // ever more rarely, so that the iteration converges
			retuneAt = 2*k + checkEvery
			if err := a.retune(); err != nil {
				return nil, err
			}
		}
		a.iterate()
	}
}

// absolute is ADMM with two constraints: Z = B, with the penalty parameter ρ,
// and E = HB + b₀ − T, with σ. It works on the problem's centred, weighted rows.
type absolute struct {
	p          *Problem
	penalty    Penalty
	fixedRho   bool
	sigma, rho float64
	inverse    func(dst, v dense.Matrix) // of G + (λ₂ + ρ)/σ·I

	b, z, u, pull, move dense.Matrix // m×L; u is the scaled multiplier
	t, fit, e, v, work  dense.Matrix // m×N; fit is HB + b₀ − T, v the scaled multiplier
	offset              []float64    // b₀
	norms, scratch      []float64
}

func newAbsolute(p *Problem, penalty Penalty, rho float64) *absolute {
	a := &absolute{
		p: p, penalty: penalty, fixedRho: rho > 0, rho: rho, t: dense.Transpose(p.rows.t),
		offset: make([]float64, p.outputs), norms: make([]float64, p.neurons), scratch: make([]float64, p.neurons),
	}
	for _, m := range []*dense.Matrix{&a.b, &a.z, &a.u, &a.pull, &a.move} {
		*m = dense.New(p.outputs, p.neurons)
	}
	for _, m := range []*dense.Matrix{&a.fit, &a.e, &a.v, &a.work} {
		*m = dense.New(p.outputs, a.t.Cols)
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

// retune sets σ so that the threshold C/σ on the residuals is near a typical
// one, and ρ to suit Z, unless both are close already.
func (a *absolute) retune() error {
	sizes := make([]float64, len(a.fit.Data))
	for i, r := range a.fit.Data {
		sizes[i] = math.Abs(r) / a.p.rows.root[i%a.fit.Cols]
	}
	slices.Sort(sizes)
	spread := math.Sqrt(a.p.tt / a.p.weight / float64(a.p.outputs))
	sigma := a.penalty.C / max(sizes[len(sizes)/2], 0.01*spread)
	rho := a.rho
	if !a.fixedRho && a.penalty.Lambda1 > 0 {
		rho = a.penalty.goodRho(a.norms)
	}
	if !positive(sigma) || !nonNegative((a.penalty.Lambda2+rho)/sigma) {
		return errOverflow
	}
	near := func(x, y float64) bool { return x <= 3*y && y <= 3*x }
	if near(sigma, a.sigma) && near(rho, a.rho) {
		return nil
	}
	floats.Scale(a.sigma/sigma, a.v.Data)
	if rho > 0 {
		floats.Scale(a.rho/rho, a.u.Data)
	}
	a.sigma, a.rho = sigma, rho
	f, err := a.p.gram.factorise((a.penalty.Lambda2 + rho) / sigma)
	if err == nil {
		a.inverse = f.inverse()
	}
	return err
}

func (a *absolute) iterate() {
	root := a.p.rows.root
	// Solve for the change in B, which corrects the inverse's rounding error.
	floats.SubTo(a.work.Data, a.e.Data, a.v.Data)
	floats.Sub(a.work.Data, a.fit.Data)
	dense.Mul(a.pull, a.work, a.p.rows.h)
	for i, b := range a.b.Data {
		a.pull.Data[i] += (a.rho*(a.z.Data[i]-a.u.Data[i]-b) - a.penalty.Lambda2*b) / a.sigma
	}
	a.inverse(a.move, a.pull)
	floats.Add(a.b.Data, a.move.Data)
	if a.p.intercept {
		for k := range a.offset {
			a.offset[k] += floats.Dot(dense.Row(a.work, k), root) / a.p.weight
		}
	}
	a.residuals(a.fit, a.b)

	for k := range a.fit.Rows {
		e, v := dense.Row(a.e, k), dense.Row(a.v, k)
		for i, r := range dense.Row(a.fit, k) {
			w, limit := v[i]+e[i]+relaxation*(r-e[i]), root[i]*a.penalty.C/a.sigma
			v[i] = max(-limit, min(w, limit))
			e[i] = w - v[i]
		}
	}
	if a.rho == 0 {
		shrink(a.z, a.b, 0, a.norms, a.scratch)
		return
	}
	for i, z := range a.z.Data {
		a.u.Data[i] += z + relaxation*(a.b.Data[i]-z)
	}
	shrink(a.z, a.u, a.penalty.Lambda1/a.rho, a.norms, a.scratch)
	floats.Sub(a.u.Data, a.z.Data)
}

func (a *absolute) objective() float64 {
	a.residuals(a.work, a.z)
	var loss float64
	for i, r := range a.work.Data {
		loss += math.Abs(r) * a.p.rows.root[i%a.work.Cols]
	}
	return a.penalty.C*loss + a.penalty.value(a.norms)
}

// dual returns the bound from the multipliers Y = −σV, which the threshold
// keeps within their box.
func (a *absolute) dual() float64 {
	y := a.work
	floats.ScaleTo(y.Data, -a.sigma, a.v.Data)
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
