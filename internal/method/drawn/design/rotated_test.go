package design_test

import (
	"context"
	"math"
	"slices"
	"testing"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/method/drawn/design"
	"github.com/golearnelm/elm/internal/method/drawn/layer"
	"github.com/golearnelm/elm/internal/method/drawn/solver"
	. "github.com/golearnelm/elm/internal/survey/surveytest" //nolint:revive // the tests' own words
	"github.com/golearnelm/elm/optim"
	"github.com/golearnelm/elm/parallel"
)

// A recorder keeps a copy of the longest message that a rank sends.
type recorder struct {
	parallel.Reducer
	longest []float64
}

func (r *recorder) AllReduce(ctx context.Context, v []float64) error {
	if len(v) > len(r.longest) {
		r.longest = slices.Clone(v)
	}
	return r.Reducer.AllReduce(ctx, v)
}

// The ranks have 17, 0, 1 and 12 weighted rows.
func TestFewRowsOnRanksGiveWhatOneRankDoes(t *testing.T) {
	const rows, neurons = 30, 80
	starts := []int{0, 17, 17, 18, rows}
	set := Set(t, Input(rows, false), rows)
	for i := range set.Sample.W {
		set.Sample.W[i] = 1 + float64(i%3)
	}
	h := layer.Random{Count: neurons}.Family(set, 2).At(set, 1)
	whole := Must(h.Hold())
	leftOut := func(ctx context.Context, group parallel.Reducer, d design.Design, lambda1 float64) []float64 {
		penalty, settings := optim.Penalty{C: 3, Lambda1: lambda1, Lambda2: 1}, optim.Settings{Tolerance: 1e-12}
		r := Must(solver.Solve(ctx, group, solver.LeastSquares{}, d.Problem(), penalty, settings))
		return Must(d.LeaveOneOut(ctx, r, rows)).Scores.Data
	}
	byFolds := func(ctx context.Context, h design.Hidden, d design.Design) []float64 {
		scores := dense.New(h.Rows, 1)
		for _, fold := range Must(design.Divide(ctx, h.Set, d, 3)) {
			Must(0, fold.Predict(scores, Must(optim.Ridge(fold.Problem, 3))))
		}
		return scores.Data
	}
	Must(0, parallel.Run(t.Context(), len(starts)-1, func(ctx context.Context, group parallel.Reducer) error {
		lo, hi, sent := starts[group.Rank()], starts[group.Rank()+1], &recorder{Reducer: group}
		own := *set
		own.Group, own.Sample, own.Rows = sent, set.Sample.Slice(lo, hi), hi-lo
		d := Must(h.On(&own).Design(ctx))
		if len(sent.longest) != rows*(neurons+2) {
			t.Errorf("the longest message has %d numbers", len(sent.longest))
		}
		wantClose(t, "the weights", ridge(d).B.RawMatrix().Data, ridge(whole).B.RawMatrix().Data)
		wantClose(t, "the sums", Must(d.Sums()()).Packed(), Must(whole.Sums()()).Packed())
		for _, lambda1 := range []float64{0, 0.02, 1} { // which leave all neurons, more than the rows, and fewer
			wantClose(t, "leave-one-out", leftOut(ctx, group, d, lambda1), leftOut(ctx, parallel.Alone(), whole, lambda1)[lo:hi])
		}
		wantClose(t, "folds", byFolds(ctx, h.On(&own), d), byFolds(ctx, h, whole)[lo:hi])

		// A row that went unmixed would have the root of its weight in the column of ones.
		for row := range slices.Chunk(sent.longest, neurons+2) {
			if weight := row[neurons] * row[neurons]; weight > 0.5 && math.Abs(weight-math.Round(weight)) < 1e-9 {
				t.Errorf("rank %d sent one of its rows", group.Rank())
			}
		}
		return nil
	}))
}
