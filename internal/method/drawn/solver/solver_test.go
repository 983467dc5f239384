package solver

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/survey"
	"github.com/golearnelm/elm/optim"
	"github.com/golearnelm/elm/parallel"
)

func TestAConstantNeuronFindsTheMeanOrTheMedian(t *testing.T) {
	rows := optim.Rows{H: mat.NewDense(5, 1, slices.Repeat([]float64{1}, 5)), T: mat.NewDense(5, 1, []float64{1, 2, 3, 4, 90})}
	p, err := optim.FromRows(rows, false)
	if err != nil {
		t.Fatal(err)
	}
	for l, want := range map[Solver]float64{LeastSquares{}: 20, LeastSquares{Budget: 1}: 20, LeastAbsolute{}: 3} {
		r, err := Solve(t.Context(), parallel.Alone(), l, p, optim.Penalty{C: 1e4, Lambda2: 1}, optim.Settings{Tolerance: 1e-7})
		if err != nil || math.Abs(r.B.At(0, 0)-want) > 1e-2 {
			t.Errorf("%#v gives %+v (%v), want %v", l, r, err, want)
		}
	}
}

func TestOnlyOutliersLoseWeight(t *testing.T) {
	residuals := dense.Over([]float64{-1, -0.5, 0, 0.5, 1, 40}, 1, 6)
	got := OutlierWeights(residuals, survey.Block{W: []float64{1, 1, 2, 1, 1, 1}}, 0)
	if !slices.Equal(got[:5], []float64{1, 1, 2, 1, 1}) || got[5] > 1e-7 {
		t.Errorf("got the weights %v", got)
	}
}
