package metric

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/stat"
)

func TestResidualsWithALargeMean(t *testing.T) {
	const rows, offset = 20000, 1e12
	var r Residuals
	for i := range rows {
		actual := offset + float64(4*(i%2)) // a variance of 4
		r.Add(actual, actual+1, 1)
	}
	if e := Summarise(r); e.RMSE != 1 || e.MAE != 1 || math.Abs(e.R2-0.75) > 1e-4 {
		t.Errorf("got %+v, want 1, 1 and 0.75", e)
	}
}

func TestSamplesAreEven(t *testing.T) {
	const rows, room = 50000, 5000
	var s sample
	var r Residuals
	for i := range rows {
		s.add(room, float64(i))
		r.Add(float64(i), 0, 1)
	}
	var drawn []float64
	for _, pair := range r.Pairs(room) {
		drawn = append(drawn, pair[0])
	}
	for _, places := range [][]float64{s.cells, drawn} {
		if mean := stat.Mean(places, nil); len(places) != room || math.Abs(mean/rows-0.5) > 0.02 {
			t.Errorf("the sample has %d rows, whose mean place is %v of %d", len(places), mean, rows)
		}
	}
}

func TestConstantTargets(t *testing.T) {
	var right, wrong Residuals
	right.Add(3, 3, 1)
	wrong.Add(3, 4, 1)
	if r2 := Summarise(right, wrong).R2; r2 != 0.5 {
		t.Errorf("R² is %v, want the mean of 1 and 0", r2)
	}
}
