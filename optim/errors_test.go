package optim_test

import (
	"context"
	"io"
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/golearnelm/elm/optim"
)

func failure[T any](_ T, err error) error { return err }

func refused(t *testing.T, what string, err error, cause string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), cause) {
		t.Errorf("%s: the error is %v, want one with %q", what, err, cause)
	}
}

// with returns a copy of a whose element (i, j) is v.
func with(a *mat.Dense, i, j int, v float64) *mat.Dense {
	a = mat.DenseCopyOf(a)
	a.Set(i, j, v)
	return a
}

func TestBadRowsAreRefused(t *testing.T) {
	good := sigmoidRows(1, 4, 3, 4, 1)
	h, y := product(good.H, good.H.T()), good.T // square, so that it is a kernel too
	r := must(optim.Ridge(must(optim.FromRows(good, true)), 1))
	for name, c := range map[string]struct {
		rows  optim.Rows
		cause string
	}{
		"no H":            {optim.Rows{T: y}, "empty"},
		"an empty T":      {optim.Rows{H: h, T: &mat.Dense{}}, "empty"},
		"a short T":       {optim.Rows{H: h, T: vector([]float64{1})}, "T has 1"},
		"few weights":     {optim.Rows{H: h, T: y, Weights: []float64{1}}, "1 weights for 4 rows"},
		"a weight of −1":  {optim.Rows{H: h, T: y, Weights: []float64{1, -1, 1, 1}}, "Weights[1]"},
		"a weight of NaN": {optim.Rows{H: h, T: y, Weights: []float64{1, 1, math.NaN(), 1}}, "Weights[2]"},
		"NaN in H":        {optim.Rows{H: with(h, 2, 1, math.NaN()), T: y}, "NaN"},
		"Inf in T":        {optim.Rows{H: h, T: with(y, 3, 0, math.Inf(1))}, "infinity"},
		"a huge T":        {optim.Rows{H: h, T: with(y, 3, 0, 1e200)}, "overflow"},
	} {
		once := func(yield func(optim.Rows, error) bool) { yield(c.rows, nil) }
		refused(t, "FromRows of "+name, failure(optim.FromRows(c.rows, true)), c.cause)
		refused(t, "FromKernel of "+name, failure(optim.FromKernel(c.rows, false)), c.cause)
		refused(t, "MinNorm of "+name, failure(optim.MinNorm(once, false)), c.cause)
		refused(t, "AllWeights of "+name, failure(optim.AllWeights(network(2, 4, true), c.rows, nil)), c.cause)
		refused(t, "a holdout of "+name, failure(optim.AllWeights(network(2, 4, true), good, &c.rows)), c.cause)
		refused(t, "LeaveOneOut of "+name, failure(r.LeaveOneOut(c.rows)), c.cause)
	}
}

func TestBadSumsAreRefused(t *testing.T) {
	s := sample{Rows: sigmoidRows(1, 9, 3, 4, 1)}
	altered := func(i, j int, v float64) error {
		sums := s.sums()
		sums.SetSym(i, j, v)
		return failure(optim.FromSums(sums, 4, false))
	}
	refused(t, "nil", failure(optim.FromSums(nil, 4, false)), "must cover")
	for _, neurons := range []int{-1, 0, 5, math.MaxInt} {
		refused(t, "a wrong count", failure(optim.FromSums(s.sums(), neurons, false)), "must cover")
	}
	for i := range 6 {
		refused(t, "a negative square", altered(i, i, -1), "negative")
		for j := range i + 1 {
			refused(t, "NaN", altered(i, j, math.NaN()), "NaN")
		}
	}

	// A shard may be empty, but it has no mean squared error.
	empty := must(optim.FromSums(mat.NewSymDense(6, nil), 4, true))
	sameWeights(t, must(optim.Ridge(empty, 1)), &optim.Result{B: mat.NewDense(4, 1, nil), Intercept: []float64{0}}, 0)
	refused(t, "no rows", failure(optim.OutputWeights(empty, nil)), "no rows")
	refused(t, "no held-out rows", failure(optim.OutputWeights(sample{s.Rows, true}.fromRows(), empty)), "no rows")
}

