package optim

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/parallel"
)

const (
	relaxation = 1.7 // α, within the usual range of 1.5 to 1.8 for over-relaxation
	checkEvery = 10  // iterations between duality gaps, which cost about one
)

// An iterate is a point of the ADMM iteration, from which it can resume.
type iterate struct {
	b       dense.Matrix // this shard's dense weights
	z       dense.Matrix // the pruned weights, which all shards share
	y       dense.Matrix // this shard's multiplier, ρU
	lambda1 float64      // what y is in proportion to
}

// splitting is one rank's ADMM for GR-ELM; a single machine is a group of one.
// It keeps W = Z + U, in which a round is
//
//	B ← (G + ηI)⁻¹(R + ρ/C (2Z − W)),  η = (λ₂/M + ρ)/C
//	W ← W + α(B − Z)
//	Z ← shrink(mean of W over the M shards, λ₁/(Mρ)).
//
// See Boyd, Parikh, Chu, Peleato and Eckstein, "Distributed optimization and
// statistical learning via the alternating direction method of multipliers".
type splitting struct {
	Settings
	p       *Problem
	group   parallel.Reducer
	shards  float64
	penalty Penalty

	bz         dense.Matrix // b above z, so that one product serves both
	b, z, w    dense.Matrix
	step, mean dense.Matrix // B − Z, and the mean of W
	norms      []float64    // of z
	scratch    []float64

	rounding float64 // a safe bound on the error of G, the same on every rank
	rho      float64
	current  *prepared
	cache    [2]*prepared // the latest first
	mixer    *anderson    // nil for the plain iteration
}

func newSplitting(ctx context.Context, group parallel.Reducer, p *Problem, settings Settings) (*splitting, error) {
	settings, err := settings.withDefaults(group.Size())
	if err != nil {
		return nil, err
	}
	if err := p.checkExplicit(); err != nil {
		return nil, err
	}
	if p.intercept && group.Size() > 1 { // one intercept for all shards, so one centre
		totals := append(slices.Clone(p.sum), p.weight)
		if err := group.AllReduce(ctx, totals); err != nil {
			return nil, err
		}
		p = p.about(p.mean(totals[:len(p.sum)], totals[len(p.sum)]))
	}
	l, m := p.neurons, p.outputs
	s := &splitting{
		Settings: settings, p: p, group: group, shards: float64(group.Size()),
		bz: dense.New(2*m, l), w: dense.New(m, l), step: dense.New(m, l),
		norms: make([]float64, l), scratch: make([]float64, l),
	}
	size := []float64{p.uncentred()}
	if err := group.AllReduce(ctx, size); err != nil {
		return nil, err
	}
	s.rounding = 1e-14 * size[0] / s.shards
	s.b, s.z, s.mean = dense.Rows(s.bz, 0, m), dense.Rows(s.bz, m, 2*m), s.w
	if group.Size() > 1 {
		s.mean = dense.New(m, l)
		if !s.PaperStop {
			s.mixer = new(anderson)
		}
	}
	return s, nil
}

