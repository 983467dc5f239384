package design_test

import (
	"context"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/method/drawn/design"
	"github.com/golearnelm/elm/internal/method/drawn/layer"
	"github.com/golearnelm/elm/internal/survey"
	. "github.com/golearnelm/elm/internal/survey/surveytest" //nolint:revive // the tests' own words
	"github.com/golearnelm/elm/optim"
	"github.com/golearnelm/elm/parallel"
)

func through(set *survey.Set) design.Hidden {
	return layer.Random{Count: 12}.Family(set, 2).At(set, 1)
}

func ridge(d design.Design) *optim.Result { return Must(optim.Ridge(d.Problem(), 3)) }

func wantClose(t *testing.T, what string, got, want []float64) {
	t.Helper()
	if !floats.EqualApprox(got, want, 1e-9) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func TestTheSchemaStandardises(t *testing.T) {
	rows := Set(t, Input(200, false), 200).Sample
	for _, column := range []dense.Matrix{dense.Columns(rows.X, 2, 3), rows.T} {
		mean, deviation := stat.PopMeanStdDev(dense.Clone(column).Data, nil)
		wantClose(t, "the mean and deviation", []float64{mean, deviation}, []float64{0, 1})
	}
}

func TestEveryDesignHasOneSolution(t *testing.T) {
	in := Input(200, true)
	h := through(Set(t, in, 200))
	want := ridge(Must(h.Hold())).B.RawMatrix().Data
	wantClose(t, "summed", ridge(Must(h.Design(t.Context()))).B.RawMatrix().Data, want)
	wantClose(t, "streamed", ridge(Must(through(Set(t, in, 20)).Design(t.Context()))).B.RawMatrix().Data, want)
	Must(0, parallel.Run(t.Context(), 3, func(ctx context.Context, group parallel.Reducer) error {
		own := in
		own.Group, own.Weights = group, make([]float64, 200)
		for i := group.Rank(); i < 200; i += 3 {
			own.Weights[i] = 1
		}
		wantClose(t, "over ranks", ridge(Must(through(Set(t, own, 20)).Design(ctx))).B.RawMatrix().Data, want)
		return nil
	}))
}

// With a fold for each row, folds and the leave-one-out formula must agree.
func TestHeldOutScoresAreThoseOfRefits(t *testing.T) {
	const n = 30
	h := through(Set(t, Input(n, false), n))
	want := make([]float64, n)
	for i := range want {
		var rest []int
		for j := range n - 1 {
			rest = append(rest, (i+1+j)%n)
		}
		others := h.Sample.Pick(rest)
		want[i] = h.Scores(ridge(Must(h.On(h.Of(others)).Hold())), h.Sample).Data[i]
	}
	for _, d := range []design.Design{Must(h.Hold()), Must(h.Design(t.Context()))} {
		wantClose(t, "leave-one-out", Must(d.LeaveOneOut(t.Context(), ridge(d), n)).Scores.Data, want)
		scores := dense.New(n, 1)
		for _, fold := range Must(design.Divide(t.Context(), h.Set, d, n)) {
			Must(0, fold.Predict(scores, Must(optim.Ridge(fold.Problem, 3))))
		}
		wantClose(t, "folds", scores.Data, want)
	}
}

func TestPartsShareEachClassEvenly(t *testing.T) {
	set := Set(t, Input(203, true), 203)
	ones := func(b survey.Block) float64 { return (floats.Sum(b.T.Data) + float64(b.Len())) / 2 }
	for _, part := range set.Partition(4, survey.Stratified(4, 1)) {
		if got, want := ones(part.Sample), ones(set.Sample)/4; math.Abs(got-want) > 1.5 {
			t.Errorf("a part has %v rows of the class, want %v", got, want)
		}
	}
}

func TestCopiesBecomeWeights(t *testing.T) {
	set := Set(t, Input(40, false), 40)
	if Must(set.WithoutCopies(t.Context())) != set {
		t.Error("distinct rows were merged")
	}
	twice := make([]int, 80)
	for i := range twice {
		twice[i] = i % 40
	}
	wantClose(t, "the weights", Must(set.Of(set.Sample.Pick(twice)).WithoutCopies(t.Context())).Sample.W, slices.Repeat([]float64{2}, 40))
}
