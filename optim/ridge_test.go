package optim_test

import (
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/golearnelm/elm/optim"
)

func upTo(n int) (list []int) {
	for i := range n {
		list = append(list, i)
	}
	return list
}

func TestRidgeEqualsAugmentedLeastSquares(t *testing.T) {
	eachProblem(t, func(t *testing.T, s sample, p *optim.Problem) {
		for _, c := range []float64{1e-3, 1, 1e4} {
			r := must(optim.Ridge(p, c))
			sameWeights(t, r, s.ridge(1/c), 1e-7)
			near(t, "the objective", r.Objective, s.objective(r, optim.Penalty{C: c, Lambda2: 1}), 1e-7)
			same(t, "the prediction", must(r.Predict(s.H)), predict(s.H, r), 1e-11)
			if r.Floor != 0 || !r.Converged {
				t.Errorf("C = %g: Floor %g, Converged %t", c, r.Floor, r.Converged)
			}
		}
	})
}

func TestRidgeReportsAFloorUnderTooLittleRegularisation(t *testing.T) {
	eachProblem(t, func(t *testing.T, s sample, p *optim.Problem) {
		r := must(optim.Ridge(p, 1e30))
		if !(r.Floor > 1e-30 && r.Floor < 1e-10) {
			t.Errorf("Floor is %g", r.Floor)
		}
		if got, limit := s.loss(r, square), s.loss(s.ridge(1e-8), square)+1e-9; !(got <= limit) {
			t.Errorf("the squared error is %g, but only %g with more regularisation", got, limit)
		}
	})
}

// refits returns what fit predicts for each row when it is given the others.
func refits(s sample, fit func(sample) *optim.Result) *mat.Dense {
	n, _, m := s.dims()
	scores := mat.NewDense(n, m, nil)
	for i := range n {
		scores.SetRow(i, predict(s.H, fit(s.where(func(j int) bool { return j != i }))).RawRowView(i))
	}
	return scores
}

func TestLeaveOneOutEqualsRefits(t *testing.T) {
	eachProblem(t, func(t *testing.T, s sample, p *optim.Problem) {
		const c = 50
		ridge := func(s sample) *optim.Result { return s.ridge(1.0 / c) }
		same(t, "ridge", must(must(optim.Ridge(p, c)).LeaveOneOut(s.Rows)), refits(s, ridge), 1e-8)

		_, l, m := s.dims()
		for _, budget := range []int{3, l - 1} {
			r := must(optim.Greedy(t.Context(), p, optim.Penalty{C: c, Lambda2: 1}, upTo(l), budget))
			same(t, "a greedy choice", must(r.LeaveOneOut(s.Rows)), refits(s.on(r.Support()), ridge), 1e-8)
		}

		// Without neurons, a fit is the mean of the other rows, or zero.
		want := refits(s, func(s sample) *optim.Result {
			r := &optim.Result{B: mat.NewDense(l, m, nil), Intercept: make([]float64, m)}
			for k := 0; s.intercept && k < m; k++ {
				r.Intercept[k] = stat.Mean(mat.Col(nil, k, s.T), s.Weights)
			}
			return r
		})
		pruning := optim.Penalty{C: c, Lambda1: 2 * p.Lambda1Max(c)}
		same(t, "a fully pruned fit", must(must(optim.ADMM(t.Context(), p, pruning, optim.Settings{})).LeaveOneOut(s.Rows)), want, 1e-10)
		same(t, "a budget of zero", must(must(optim.Greedy(t.Context(), p, pruning, upTo(l), 0)).LeaveOneOut(s.Rows)), want, 1e-10)
	})
}

func TestLeaveOneOutOfSomeRows(t *testing.T) {
	s := sample{sigmoidRows(1, 30, 4, 8, 2), true}
	r := must(optim.Ridge(s.fromSums(), 10))
	same(t, "the first rows", must(r.LeaveOneOut(s.pick(upTo(3)).Rows)), must(r.LeaveOneOut(s.Rows)).Slice(0, 3, 0, 2), 1e-12)
}

// Leverages approach 1 when a wide problem is barely regularised.
func TestLeaveOneOutNearInterpolation(t *testing.T) {
	for _, intercept := range []bool{false, true} {
		s := sample{sigmoidRows(1, 15, 8, 40, 1), intercept}
		for _, c := range []float64{1e4, 1e6, 1e8, 1e10} {
			want := refits(s, func(s sample) *optim.Result { return s.ridge(1 / c) })
			same(t, "the prediction", must(must(optim.Ridge(s.fromRows(), c)).LeaveOneOut(s.Rows)), want, 1e-13*c) // residuals are of order 1/C
		}
	}
}

