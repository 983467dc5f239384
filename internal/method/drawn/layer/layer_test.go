package layer

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/survey/surveytest"
)

func TestALargerLayerExtendsASmallerOne(t *testing.T) {
	set := surveytest.Set(t, surveytest.Input(10, false), 10)
	small, large := Random{Count: 3}.Family(set, 2).At(set, 1).Layer, Random{Count: 50}.Family(set, 2).At(set, 1).Layer
	if !slices.Equal(small.Weights.Data, large.Weights.Data[:12]) || !slices.Equal(small.Bias, large.Bias[:3]) {
		t.Error("the first neurons differ")
	}
	if w := large.Weights.Data; slices.Min(w) < -1 || slices.Min(w) > -0.9 || slices.Max(w) > 1 || slices.Min(large.Bias) < 0 || slices.Max(large.Bias) > 1 {
		t.Errorf("the layer is not the papers': %+v", large)
	}
}

func TestThinningKeepsTheLargestWeightsAtTheExpectedNorm(t *testing.T) {
	weights := []float64{0.1, -0.9, 0.5, -0.2, 0.3, 0.05}
	thin(weights, 1)
	if want := []float64{0, -math.Sqrt2, 0, 0, 0, 0}; !floats.EqualApprox(weights, want, 1e-12) {
		t.Errorf("got %v, want %v", weights, want)
	}
}

func TestProjectionKeepsWhatTheRowsCanSee(t *testing.T) {
	rows := dense.Over([]float64{1, 1, 0, 2, 2, 0}, 2, 3)
	got := newSpan(rows).Project(dense.Over([]float64{3, 1, 7}, 1, 3))
	if want := []float64{2, 2, 0}; !floats.EqualApprox(got.Data, want, 1e-6) {
		t.Errorf("got %v, want %v", got.Data, want)
	}
}
