package metric_test

import (
	"math"
	"testing"

	"github.com/golearnelm/elm/internal/assess/metric"
	"github.com/golearnelm/elm/internal/data/dense"
)

// The wanted figures are scikit-learn's. No row has the last label.
func TestLabels(t *testing.T) {
	signs := dense.Over([]float64{1, -1, -1, 1, 1, -1, -1, 1, -1, -1, -1, -1, 1, -1, -1}, 5, 3)
	p := dense.Over([]float64{.9, .2, .1, .4, .7, .2, .6, .5, .1, .1, .6, .3, .8, .1, .4}, 5, 3)
	tally := metric.NewLabels(3)
	for i := range p.Rows {
		tally.Add(dense.Row(signs, i), dense.Row(p, i), 1)
	}
	f, none := tally.Figures(), tally.Baseline()
	for name, pair := range map[string][2]float64{
		"micro F1": {f.MicroF1, 0.6}, "macro F1": {f.MacroF1, 0.38888888888888884}, "Hamming loss": {f.HammingLoss, 0.26666666666666666},
		"exact": {f.Exact, 0.4}, "AUC": {f.AUC, 0.8333333333333333}, "average precision": {f.AveragePrecision, 0.875},
		"log loss": {f.LogLoss, 0.3908285413371751}, "Brier": {f.Brier, 0.12266666666666669},
		"Hamming loss of no label": {none.HammingLoss, 5. / 15}, "exact of no label": {none.Exact, 0.2},
	} {
		if !(math.Abs(pair[0]-pair[1]) < 1e-12) {
			t.Errorf("%s is %v, want %v", name, pair[0], pair[1])
		}
	}
}