// With one output and the signs of B fixed, the λ₁ term is linear, and so the
// formula is exact for each row whose removal changes no sign.
func TestLeaveOneOutOfAPrunedFit(t *testing.T) {
	s, penalty := sample{sigmoidRows(2, 60, 8, 12, 1), true}, optim.Penalty{C: 2, Lambda1: 1, Lambda2: 0.5}
	fit := func(s sample) *optim.Result { return must(optim.ADMM(t.Context(), s.fromRows(), penalty, exact)) }
	r, compared := fit(s), 0
	scores := must(r.LeaveOneOut(s.Rows))
	for i := range 60 {
		if refit := fit(s.where(func(j int) bool { return j != i })); slices.Equal(refit.Support(), r.Support()) {
			near(t, "a prediction", scores.At(i, 0), predict(s.H, refit).At(i, 0), 1e-4)
			compared++
		}
	}
	if compared < 20 || len(r.Support()) == 12 {
		t.Errorf("only %d rows were compared, on %d neurons", compared, len(r.Support()))
	}
}

func TestKernelEqualsExplicitFeatures(t *testing.T) {
	eachSample(t, func(t *testing.T, s sample) {
		const c = 20
		n, l, _ := s.dims()
		data := optim.Rows{H: product(s.H, s.H.T()), T: s.T, Weights: s.Weights}
		p := must(optim.FromKernel(data, s.intercept))
		r, explicit := must(optim.Ridge(p, c)), must(optim.Ridge(s.fromRows(), c))
		fresh := sigmoidRows(99, 5, 3, l, 1).H
		same(t, "the prediction", must(r.Predict(product(fresh, s.H.T()))), predict(fresh, s.ridge(1.0/c)), 1e-8)
		same(t, "leave-one-out", must(r.LeaveOneOut(data)), must(explicit.LeaveOneOut(s.Rows)), 1e-8)
		near(t, "the objective", r.Objective, explicit.Objective, 1e-9)
		if s.intercept {
			near(t, "the energy", p.Energy(n), s.fromRows().Energy(n), 1e-9)
		}
	})
}

func TestEnergyIsTheVarianceOfTheRows(t *testing.T) {
	eachProblem(t, func(t *testing.T, s sample, p *optim.Problem) {
		n, l, _ := s.dims()
		var want float64
		for j := range l {
			want += stat.PopVariance(mat.Col(nil, j, s.H), s.Weights) * s.sums().At(l, l) / float64(n)
		}
		near(t, "the energy", p.Energy(n), want, 1e-10)
	})
}

func TestGreedyLeavesNoExchangeThatHelps(t *testing.T) {
	eachProblem(t, func(t *testing.T, s sample, p *optim.Problem) {
		penalty := optim.Penalty{C: 10, Lambda2: 0.2}
		best := func(neurons []int) float64 {
			return s.on(neurons).objective(s.on(neurons).ridge(penalty.Lambda2/penalty.C), penalty)
		}
		candidates := upTo(s.H.RawMatrix().Cols)[1:]
		for _, budget := range []int{1, 2, 5} {
			r := must(optim.Greedy(t.Context(), p, penalty, candidates, budget))
			chosen := r.Support()
			if len(chosen) != budget || chosen[0] == 0 {
				t.Fatalf("a budget of %d gave the neurons %v", budget, chosen)
			}
			near(t, "the reported objective", r.Objective, best(chosen), 1e-9)
			near(t, "the objective", s.objective(r, penalty), best(chosen), 1e-9)
			for i := range chosen {
				for _, j := range candidates {
					other := slices.Replace(slices.Clone(chosen), i, i+1, j)
					if !slices.Contains(chosen, j) && best(other) < r.Objective*(1-1e-9) {
						t.Fatalf("the neurons %v are better than %v", other, chosen)
					}
				}
			}
		}
		all := must(optim.Greedy(t.Context(), p, penalty, candidates, 100))
		near(t, "the objective within a large budget", all.Objective, best(candidates), 1e-9)
	})
}

func TestGreedyStopsWhenNoNeuronHelps(t *testing.T) {
	s := sample{Rows: sigmoidRows(1, 30, 4, 3, 1)}.on([]int{0, 1, 2, 0, 1, 2})
	r := must(optim.Greedy(t.Context(), s.fromRows(), optim.Penalty{C: 1}, upTo(6), 5))
	if support := r.Support(); len(support) != 3 {
		t.Errorf("three distinct neurons gave the choice %v", support)
	}
}

func TestADMMReportsAFloorUnderTooLittleRegularisation(t *testing.T) {
	eachProblem(t, func(t *testing.T, s sample, p *optim.Problem) {
		r := must(optim.ADMM(t.Context(), p, optim.Penalty{C: 1e30, Lambda1: 1, Lambda2: 0.1}, optim.Settings{}))
		got, limit := s.loss(r, square), s.loss(s.ridge(1e-8), square)*(1+1e-4)+1e-9
		if !(got <= limit && r.Floor < 1e-10) || got < 1e-9 && r.Floor == 0 {
			t.Errorf("the squared error is %g against %g with more regularisation, and Floor is %g", got, limit, r.Floor)
		}
	})
}
