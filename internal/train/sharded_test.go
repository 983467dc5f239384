package train

import (
	"context"
	"math"
	"sync/atomic"
	"testing"

	"github.com/golearnelm/elm/internal/method/drawn/layer"
	"github.com/golearnelm/elm/internal/method/drawn/tune"
	"github.com/golearnelm/elm/parallel"
)

// A counter counts the reductions of one size.
type counter struct {
	parallel.Reducer
	size  int
	count *atomic.Int64
}

func (c counter) AllReduce(ctx context.Context, v []float64) error {
	if len(v) == c.size {
		c.count.Add(1)
	}
	return c.Reducer.AllReduce(ctx, v)
}

func TestShardsInOneProcessMeetThroughTheReducer(t *testing.T) {
	const neurons, shards = 30, 4
	const sums = (neurons + 2) * (neurons + 3) / 2
	free := Drawn{Layer: layer.Random{Count: neurons, Standardised: true}, Space: tune.Space{Lambda2: 0.1, Parsimony: 1}, Prunes: true}
	fixed := free
	fixed.Scales, fixed.Cs, fixed.Lambda1s = []float64{0.8}, []float64{1}, []float64{0.1}
	for name, c := range map[string]struct {
		m           Sharded
		mode        Mode
		least, most int64 // exchanges of the sums
	}{
		"default":   {Sharded{Drawn: free}, Exact, 2, 20},
		"exact":     {Sharded{Drawn: fixed, Exact: true}, Exact, 1, 1},
		"consensus": {Sharded{Drawn: fixed}, Consensus, 0, 0},
	} {
		var count atomic.Int64
		c.m.Shards, c.m.Launch = shards, func(ctx context.Context, size int, program func(context.Context, parallel.Reducer) error) error {
			return parallel.Run(ctx, size, func(ctx context.Context, r parallel.Reducer) error { return program(ctx, counter{r, sums, &count}) })
		}
		f, err := job(c.m, 2000, true).Fit(t.Context()) // more rows than a fixed fit keeps
		check(t, err)
		if got := count.Load() / shards; got < c.least || got > c.most || f.Report.Mode != c.mode {
			t.Errorf("%s: the shards exchanged their sums %d times, in the mode %q", name, got, f.Report.Mode)
		}
		whole := fixed
		whole.Scales, whole.Cs, whole.Lambda1s = []float64{f.Report.WeightScale}, []float64{f.Report.C}, []float64{f.Report.Lambda1}
		want, err := job(LeastSquares{whole}, 2000, true).Fit(t.Context())
		check(t, err)
		if got, want := f.Report.Solver.Objective, want.Report.Solver.Objective; math.Abs(got-want) > 1e-4*want {
			t.Errorf("%s: the objective is %v, and GR-ELM's %v", name, got, want)
		}
	}
}
