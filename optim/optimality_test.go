package optim_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/golearnelm/elm/optim"
)

// violation returns how far r is from GR-ELM's optimality conditions, relative
// to λ₁: the smooth terms pull each surviving row outwards with a force of λ₁
// and a pruned one with at most that, and leave a free intercept alone.
func (s sample) violation(r *optim.Result, penalty optim.Penalty) (worst float64) {
	e := predict(s.H, r)
	e.Apply(func(i, k int, v float64) float64 { return penalty.C * s.weight(i) * (s.T.At(i, k) - v) }, e)
	for k := 0; s.intercept && k < len(r.Intercept); k++ {
		worst = max(worst, math.Abs(mat.Sum(e.ColView(k))))
	}
	pull := product(s.H.T(), e)
	for i := range r.B.RawMatrix().Rows {
		b, v := r.B.RawRowView(i), pull.RawRowView(i)
		if norm := floats.Norm(b, 2); norm > 0 {
			floats.AddScaled(v, -penalty.Lambda2-penalty.Lambda1/norm, b)
			worst = max(worst, floats.Norm(v, 2))
		} else {
			worst = max(worst, floats.Norm(v, 2)-penalty.Lambda1)
		}
	}
	return worst / penalty.Lambda1
}

// moderate returns a penalty that prunes some of the neurons.
func moderate(p *optim.Problem) optim.Penalty {
	return optim.Penalty{C: 5, Lambda1: 0.03 * p.Lambda1Max(5), Lambda2: 0.1}
}

func TestADMMMeetsTheOptimalityConditions(t *testing.T) {
	eachProblem(t, func(t *testing.T, s sample, p *optim.Problem) {
		for _, share := range []float64{0.9, 0.1, 0.005} {
			// Without λ₂ the gap falls like the violation, and otherwise like its square.
			for lambda2, tolerance := range map[float64]float64{0: 1e-8, 0.1: 1e-11} {
				penalty := optim.Penalty{C: 5, Lambda1: share * p.Lambda1Max(5), Lambda2: lambda2}
				r := must(optim.ADMM(t.Context(), p, penalty, optim.Settings{Tolerance: tolerance}))
				if v := s.violation(r, penalty); !r.Converged || !(v < 1e-3) {
					t.Errorf("%+v: a violation of %.2g and a gap of %.2g after %d iterations", penalty, v, r.Gap, r.Iterations)
				}
				near(t, "the objective", r.Objective, s.objective(r, penalty), 1e-10)
			}
		}
	})
}

func TestLambda1MaxIsWhereTheLastNeuronGoes(t *testing.T) {
	eachProblem(t, func(t *testing.T, _ sample, p *optim.Problem) {
		survivors := func(share float64) int {
			penalty := optim.Penalty{C: 3, Lambda1: share * p.Lambda1Max(3), Lambda2: 0.1}
			return len(must(optim.ADMM(t.Context(), p, penalty, optim.Settings{Tolerance: 1e-10})).Support())
		}
		if at, below := survivors(1), survivors(0.99); at != 0 || below == 0 {
			t.Errorf("%d neurons survive at Lambda1Max, and %d just below", at, below)
		}
	})
}

func TestADMMWithoutLambda1IsRidge(t *testing.T) {
	eachProblem(t, func(t *testing.T, s sample, p *optim.Problem) {
		penalty := optim.Penalty{C: 5, Lambda2: 0.1}
		r := must(optim.ADMM(t.Context(), p, penalty, optim.Settings{}))
		sameWeights(t, r, s.ridge(0.02), 1e-9)
		near(t, "the objective", r.Objective, s.objective(r, penalty), 1e-10)
	})
}

// checkGap fails unless r reports its true objective, and a gap that covers its
// distance from the optimum.
func checkGap(t *testing.T, r *optim.Result, objective, optimum float64) {
	t.Helper()
	near(t, "the objective", r.Objective, objective, 1e-9)
	if excess := 1 - optimum/objective; !(excess <= r.Gap+1e-10) {
		t.Errorf("after %d iterations the objective is %.3g too high, but the gap is %.3g", r.Iterations, excess, r.Gap)
	}
}

