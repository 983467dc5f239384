package metric

import (
	"math"
	"testing"
)

func TestClassesThatAreUnknownOrAbsent(t *testing.T) {
	p := NewProbabilities(3, 0)
	p.Add(0, []float64{0.5, 0.25, 0.25}, 1)
	p.Add(1, []float64{0.25, 0.5, 0.25}, 1)
	p.Add(Unknown, []float64{0.75, 0.25, 0}, 1)
	// Class 0 ranks second of three and class 1 first. No row has class 2.
	agree(t, "figures", p.Figures().list(), []float64{0.75, 0.75, (2 + 52) * math.Ln2 / 3, (0.375 + 0.375 + 1.625) / 3})
	agree(t, "baseline", p.Baseline().list(), []float64{0.5, 1.0 / 3, math.Log(3), 2.0 / 3})
}

func TestOneClassCannotBeRanked(t *testing.T) {
	p := NewProbabilities(2, 1)
	p.Add(1, []float64{0.5, 0.5}, 1)
	if f := p.Figures(); !math.IsNaN(f.AUC) || !math.IsNaN(f.AveragePrecision) || f.Brier != 0.25 || !math.IsNaN(p.Baseline().AUC) {
		t.Errorf("got %+v, and the baseline %+v", f, p.Baseline())
	}
}

func TestLongCurvesAreThinned(t *testing.T) {
	const rows = 20000
	p := NewProbabilities(2, 1)
	for i := range rows {
		p.Add(i%2, []float64{1 - float64(i)/rows, float64(i) / rows}, 1)
	}
	for r := range p.Rankings() {
		curve := r.Curve()
		if last := curve[len(curve)-1]; len(curve) < 1500 || len(curve) > 2002 || last.Recall != 1 || last.FalsePositiveRate != 1 {
			t.Errorf("the curve has %d points, and ends at %+v", len(curve), last)
		}
	}
}