func TestBadSettingsAreRefused(t *testing.T) {
	ctx, s := t.Context(), sample{Rows: sigmoidRows(1, 9, 3, 4, 1)}
	p := s.fromRows()
	kernel := must(optim.FromKernel(optim.Rows{H: product(s.H, s.H.T()), T: s.T}, false))
	path := func(ctx context.Context, p *optim.Problem, penalty optim.Penalty, settings optim.Settings) (r *optim.Result, err error) {
		for r, err = range optim.Path(ctx, p, []optim.Penalty{penalty, ordinary}, settings) {
			continue // an error must be the last element
		}
		return r, err
	}
	for name, solve := range map[string]penalised{"ADMM": optim.ADMM, "Path": path, "Absolute": optim.Absolute} {
		for _, v := range []float64{-1, math.NaN(), math.Inf(1)} {
			refused(t, name, failure(solve(ctx, p, optim.Penalty{C: v, Lambda1: 1}, optim.Settings{})), "C is")
			refused(t, name, failure(solve(ctx, p, optim.Penalty{C: 1, Lambda1: v}, optim.Settings{})), "Lambda1 is")
			refused(t, name, failure(solve(ctx, p, optim.Penalty{C: 1, Lambda2: v}, optim.Settings{})), "Lambda2 is")
			refused(t, name, failure(solve(ctx, p, ordinary, optim.Settings{Tolerance: v})), "Tolerance")
			refused(t, name, failure(solve(ctx, p, ordinary, optim.Settings{Rho: v})), "Rho")
			refused(t, "Ridge", failure(optim.Ridge(p, v)), "C is")
			refused(t, "GD", failure(optim.GradientDescent(ctx, outputWeights(p), optim.Descent{Step: v})), "Step")
			refused(t, "LM", failure(optim.LevenbergMarquardt(ctx, outputWeights(p), optim.Descent{Mu: v})), "Mu")
		}
		refused(t, name, failure(solve(ctx, p, ordinary, optim.Settings{MaxIterations: -1})), "MaxIterations")
		refused(t, name, failure(solve(ctx, nil, ordinary, optim.Settings{})), "FromRows")
		refused(t, name, failure(solve(ctx, new(optim.Problem), ordinary, optim.Settings{})), "FromRows")
		refused(t, name, failure(solve(ctx, kernel, ordinary, optim.Settings{})), "only Ridge")
	}

	wide, f := sample{Rows: sigmoidRows(1, 3, 3, 4, 2)}, outputWeights(p)
	ridge, broken := must(optim.Ridge(p, 1)), network(2, 4, true)
	broken.Hidden.Set(0, 0, math.NaN())
	for cause, err := range map[string]error{
		"must come from":        failure(optim.Ridge(nil, 1)),
		"square":                failure(optim.FromKernel(s.Rows, false)),
		"not their sums":        failure(optim.Absolute(ctx, s.fromSums(), ordinary, optim.Settings{})),
		"above zero":            failure(optim.Absolute(ctx, p, optim.Penalty{C: 1}, optim.Settings{})),
		"group is nil":          failure(optim.Consensus(ctx, nil, p, ordinary, optim.Settings{})),
		"budget is -1":          failure(optim.Greedy(ctx, p, ordinary, nil, -1)),
		"number 1 is 4":         failure(optim.Greedy(ctx, p, ordinary, []int{0, 4}, 1)),
		"number 1 is 2":         failure(optim.Greedy(ctx, p, ordinary, []int{2, 2}, 1)),
		"objective is nil":      failure(optim.GradientDescent(ctx, nil, optim.Descent{})),
		"Patience":              failure(optim.GradientDescent(ctx, f, optim.Descent{Patience: -1})),
		"held-out problem":      failure(optim.OutputWeights(p, wide.fromRows())),
		"an activation":         failure(optim.AllWeights(optim.Network{}, s.Rows, nil)),
		"the network has 3":     failure(optim.AllWeights(network(2, 3, true), s.Rows, nil)),
		"hidden weight":         failure(optim.AllWeights(broken, s.Rows, nil)),
		"each of the 4 neurons": failure(ridge.Predict(s.T)),
		"from a solver":         failure(new(optim.Result).Predict(s.H)),
		"no leave-one-out":      failure(ridge.Detached().LeaveOneOut(s.Rows)),
		"T has 2 columns":       failure(ridge.LeaveOneOut(wide.Rows)),
		"all of its 3 rows":     failure(must(optim.Ridge(wide.fromRows(), 1)).LeaveOneOut(wide.pick([]int{0}).Rows)),
		"are no rows":           failure(optim.MinNorm(nil, false)),
		"no rows":               failure(optim.MinNorm(func(func(optim.Rows, error) bool) {}, false)),
		"EOF":                   failure(optim.MinNorm(func(yield func(optim.Rows, error) bool) { yield(s.Rows, io.EOF) }, false)),
		"unlike the first":      failure(optim.MinNorm(func(yield func(optim.Rows, error) bool) { _ = yield(s.Rows, nil) && yield(wide.Rows, nil) }, false)),
	} {
		refused(t, "a misuse", err, cause)
	}
}

