package score

import (
	"math"
	"testing"
)

func TestResidualsWithALargeMean(t *testing.T) {
	const rows, offset = 4 * sampleSize, 1e12
	var r Residuals
	for i := range rows {
		actual := offset + float64(4*(i%2)) // a variance of 4
		r.Add(actual, actual+1)
	}
	if rmse, mae, r2 := Summarise(r); rmse != 1 || mae != 1 || math.Abs(r2-0.75) > 1e-4 {
		t.Errorf("got %v, %v and %v, want 1, 1 and 0.75", rmse, mae, r2)
	}
}

func TestSampleIsEven(t *testing.T) {
	const rows = 10 * sampleSize
	var r Residuals
	for i := range rows {
		r.Add(float64(i), 0)
	}
	var mean float64
	for _, pair := range r.Sample {
		mean += pair[0] / sampleSize
	}
	if len(r.Sample) != sampleSize || math.Abs(mean/rows-0.5) > 0.02 {
		t.Errorf("the sample has %d rows, whose mean place is %v of %d", len(r.Sample), mean, rows)
	}
}

func TestConstantTargets(t *testing.T) {
	var right, wrong Residuals
	right.Add(3, 3)
	wrong.Add(3, 4)
	if _, _, r2 := Summarise(right, wrong); r2 != 0.5 {
		t.Errorf("R² is %v, want the mean of 1 and 0", r2)
	}
}