func TestTheGapBoundsTheError(t *testing.T) {
	eachProblem(t, func(t *testing.T, s sample, p *optim.Problem) {
		penalty := moderate(p)
		for _, penalty.Lambda2 = range []float64{0, 0.1} {
			optimum := s.objective(must(optim.ADMM(t.Context(), p, penalty, optim.Settings{Tolerance: 1e-11})), penalty)
			for _, limit := range []int{1, 4, 15, 60} {
				settings := optim.Settings{MaxIterations: limit}
				alone := must(optim.ADMM(t.Context(), p, penalty, settings))
				for _, r := range []*optim.Result{alone, must(consensus(t.Context(), s, sample.fromRows, 3, penalty, settings))[0]} {
					checkGap(t, r, s.objective(r, penalty), optimum)
					if r.Iterations > limit || r.Converged != (r.Gap <= 1e-4) {
						t.Errorf("limit %d: Iterations %d, Gap %g, Converged %t", limit, r.Iterations, r.Gap, r.Converged)
					}
				}
			}
		}
	})
}

func TestConsensusAgreesOnTheOptimum(t *testing.T) {
	eachSample(t, func(t *testing.T, s sample) {
		eachForm(t, func(t *testing.T, problem form) {
			penalty := moderate(problem(s))
			for _, penalty.Lambda1 = range []float64{penalty.Lambda1, 0} {
				want := must(optim.ADMM(t.Context(), problem(s), penalty, optim.Settings{Tolerance: 1e-10}))
				results := must(consensus(t.Context(), s, problem, 4, penalty, optim.Settings{Tolerance: 1e-7}))
				near(t, "the objective", s.objective(results[0], penalty), want.Objective, 1e-6)
				for _, r := range results[1:] {
					sameWeights(t, r, results[0], 0)
				}
			}
		})
	})
}

func TestPathEqualsSeparateSolves(t *testing.T) {
	eachProblem(t, func(t *testing.T, s sample, p *optim.Problem) {
		top, settings := p.Lambda1Max(5), optim.Settings{Tolerance: 1e-9}
		penalties := []optim.Penalty{
			{C: 5, Lambda1: 2 * top, Lambda2: 0.1}, {C: 5, Lambda1: top / 3, Lambda2: 0.1}, {C: 5, Lambda1: top / 10, Lambda2: 0.1},
			{C: 5, Lambda2: 0.1}, {C: 5, Lambda1: top / 30, Lambda2: 0.1}, {C: 50, Lambda1: top / 3}, {C: 0.5, Lambda1: top / 50, Lambda2: 1},
		}
		var results []*optim.Result
		for r, err := range optim.Path(t.Context(), p, penalties, settings) {
			results = append(results, must(r, err))
		}
		for i, penalty := range penalties { // only now, to see that later solves left the results alone
			near(t, "the objective", s.objective(results[i], penalty), must(optim.ADMM(t.Context(), p, penalty, settings)).Objective, 1e-8)
		}
	})
}

func TestAWarmStartSavesIterations(t *testing.T) {
	s := sample{sigmoidRows(1, 80, 6, 30, 2), true}
	p := s.fromRows()
	penalty := moderate(p)
	solved := must(optim.ADMM(t.Context(), p, penalty, optim.Settings{Tolerance: 1e-12}))
	for _, shards := range []int{1, 3} {
		r := must(consensus(t.Context(), s, sample.fromRows, shards, penalty, optim.Settings{Start: solved.Detached()}))[0]
		if r.Iterations != 0 || !r.Converged {
			t.Errorf("%d shards took %d iterations from the solution", shards, r.Iterations)
		}
	}

	// No start, however unsuitable, changes the answer.
	other := sample{Rows: sigmoidRows(2, 20, 6, 7, 2)}.fromRows()
	for name, start := range map[string]*optim.Result{
		"empty": {}, "ridge": must(optim.Ridge(p, 1)), "another shape": must(optim.ADMM(t.Context(), other, penalty, optim.Settings{})),
		"consensus without λ₁": must(consensus(t.Context(), s, sample.fromRows, 2, optim.Penalty{C: 1, Lambda2: 1}, optim.Settings{}))[0],
	} {
		t.Run(name, func(t *testing.T) {
			near(t, "the objective", must(optim.ADMM(t.Context(), p, penalty, optim.Settings{Start: start})).Objective, solved.Objective, 1e-4)
		})
	}
}

