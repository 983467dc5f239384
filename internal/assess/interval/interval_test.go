package interval

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/golearnelm/elm/parallel"
)

func rowsOf(actual, predicted []float64) (rows []Row) {
	for i := range actual {
		rows = append(rows, Row{actual[i], predicted[i], 1})
	}
	return rows
}

func fit(actual, predicted []float64) Spread {
	s, _, _ := Fit(context.Background(), parallel.Alone(), rowsOf(actual, predicted)) // one rank cannot fail
	return s
}

func TestIntervalsFollowAGrowingError(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	actual, predicted := make([]float64, 20000), make([]float64, 20000)
	for i := range actual {
		predicted[i] = 1 + 9*random.Float64()
		actual[i] = predicted[i] * (1 + random.NormFloat64())
	}
	s := fit(actual, predicted)
	for _, p := range []float64{2, 5, 9} {
		for _, coverage := range []float64{0.5, 0.83, 0.9, 0.99} {
			want := p * distuv.UnitNormal.Quantile(0.5+coverage/2)
			if lower, upper := s.Around(p, coverage); !(math.Abs((upper-p)/want-1) < 0.06 && math.Abs((p-lower)/want-1) < 0.06) {
				t.Errorf("%v of the rows about %v: got %v to %v, want a reach of %v", coverage, p, lower, upper, want)
			}
		}
	}
}

func TestFewRowsGiveTheConformalQuantile(t *testing.T) {
	s := fit([]float64{-1, 2, -3, 4, -5, 6, -7, 8, -9}, make([]float64, 9))
	for coverage, want := range map[float64]float64{0.5: 5, 0.8: 8, 0.9: 9} {
		if _, upper := s.Around(0, coverage); !(upper > want && upper < 1.006*want) {
			t.Errorf("a coverage of %v reaches %v, want a little over the row's own %v", coverage, upper, want)
		}
	}
	if s.Widest() != 0.9 {
		t.Errorf("nine rows vouch for %v", s.Widest())
	}
}

func TestExactAndTiedPredictions(t *testing.T) {
	zeros := make([]float64, 500)
	actual, predicted := slices.Clone(zeros), slices.Clone(zeros)
	for i := 400; i < 500; i++ {
		actual[i], predicted[i] = float64(i%2*8), 1
	}
	exact, mixed := fit(zeros, zeros), fit(actual, predicted)
	if lower, upper := exact.Around(0, 0.9); lower != 0 || upper != 0 || exact.Check() != nil {
		t.Errorf("exact predictions give %v to %v", lower, upper)
	}
	if lower, upper := mixed.Around(1, 0.95); lower != 0 || !(upper > 8 && upper < 8.04) || mixed.Check() != nil {
		t.Errorf("targets of 0 and 8 give %v to %v", lower, upper)
	}
	if _, upper := mixed.Around(0, 0.95); upper > 0.1 {
		t.Errorf("the exact rows reach %v", upper)
	}
}

func TestRanksPoolTheirRows(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	actual, predicted := make([]float64, 30000), make([]float64, 30000)
	for i := range actual {
		predicted[i] = 1e6 + float64(i)/10
		actual[i] = predicted[i] + (100+float64(i)/10)*random.NormFloat64()
	}
	want, cuts := fit(actual, predicted), []int{0, 0, 5000, 30000}
	err := parallel.Run(t.Context(), 3, func(ctx context.Context, group parallel.Reducer) error {
		lo, hi := cuts[group.Rank()], cuts[group.Rank()+1]
		got, ok, err := Fit(ctx, group, rowsOf(actual[lo:hi], predicted[lo:hi]))
		for _, p := range []float64{1e6 + 700, 1e6 + 1500, 1e6 + 2500} {
			_, upper := got.Around(p, 0.9)
			if _, exact := want.Around(p, 0.9); !ok || !got.NonNegative || !(math.Abs((upper-p)/(exact-p)-1) < 0.08) {
				t.Errorf("rank %d reaches %v, want %v", group.Rank(), upper-p, exact-p)
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestALeaveOneOutMeanGivesTheTargetsSpread(t *testing.T) {
	const n = 2000
	random, actual, predicted := rand.New(rand.NewPCG(4, 4)), make([]float64, n), make([]float64, n)
	for i := range actual {
		actual[i] = random.NormFloat64()
		predicted[i] = -actual[i] / n
	}
	reach, err := FitReach(t.Context(), parallel.Alone(), rowsOf(actual, predicted), nil)
	_, byRow := reach.Around(0, nil, 0.9)
	_, byPrediction := fit(actual, predicted).Around(0, 0.9)
	if err != nil || math.Abs(byRow-1.645) > 0.1 || math.Abs(byPrediction-1.645) > 0.1 {
		t.Errorf("90%% of normal values lie within %v or %v: %v", byRow, byPrediction, err)
	}
}
