package metric

import (
	"encoding/json"
	"os"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/data/dense"
)

// A reference is what testdata/reference.py has recorded from scikit-learn.
type reference struct {
	Classification []struct {
		Name               string
		Positive           int
		Actual             []int
		Probabilities      [][]float64
		Figures, Baseline  Figures
		Curve, Calibration [][]float64
		BestF1             float64
	}
	Regression struct {
		Actual, Predicted []float64
		Errors, Baseline  Errors
	}
}

func readReference(t *testing.T) (r reference) {
	t.Helper()
	text, err := os.ReadFile("testdata/reference.json")
	if err == nil {
		err = json.Unmarshal(text, &r)
	}
	if err != nil || len(r.Classification) == 0 {
		t.Fatal("there is no reference: ", err)
	}
	return r
}

func agree(t *testing.T, what string, got, want []float64) {
	t.Helper()
	if !floats.EqualApprox(got, want, 1e-9) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func (f Figures) list() []float64 { return []float64{f.AUC, f.AveragePrecision, f.LogLoss, f.Brier} }
func (e Errors) list() []float64  { return []float64{e.RMSE, e.MAE, e.R2} }

func TestProbabilitiesAgreeWithScikitLearn(t *testing.T) {
	for _, c := range readReference(t).Classification {
		t.Run(c.Name, func(t *testing.T) {
			p := NewProbabilities(len(c.Probabilities[0]), c.Positive)
			for i, actual := range c.Actual {
				p.Add(actual, c.Probabilities[i])
			}
			agree(t, "figures", p.Figures().list(), c.Figures.list())
			agree(t, "baseline", p.Baseline().list(), c.Baseline.list())

			first := slices.Collect(p.Rankings())[0]
			var curve, bins []float64
			for _, point := range first.Curve() {
				curve = append(curve, point.Threshold, point.Precision, point.Recall, point.FalsePositiveRate)
			}
			for _, bin := range first.Calibration() {
				bins = append(bins, bin.Predicted, bin.Observed)
			}
			agree(t, "curve", curve, slices.Concat(c.Curve...))
			agree(t, "calibration", bins, slices.Concat(c.Calibration...))

			threshold, promised := first.BestF1()
			decisions, answers := NewConfusion([]string{"yes"}), map[bool]string{true: "yes", false: "no"}
			for i, actual := range c.Actual {
				decisions.Add(answers[actual == first.Class], answers[c.Probabilities[i][first.Class] >= threshold])
			}
			_, _, _, reached := decisions.Class(0)
			agree(t, "the best F1, promised and reached", []float64{promised, reached}, []float64{c.BestF1, c.BestF1})
		})
	}
}

func TestErrorsAgreeWithScikitLearn(t *testing.T) {
	c := readReference(t).Regression
	rows := len(c.Actual) / 2
	targets := Compare(dense.Over(c.Actual, rows, 2), dense.Over(c.Predicted, rows, 2))
	agree(t, "errors", Summarise(targets...).list(), c.Errors.list())
	agree(t, "baseline", Baseline(targets...).list(), c.Baseline.list())
}
