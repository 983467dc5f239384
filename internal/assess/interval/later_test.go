package interval

import (
	"context"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/golearnelm/elm/parallel"
)

func TestWideningFollowsTheLaterErrors(t *testing.T) {
	const n = 8000
	random := rand.New(rand.NewPCG(5, 5))
	actual, later, distances := make([]float64, n), make([]Row, n), make([]float64, n)
	for i := range n {
		actual[i], distances[i] = random.NormFloat64(), random.Float64()
		later[i] = Row{Actual: (2 + 3*distances[i]) * random.NormFloat64(), Weight: 1}
	}
	spread := fit(actual, make([]float64, n))
	for _, ranks := range []int{1, 2} {
		err := parallel.Run(t.Context(), ranks, func(ctx context.Context, group parallel.Reducer) error {
			lo, hi := group.Rank()*n/ranks, (group.Rank()+1)*n/ranks
			start, growth, err := spread.Widening(ctx, group, later[lo:hi], distances[lo:hi], true)
			if math.Abs(start-2) > 0.3 || math.Abs(growth-3) > 0.5 {
				t.Errorf("on %d ranks the factor is %v + %v·distance, want 2 + 3·distance", ranks, start, growth)
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}
