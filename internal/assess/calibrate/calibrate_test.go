package calibrate

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/encode"
	"github.com/golearnelm/elm/parallel"
)

func TestProbabilities(t *testing.T) {
	for _, c := range []struct {
		scores, want []float64
		best         int
	}{
		{[]float64{-3}, []float64{1}, 0},
		{[]float64{1}, []float64{0.2, 0.8}, 1},
		{[]float64{0, 2, 1}, []float64{1. / 7, 4. / 7, 2. / 7}, 1},
		{[]float64{-math.MaxFloat64}, []float64{1, 0}, 0},
		{[]float64{1e-300}, []float64{0.5, 0.5}, 1}, // too close for the exponential to tell
		{[]float64{-1e308, 1e308, 1e308}, []float64{0, 0.5, 0.5}, 1},
	} {
		got := make([]float64, len(c.want))
		Link{Sharpness: math.Ln2}.Probabilities(got, got[:copy(got, c.scores)])
		others := slices.Delete(slices.Clone(got), c.best, c.best+1)
		if !floats.EqualApprox(got, c.want, 1e-15) || slices.Max(append(others, 0)) >= got[c.best] {
			t.Errorf("the scores %v give %v, want %v", c.scores, got, c.want)
		}
	}
}

// draw returns random scores, and targets whose true sharpness is the given one.
// Adding Gumbel noise and taking the largest samples from a softmax.
func draw(rows, classes int, sharpness float64) (scores, targets dense.Matrix) {
	random, noisy := rand.New(rand.NewPCG(1, 1)), make([]float64, classes)
	scores, targets = dense.New(rows, encode.Outputs(classes)), dense.New(rows, encode.Outputs(classes))
	for i := range rows {
		row := dense.Row(scores, i)
		for k := range row {
			row[k] = random.NormFloat64() / 2
		}
		expand(noisy, row)
		for k, s := range noisy {
			noisy[k] = sharpness*s - math.Log(random.ExpFloat64())
		}
		encode.Class(dense.Row(targets, i), floats.MaxIdx(noisy), classes)
	}
	return scores, targets
}

func fit(t *testing.T, scores, targets dense.Matrix, weights []float64, classes int) float64 {
	sharpness, err := Fit(t.Context(), parallel.Alone(), scores, targets, weights, classes)
	if err != nil {
		t.Fatal(err)
	}
	return sharpness
}

func TestFitRecoversTheSharpness(t *testing.T) {
	for _, classes := range []int{2, 5} {
		for _, want := range []float64{0.5, 3, 10} {
			scores, targets := draw(10000, classes, want)
			if got := fit(t, scores, targets, nil, classes); math.Abs(got/want-1) > 0.1 {
				t.Errorf("%d classes: the sharpness is %g, want %g", classes, got, want)
			}
		}
	}
}

func TestFitWithoutEvidence(t *testing.T) {
	// Eight right answers give Laplace's 9 in 10, whose odds are exp(2·sharpness).
	ones := dense.Over(slices.Repeat([]float64{1}, 8), 8, 1)
	if got, want := fit(t, ones, ones, nil, 2), math.Log(9)/2; math.Abs(got/want-1) > 0.01 {
		t.Errorf("perfect scores give %g, want %g", got, want)
	}
	if got := fit(t, dense.New(8, 1), ones, nil, 2); !(got > 0 && got <= Default) {
		t.Errorf("scores of zero give %g", got)
	}
	if none := dense.New(0, 1); fit(t, none, none, nil, 2) != Default || fit(t, ones, ones, nil, 1) != Default {
		t.Error("no rows or one class do not give the default")
	}
}

func TestFitOnWeightsAndRanks(t *testing.T) {
	scores, targets := draw(3000, 3, 4)
	weights := slices.Repeat([]float64{5}, 3000)
	want := fit(t, scores, targets, nil, 3)
	bounds := []int{0, 0, 700, 3000} // the first rank has no rows
	err := parallel.Run(t.Context(), 3, func(ctx context.Context, r parallel.Reducer) error {
		lo, hi := bounds[r.Rank()], bounds[r.Rank()+1]
		got, err := Fit(ctx, r, dense.Rows(scores, lo, hi), dense.Rows(targets, lo, hi), weights[lo:hi], 3)
		if math.Abs(got/want-1) > 1e-9 {
			t.Errorf("rank %d has %g, want %g", r.Rank(), got, want)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}

	floats.Scale(-1, dense.Rows(scores, 2000, 3000).Data)
	clear(weights[2000:])
	if got := fit(t, scores, targets, weights, 3); math.Abs(got/want-1) > 0.1 {
		t.Errorf("wrong rows of no weight move the sharpness from %g to %g", want, got)
	}
}
