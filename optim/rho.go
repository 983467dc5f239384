package optim

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/data/advice"
	"github.com/golearnelm/elm/internal/data/dense"
)

var errOverflow = advice.Errorf("optim: the objective overflows; %v, %v, %v or %v is too extreme for this data",
	advice.Setting("C"), advice.Setting("Lambda1"), advice.Setting("Lambda2"), advice.Setting("Rho"))

// prepared is what the B step needs for one shift η. Multiplying R by an
// explicit inverse would stall the duality gap near 1e-4 on badly conditioned
// data, so that constant term is solved by substitution, once.
type prepared struct {
	shift    float64
	constant dense.Matrix // Rᵀ(G + ηI)⁻¹
	inverse  func(dst, v dense.Matrix)
	factor   factor // whose memory the inverse uses
}

func (p *prepared) release() {
	if p != nil {
		p.factor.release()
	}
}

func (p *prepared) has(shift float64) bool {
	return p != nil && math.Abs(p.shift-shift) <= 1e-14*shift
}

// schedule returns the rule that gives ρ for each iteration of a solve.
func (s *splitting) schedule() func(iteration int, gap float64) float64 {
	switch {
	case s.Rho > 0:
		return func(int, float64) float64 { return s.Rho }
	case s.shards > 1:
		return s.cycling()
	}
	return s.adaptive()
}

// idealRho is Penalty.idealRho, unless the shift ρ/C would then be so near G's
// rounding error that the iteration diverges.
func (s *splitting) idealRho() float64 {
	return max(s.penalty.idealRho(s.norms), s.penalty.C*s.rounding)
}

// adaptive follows idealRho, but keeps a factorisation, one from an
// earlier solve too, until its ρ is off by enough to repay another.
func (s *splitting) adaptive() func(int, float64) float64 {
	const mostChanges = 8 // ADMM is sure to converge only if ρ stops changing
	// A factorisation costs tens of iterations, and a ρ this far off costs fewer.
	tolerated := 3.5
	if p := s.p; p.neurons <= 256 || p.rows != nil && p.rows.h.Rows <= 256 { // factorising is cheap
		tolerated = 2
	}
	var rho float64
	if s.cache[0] != nil {
		rho = s.cache[0].shift*s.penalty.C - s.penalty.Lambda2
	}
	changes := 0
	return func(k int, gap float64) float64 {
		if k%checkEvery != 0 || changes == mostChanges {
			return rho
		}
		good := s.idealRho()
		if k > 0 && floats.Max(s.norms) == 0 { // the threshold λ₁/ρ is still out of reach
			good = rho * tolerated * tolerated
		}
		nearlyDone := k > 0 && k < 10*checkEvery && gap < 10*s.Tolerance
		if !nearlyDone && (rho > good*tolerated || rho < good/tolerated) {
			rho = good
			changes++
		}
		return rho
	}
}

// cycle holds the multiples of a low ρ through which consensus goes, one for each
// restart of Anderson acceleration. Shards agree quickly in the directions whose
// curvature is near ρ, and no one value is near them all. The highest comes late,
// since easy problems are solved without it.
var cycle = [...]float64{1, 32, 1, 32, 6000, 32}

// cycling follows cycle, from a low ρ that follows idealRho in the early stages.
func (s *splitting) cycling() func(int, float64) float64 {
	var low float64
	return func(k int, _ float64) float64 {
		stage := k / andersonMemory
		// Each change of the low ρ costs new factorisations, so it takes a wide miss.
		if k%(2*andersonMemory) == 0 && stage <= 8 {
			if good := 3 * s.idealRho(); low > 8*good || low < good/4 {
				low = good
			}
		}
		return low * cycle[stage%len(cycle)]
	}
}

// setRho changes ρ, and keeps the multiplier ρ(W − Z) as it is.
func (s *splitting) setRho(rho float64) error {
	if rho == s.rho && s.current != nil {
		return nil
	}
	floats.Sub(s.w.Data, s.z.Data)
	floats.AddScaledTo(s.w.Data, s.z.Data, s.rho/rho, s.w.Data)
	s.rho = rho
	if s.mixer != nil {
		s.mixer.restart()
	}

	shift := (s.penalty.Lambda2/s.shards + rho) / s.penalty.C
	if !positive(shift) {
		return errOverflow
	}
	if !s.cache[0].has(shift) {
		s.cache[0], s.cache[1] = s.cache[1], s.cache[0]
	}
	if !s.cache[0].has(shift) {
		// Each is as large as G, so let go first. Only a cycle comes back to a ρ.
		s.cache[0].release()
		s.current, s.cache[0] = nil, nil
		if s.shards == 1 {
			s.cache[1].release()
			s.cache[1] = nil
		}
		f, err := s.p.gram.factorise(shift)
		if err != nil {
			return err
		}
		constant, _ := f.solve(s.p)
		s.cache[0] = &prepared{shift: shift, constant: constant, inverse: f.inverse(), factor: f}
	}
	s.current = s.cache[0]
	return nil
}