func (s *splitting) solve(ctx context.Context, penalty Penalty) (*Result, error) {
	if err := check(s.p, penalty); err != nil {
		return nil, err
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if penalty.Lambda1 == 0 && s.shards == 1 {
		return ridgeOn(s.p, nil, penalty)
	}
	// Rounding leaves G with negative eigenvalues, which λ₂ must outweigh.
	s.penalty = penalty
	s.penalty.Lambda2 = max(penalty.Lambda2, penalty.C*s.shards*s.rounding/10)
	s.resume()

	best, rhos := newBounds(s.p), s.schedule()
	for k, settled := 0, false; ; k++ {
		last := settled || k == s.MaxIterations
		if k%checkEvery == 0 || last {
			if s.PaperStop { // its answer is the last iterate, not the best
				best.upper = math.Inf(1)
			}
			if err := s.certify(ctx, best); err != nil {
				return nil, err
			}
			s.Progress(k, best.gap())
			if !s.PaperStop {
				settled = best.gap() <= s.Tolerance
			}
			if settled || last {
				r := s.finish(best, k, settled)
				if added := (s.penalty.Lambda2 - penalty.Lambda2) / 2 * dense.Dot(best.z, best.z); added > s.Tolerance*r.Objective {
					r.Floor = s.penalty.Lambda2 / penalty.C
				}
				return r, nil
			}
		}
		err := s.setRho(rhos(k, best.gap()))
		if err == nil {
			settled, err = s.round(ctx)
		}
		if err != nil {
			return nil, err
		}
	}
}

// resume sets the iterate from s.Start, or to zero.
func (s *splitting) resume() {
	y := s.step
	clear(s.bz.Data)
	clear(y.Data)
	if s.Start != nil && s.Start.warm != nil && s.Start.warm.z.Rows == s.z.Rows && s.Start.warm.z.Cols == s.z.Cols {
		from := s.Start.warm
		copy(s.b.Data, from.b.Data)
		copy(s.z.Data, from.z.Data)
		if s.shards > 1 { // the multiplier that leaves this shard's B where it is
			s.p.gram.multiply(y, s.b)
			floats.SubTo(y.Data, s.p.r.Data, y.Data)
			floats.Scale(s.penalty.C, y.Data)
			floats.AddScaled(y.Data, -s.penalty.Lambda2/s.shards, s.b.Data)
		} else if from.lambda1 > 0 {
			floats.ScaleTo(y.Data, s.penalty.Lambda1/from.lambda1, from.y.Data)
		}
	}
	neuronNorms(s.norms, s.z)
	s.rho, s.current = 1, nil
	floats.AddTo(s.w.Data, s.z.Data, y.Data)
}

// round does one iteration, and reports whether the paper's rule is in use and
// met.
func (s *splitting) round(ctx context.Context) (settled bool, err error) {
	b, z, w, step := s.b.Data, s.z.Data, s.w.Data, s.step.Data
	floats.AddScaledTo(step, w, -2, z)
	s.current.inverse(s.b, s.step)
	floats.AddScaledTo(b, s.current.constant.Data, -s.rho/s.penalty.C, b)
	floats.SubTo(step, b, z)
	if s.PaperStop {
		floats.Add(w, step)
		copy(step, z)
	} else {
		floats.AddScaled(w, relaxation, step)
	}
	if err := s.average(ctx); err != nil {
		return false, err
	}
	shrink(s.z, s.mean, s.penalty.Lambda1/(s.shards*s.rho), s.norms, s.scratch)
	if s.PaperStop {
		return s.residualsSmall(ctx, step)
	}
	return false, nil
}

// average sets s.mean from all shards' W, in the round's one reduction.
func (s *splitting) average(ctx context.Context) error {
	switch {
	case s.shards == 1:
		return nil
	case s.mixer != nil:
		return s.mixer.mix(ctx, s.group, s.w.Data, s.mean.Data, s.step.Data)
	}
	floats.ScaleTo(s.mean.Data, 1/s.shards, s.w.Data)
	return s.group.AllReduce(ctx, s.mean.Data)
}

// residualsSmall is the paper's stopping rule, on all shards' iterates stacked.
func (s *splitting) residualsSmall(ctx context.Context, previous []float64) (bool, error) {
	const absolute, relative = 1e-3, 1e-2
	b, z := s.b.Data, s.z.Data
	norms := []float64{
		floats.Distance(b, z, 2), floats.Distance(z, previous, 2),
		floats.Norm(b, 2), floats.Norm(z, 2), floats.Distance(s.w.Data, z, 2),
	}
	floats.Mul(norms, norms)
	if err := s.group.AllReduce(ctx, norms); err != nil {
		return false, err
	}
	for i, v := range norms {
		norms[i] = math.Sqrt(v)
	}
	floor := absolute * math.Sqrt(s.shards*float64(len(z)))
	primal, dual, sizeB, sizeZ, sizeU := norms[0], s.rho*norms[1], norms[2], norms[3], norms[4]
	return primal <= floor+relative*max(sizeB, sizeZ) && dual <= floor+relative*s.rho*sizeU, nil
}

// certify offers Z's objective, and the dual bound from the residuals
// E = T − HB of each shard's own B. Those of Z would give a far weaker bound,
// since pruning disturbs the directions in which G is largest.
func (s *splitting) certify(ctx context.Context, best *bounds) error {
	p, c, m := s.p, s.penalty.C, s.p.outputs
	products := dense.New(2*m, p.neurons)
	p.gram.multiply(products, s.bz)
	gb, gz := dense.Rows(products, 0, m), dense.Rows(products, m, 2*m)
	scalars := []float64{p.squaredError(s.z, gz), p.squaredError(s.b, gb), p.tt - dense.Dot(p.r, s.b)}

	floats.SubTo(gb.Data, p.r.Data, gb.Data) // HᵀE
	message := slices.Concat(gb.Data, scalars)
	if err := s.group.AllReduce(ctx, message); err != nil {
		return err
	}
	scalars = message[len(gb.Data):]
	errorZ, errorB, along := scalars[0], scalars[1], scalars[2]
	norms := neuronNorms(s.scratch, dense.Over(message, m, p.neurons))
	floats.Scale(c, norms)
	dual := s.penalty.dual(norms, func(kappa float64) float64 { return c * kappa * (along - kappa*errorB/2) })
	best.offer(s.z, c/2*errorZ+s.penalty.value(s.norms), dual)
	if !dense.Finite(scalars) || math.IsInf(best.upper, 1) {
		return errOverflow
	}
	return nil
}

func (s *splitting) finish(best *bounds, iterations int, converged bool) *Result {
	r := newResult(s.p, best.z)
	r.Objective, r.Gap, r.Iterations, r.Converged = best.upper, best.gap(), iterations, converged
	if s.current != nil {
		r.Rho = s.rho
	}
	y := dense.Clone(s.w)
	floats.Sub(y.Data, s.z.Data)
	floats.Scale(s.rho, y.Data)
	r.warm = &iterate{b: dense.Clone(s.b), z: dense.Clone(s.z), y: y, lambda1: s.penalty.Lambda1}
	s.Start = r.Detached()

	// The λ₁ term is flat along each row of B, and curved in the other m − 1
	// directions.
	m := float64(s.p.outputs)
	curvature := s.penalty.Lambda2 + s.penalty.curvature(s.norms)*(m-1)/m
	r.resemble(s.p, curvature/(s.penalty.C*s.shards), s.group.Size())
	return r
}
