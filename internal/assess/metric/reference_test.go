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
		Weights            []float64
		Probabilities      [][]float64
		Figures, Baseline  Figures
		Curve, Calibration [][]float64
		BestF1             float64
	}
	Regression []struct {
		Actual, Predicted, Weights []float64
		Errors, Baseline           Errors
	}
	Labels struct {
		Signs, Probabilities [][]float64
		Weights              []float64
		Figures              LabelFigures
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
				p.Add(actual, c.Probabilities[i], c.Weights[i])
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
				decisions.Add(answers[actual == first.Class], answers[c.Probabilities[i][first.Class] >= threshold], c.Weights[i])
			}
			reached := decisions.Class(0).F1
			agree(t, "the best F1, promised and reached", []float64{promised, reached}, []float64{c.BestF1, c.BestF1})
		})
	}
}

func TestErrorsAgreeWithScikitLearn(t *testing.T) {
	for _, c := range readReference(t).Regression {
		rows, tally := len(c.Weights), NewTally(Goal{Targets: []string{"a", "b"}})
		tally.Add(Truth{Numbers: dense.Over(c.Actual, rows, 2), Weights: c.Weights}, Predictions{Numbers: dense.Over(c.Predicted, rows, 2)})
		agree(t, "errors", Summarise(tally.Residuals...).list(), c.Errors.list())
		agree(t, "baseline", Baseline(tally.Residuals...).list(), c.Baseline.list())
	}
}

func TestWeightedLabelsAgreeWithScikitLearn(t *testing.T) {
	c, tally := readReference(t).Labels, NewLabels(3)
	for i, weight := range c.Weights {
		tally.Add(c.Signs[i], c.Probabilities[i], weight)
	}
	list := func(f LabelFigures) []float64 { return append(f.list(), f.MicroF1, f.MacroF1, f.HammingLoss, f.Exact) }
	agree(t, "figures", list(tally.Figures()), list(c.Figures))
}
