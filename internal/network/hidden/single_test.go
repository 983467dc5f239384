package hidden

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
)

// sums returns the sums of the problem's rows in a precision.
func (p problem) sums(precision Precision, extra blas64.General, scale []float64) blas64.General {
	n := p.neurons + extra.Cols
	gram := blas64.General{Rows: n, Cols: n, Stride: n, Data: make([]float64, n*n)}
	p.Precision = precision
	p.Pack().Accumulate(upper(gram), p.x, extra, scale)
	return gram
}

// Neurons that hardly vary are where plain float32 fails: its error would be 1e-7 of
// their mean square, which here is 1e-2 of their variance.
func TestSingleSumsKeepSmallVariances(t *testing.T) {
	p := newProblem(Single, Sigmoid, shape{rows: 2500, inputs: 3, neurons: 10})
	floats.Scale(0.02, p.x.Data)
	ones := blas64.General{Rows: p.rows, Cols: 1, Stride: 1, Data: slices.Repeat([]float64{1}, p.rows)}
	variance := func(g blas64.General, j int) float64 {
		return row(g, j)[j] - math.Pow(row(g, j)[p.neurons], 2)/row(g, p.neurons)[p.neurons]
	}
	got, want := p.sums(Single, ones, nil), p.sums(Double, ones, nil)
	for j := range p.neurons {
		if g, w := variance(got, j), variance(want, j); !(math.Abs(g/w-1) < 1e-5) {
			t.Errorf("neuron %d has the variance %v, want %v", j, g, w)
		}
	}
}

func TestSingleSumsSuitAnyUnits(t *testing.T) {
	p := newProblem(Single, Sigmoid, shape{rows: 50, inputs: 3, neurons: 5})
	for _, unit := range []float64{1e-60, 1e60} {
		extra, scale := random(p.rng, p.rows, 2), row(random(p.rng, 1, p.rows), 0)
		floats.AddConst(2, extra.Data)
		floats.Scale(unit, extra.Data)
		floats.Scale(unit, scale)
		got, want := p.sums(Single, extra, scale), p.sums(Double, extra, scale)
		for i, w := range want.Data {
			if !(math.Abs(got.Data[i]-w) <= 1e-6*w) {
				t.Fatalf("in units of %v, sum %d is %v, want %v", unit, i, got.Data[i], w)
			}
		}
	}
}

func TestSingleSumsSurviveOverflow(t *testing.T) {
	p := newProblem(Single, ReLU, shape{rows: 3, inputs: 4, neurons: 30})
	floats.Scale(1e60, row(p.x, 1))
	got, want, h := p.sums(Single, p.x, nil), p.sums(Double, p.x, nil), random(p.rng, 3, 30)
	p.Pack().Forward(h, p.x)
	if !slices.Equal(got.Data, want.Data) || !floats.EqualApprox(row(h, 1), p.outputsFor(1), 1e-12) {
		t.Errorf("the sums or the outputs differ from those in double precision: %v", row(h, 1))
	}
}

func TestSingleScoresSurviveOverflow(t *testing.T) {
	p := newProblem(Single, ReLU, shape{rows: 3, inputs: 4, neurons: 30, outputs: 2})
	floats.Scale(1e60, row(p.x, 1))
	scores, want := random(p.rng, 3, 2), make([]float64, 2)
	p.Network(p.b, p.intercept).Scores(scores, p.x)
	p.Precision = Double
	p.Network(p.b, p.intercept).Score(want, row(p.x, 1))
	if !slices.Equal(row(scores, 1), want) {
		t.Errorf("the scores are %v, want %v", row(scores, 1), want)
	}
}

func TestSingleScoresSuitAnyUnits(t *testing.T) {
	for _, unit := range []float64{1e-200, 1, 1e200} {
		p := newProblem(Single, Sigmoid, shape{rows: 1, inputs: 4, neurons: 30, outputs: 1})
		floats.Scale(unit, p.b.Data)
		var got, want [1]float64
		intercept := []float64{1e9 * unit}
		p.Network(p.b, intercept).Score(got[:], row(p.x, 0))
		p.Precision = Double
		p.Network(p.b, intercept).Score(want[:], row(p.x, 0))
		if !(math.Abs(got[0]-want[0]) < 1e-5*unit) {
			t.Errorf("the score is %v, want %v", got, want)
		}
	}
}