func TestZeroValuesAnswerQuestions(t *testing.T) {
	for _, p := range []*optim.Problem{nil, {}} {
		if top, energy := p.Lambda1Max(1), p.Energy(1); top != 0 || energy != 0 {
			t.Errorf("Lambda1Max %g, Energy %g", top, energy)
		}
	}
	if support := new(optim.Result).Support(); support != nil {
		t.Errorf("the support is %v", support)
	}
}

// Settings that are valid but absurd give finite weights, or an error that says so.
func TestExtremeSettingsGiveNoNaN(t *testing.T) {
	extremes := []float64{5e-324, 1e-150, 1, 1e150, math.MaxFloat64}
	check := func(name string, setting any, r *optim.Result, err error) {
		t.Helper()
		if err != nil {
			if !strings.Contains(err.Error(), "too extreme") {
				t.Errorf("%s at %+v: %v", name, setting, err)
			}
		} else if size := mat.Norm(r.B, 1) + r.Intercept[0] + r.Objective + r.Gap; math.IsNaN(size) || math.IsInf(size, 0) {
			t.Errorf("%s at %+v: ‖B‖ %g, objective %g, gap %g", name, setting, mat.Norm(r.B, 1), r.Objective, r.Gap)
		}
	}
	for _, rows := range []int{5, 30} {
		p := sample{sigmoidRows(1, rows, 3, 8, 1), true}.fromRows()
		for _, c := range extremes {
			r, err := optim.Ridge(p, c)
			check("Ridge", c, r, err)
			r, err = optim.LevenbergMarquardt(t.Context(), outputWeights(p), optim.Descent{Mu: c})
			check("LM", c, r, err)
			for _, lambda := range extremes {
				for _, penalty := range []optim.Penalty{{C: c, Lambda1: lambda}, {C: c, Lambda2: lambda}, {C: c, Lambda1: 1, Lambda2: lambda}} {
					r, err = optim.ADMM(t.Context(), p, penalty, optim.Settings{MaxIterations: 45})
					check("ADMM", penalty, r, err)
					r, err = optim.Absolute(t.Context(), p, penalty, optim.Settings{MaxIterations: 45})
					check("Absolute", penalty, r, err)
					r, err = optim.Greedy(t.Context(), p, penalty, upTo(8), 3)
					check("Greedy", penalty, r, err)
				}
			}
		}
	}
}
