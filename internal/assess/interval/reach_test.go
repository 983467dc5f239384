package interval

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/encode"
	"github.com/golearnelm/elm/parallel"
)

// segments returns rows whose errors are ten times as large in category 1 of the first column,
// and grow with the second. The third column has no part in them.
func segments(n int, noise func(*rand.Rand) float64) ([]Row, []Column) {
	random := rand.New(rand.NewPCG(3, 3))
	rows, columns := make([]Row, n), []Column{{Feature: 0, Categories: 3}, {Feature: 1}, {Feature: 2}}
	for i := range rows {
		cells := []float64{float64(random.IntN(3)), 1 + 4*random.Float64(), random.NormFloat64()}
		for j, v := range cells {
			columns[j].Values = append(columns[j].Values, v)
		}
		p := 100 * random.NormFloat64()
		rows[i] = Row{p + deviationOf(cells)*noise(random), p, 1}
	}
	return rows, columns
}

func deviationOf(cells []float64) float64 { return cells[1] * []float64{1, 10, 1}[int(cells[0])] }

func TestReachFollowsTheRowAndEachTail(t *testing.T) {
	const n = 12000
	rows, columns := segments(n, func(r *rand.Rand) float64 { return r.ExpFloat64() - 1 })
	for _, ranks := range []int{1, 3} {
		err := parallel.Run(t.Context(), ranks, func(ctx context.Context, group parallel.Reducer) error {
			lo, hi, own := group.Rank()*n/ranks, (group.Rank()+1)*n/ranks, slices.Clone(columns)
			for j := range own {
				own[j].Values = own[j].Values[lo:hi]
			}
			reach, err := FitReach(ctx, group, rows[lo:hi], own)
			if len(reach.Factors) != 2 || reach.Check([]*encode.Feature{{Categories: make([]string, 3)}, {}, {}}) != nil {
				t.Errorf("the factors are %v", reach.Factors)
			}
			for _, cells := range [][]float64{{0, 1.5, 0}, {1, 3, 9}, {2, 4.5, math.NaN()}} {
				lower, upper := reach.Around(0, cells, 0.9)
				got := []float64{lower / deviationOf(cells) / (-math.Log(0.95) - 1), upper / deviationOf(cells) / (-math.Log(0.05) - 1)}
				if !floats.EqualApprox(got, []float64{1, 1}, 0.13) {
					t.Errorf("on %d ranks, the bounds for %v are %v times the true ones", ranks, cells, got)
				}
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}

func TestAWeightActsAsCopies(t *testing.T) {
	rows, _ := segments(3000, (*rand.Rand).NormFloat64)
	var copies []Row
	for i := range rows {
		if math.Abs(rows[i].miss()) < 3 {
			rows[i].Weight = 9
		}
		copies = append(copies, slices.Repeat([]Row{{rows[i].Actual, rows[i].Predicted, 1}}, int(rows[i].Weight))...)
	}
	var uppers [2][]float64
	for k, list := range [][]Row{rows, copies} {
		spread, _, errSpread := Fit(t.Context(), parallel.Alone(), list)
		reach, errReach := FitReach(t.Context(), parallel.Alone(), list, nil)
		if err := errors.Join(errSpread, errReach); err != nil {
			t.Fatal(err)
		}
		_, byPrediction := spread.Around(0, 0.8)
		_, byRow := reach.Around(0, nil, 0.8)
		uppers[k] = []float64{byPrediction, byRow}
	}
	if !floats.EqualApprox(uppers[0], uppers[1], 0.08) || floats.Max(uppers[0]) > 3 {
		t.Errorf("weights reach %v, and copies %v", uppers[0], uppers[1])
	}
}