// published is Algorithm 2 of Inaba et al. with λ₂/M on each of the M shards,
// and its residual rule. On one shard it is their Algorithm 1.
func published(s sample, shards int, penalty optim.Penalty, rho float64) (z *mat.Dense, iterations int) {
	_, l, m := s.dims()
	count := float64(shards)
	z, u := mat.NewDense(l, m, nil), mat.NewDense(shards*l, m, nil)
	stacked := func(a *mat.Dense) *mat.Dense {
		return generate(shards*l, m, func(i, k int) float64 { return a.At(i%l, k) })
	}
	for {
		iterations++
		b, previous := mat.NewDense(shards*l, m, nil), stacked(z)
		for j := range shards {
			own := s.where(func(i int) bool { return i%shards == j })
			a, r := product(own.H.T(), own.H), product(own.H.T(), own.T)
			for i := range l {
				a.Set(i, i, a.At(i, i)+(penalty.Lambda2/count+rho)/penalty.C)
			}
			r.Apply(func(i, k int, v float64) float64 { return v + rho/penalty.C*(z.At(i, k)-u.At(j*l+i, k)) }, r)
			must(0, b.Slice(j*l, (j+1)*l, 0, m).(*mat.Dense).Solve(a, r))
		}
		u.Add(u, b)
		z.Zero()
		for i := range shards * l {
			floats.AddScaled(z.RawRowView(i%l), 1/count, u.RawRowView(i))
		}
		for i := range l {
			floats.Scale(max(0, 1-penalty.Lambda1/(count*rho*floats.Norm(z.RawRowView(i), 2))), z.RawRowView(i))
		}
		now := stacked(z)
		u.Sub(u, now)

		distance := func(a *mat.Dense) float64 { return floats.Distance(a.RawMatrix().Data, now.RawMatrix().Data, 2) }
		floor := 1e-3 * math.Sqrt(float64(shards*l*m))
		if distance(b) <= floor+1e-2*max(mat.Norm(b, 2), mat.Norm(now, 2)) && rho*distance(previous) <= floor+1e-2*rho*mat.Norm(u, 2) {
			return z, iterations
		}
	}
}

func TestPaperStopIsThePublishedAlgorithm(t *testing.T) {
	eachOracle(t, func(t *testing.T, o oracle, problem form) {
		for _, shards := range []int{1, 2} {
			for _, rho := range []float64{0, 7} {
				want, iterations := published(o.sample(), shards, o.Penalty, max(rho, 1))
				r := must(consensus(t.Context(), o.sample(), problem, shards, o.Penalty, optim.Settings{PaperStop: true, Rho: rho}))[0]
				same(t, "B", r.B, want, 1e-9)
				checkGap(t, r, o.sample().objective(r, o.Penalty), o.Objective)
				if r.Iterations != iterations || !r.Converged || r.Rho != max(rho, 1) {
					t.Errorf("%d shards: %d iterations at ρ = %g, want %d at %g", shards, r.Iterations, r.Rho, iterations, max(rho, 1))
				}
			}
		}
	})
}

func TestProgressReportsFallingGaps(t *testing.T) {
	p := sample{Rows: sigmoidRows(1, 60, 4, 20, 2)}.fromRows()
	for name, solve := range map[string]penalised{"ADMM": optim.ADMM, "Absolute": optim.Absolute} {
		var gaps []float64
		last := -1
		r := must(solve(t.Context(), p, moderate(p), optim.Settings{Progress: func(k int, gap float64) { last, gaps = k, append(gaps, -gap) }}))
		if len(gaps) < 2 || !slices.IsSorted(gaps) || last != r.Iterations || gaps[len(gaps)-1] != -r.Gap {
			t.Errorf("%s: negated gaps %v up to iteration %d, for a gap of %g at %d", name, gaps, last, r.Gap, r.Iterations)
		}
	}
}
