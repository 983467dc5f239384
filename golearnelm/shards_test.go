package golearnelm_test

import (
	"context"
	"slices"
	"testing"

	"github.com/golearnelm/elm/golearnelm"
	"github.com/golearnelm/elm/parallel"
)

func TestShardsReachGRELM(t *testing.T) {
	g, size := sample(600, 1, true).sorted().grid(), fields{"Neurons": 40, "Tolerance": 1e-7}
	objective := func(e estimator, more fields) float64 {
		return fit(t, set(e, fixed, size, more), g).Report().Objective
	}
	want := objective(golearnelm.NewGRELM(), nil)
	for _, shards := range []int{1, 2, 4} {
		for _, exact := range []bool{false, true} {
			wantClose(t, "the objective", objective(golearnelm.NewDGRELM(), fields{"Shards": shards, "Exact": exact}), want, 1e-6)
		}
	}
	wantClose(t, "the objective with λ₂ on every shard",
		objective(golearnelm.NewDGRELM(), fields{"Lambda2PerShard": true}), objective(golearnelm.NewGRELM(), fields{"Lambda2": 0.4}), 1e-6)
	wantClose(t, "PR-ELM's objective",
		objective(golearnelm.NewDGRELM(), fields{"Exact": true, "Lambda1": 0, "Lambda2": 1}), objective(golearnelm.NewELM(), nil), 1e-10)
}

func TestRoundLimitIsReported(t *testing.T) {
	e := fit(t, set(golearnelm.NewDGRELM(), fixed, fields{"Neurons": 40, "MaxIterations": 3}), sample(300, 1, true).grid())
	if r := e.Report(); r.Converged || r.Iterations != 3 || r.Gap <= 1e-4 || r.Shards != 4 {
		t.Errorf("got the report %+v", r)
	}
	wantNote(t, e, "Exact")
}

// across fits each part as a rank of one group.
func across(t *testing.T, parts []frame, newEstimator func(rank int) estimator) ([]estimator, error) {
	ranks := make([]estimator, len(parts))
	return ranks, parallel.Run(t.Context(), len(parts), func(ctx context.Context, group parallel.Reducer) error {
		rank := group.Rank()
		ranks[rank] = newEstimator(rank)
		return ranks[rank].FitContext(ctx, golearnelm.FromGrid(parts[rank].grid()), golearnelm.Across(group))
	})
}

// TestAcross has ranks that lack a class or a category, and order their columns
// differently.
func TestAcross(t *testing.T) {
	forEach(t, named("DGRELM", "DGRELM/exact", "DGRRegressor"), func(t *testing.T, k kind) {
		f := k.sample(900, 1)
		owner := func(i int) int {
			if y := f.column("y"); f.column("colour").texts[i] == "red" || k.classifies() && y.texts[i] == "low" {
				return 1 + i%2
			}
			return i % 3
		}
		parts := make([]frame, 3)
		for rank := range parts {
			parts[rank] = f.pick(f.where(func(i int) bool { return owner(i) == rank }))
		}
		slices.Reverse(parts[1])

		ranks, err := across(t, parts, func(int) estimator { return k.new(fixed, tight) })
		check(t, err)
		want := fit(t, k.new(fixed, tight, fields{"Exact": true}), f.grid())
		wantClose(t, "the objective", ranks[0].Report().Objective, want.Report().Objective, 1e-8)
		wantSameModel(t, ranks[2], ranks[0])

		ranks, err = across(t, parts, func(int) estimator { return k.new() })
		check(t, err)
		wantAtLeast(t, "the quality with Auto", quality(t, ranks[1], k.sample(300, 2).grid()), 0.8)
		wantSameModel(t, ranks[1], ranks[0])
		if r := ranks[0].Report(); r.Rows != 900 || r.Shards != 3 {
			t.Errorf("got the report %+v", r)
		}
	})
}

func TestAcrossRefusals(t *testing.T) {
	f := sample(40, 1, true)
	for want, c := range map[string]struct {
		second       frame
		newEstimator func(rank int) estimator
	}{
		"rank 1 has seed = 1": {f, func(rank int) estimator { return set(golearnelm.NewDGRELM(), fields{"Seed": rank}) }},
		`no column "a"`:       {f.without("a"), func(int) estimator { return golearnelm.NewDGRELM() }},
		"only a DGRELM":       {f, func(int) estimator { return golearnelm.NewGRELM() }},
		"Gaussian":            {f, func(int) estimator { return set(golearnelm.NewDGRELM(), fields{"Activation": golearnelm.Gaussian}) }},
	} {
		_, err := across(t, []frame{f, c.second}, c.newEstimator)
		wantError(t, err, want)
	}
}
