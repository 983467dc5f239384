package sparsemodel_test

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/sparsemodel"
)

// Every release must open the saved models and predict alike, so they are never
// written again. A new version of the format adds its own.
func TestSavedModelsStillPredictAlike(t *testing.T) {
	paths := must(filepath.Glob("../testdata/models/*.elm"))
	if len(paths) < 2 {
		t.Fatalf("the saved models are %v", paths)
	}
	for _, path := range paths {
		var cases []struct {
			Row                   map[string]string // a feature that is absent is missing
			Label                 string
			Scores, Probabilities []float64
			Intervals             []float64 // of 90%: the lower bounds, and then the upper
		}
		if err := json.Unmarshal(must(os.ReadFile(strings.TrimSuffix(path, ".elm")+".json")), &cases); err != nil || len(cases) == 0 {
			t.Fatalf("%s has %d cases: %v", path, len(cases), err)
		}
		m := must(sparsemodel.Load(path))
		tolerance := 1e-10
		if m.Precision() == sparsemodel.SinglePrecision || len(m.Features()[0].Tables) > 0 { // back ends round differently
			tolerance = 1e-5
		}
		for i, want := range cases {
			var row []float64
			for j, f := range m.Features() {
				switch text, ok := want.Row[f.Name]; {
				case !ok:
					row = append(row, math.NaN())
				case len(f.Categories) > 0:
					row = append(row, m.Category(j, text))
				default:
					row = append(row, must(strconv.ParseFloat(text, 64)))
				}
			}
			row = append(row, make([]float64, m.Width()-len(row))...)
			for j, f := range m.Features() {
				if m.Scored(j) {
					must(0, m.SetText(row, j, want.Row[f.Name]))
				}
			}
			label, scores, p := "", make([]float64, m.Outputs()), make([]float64, len(m.Classes()))
			if must(0, m.Scores(scores, row)); len(p) > 0 {
				label = must(m.Label(row))
				must(0, m.Probabilities(p, row))
			}
			if m.MultiLabel() {
				label, p = strings.Join(must(m.Labels(row)), ","), make([]float64, m.Outputs())
				must(0, m.Probabilities(p, row))
			}
			bounds := make([]float64, len(want.Intervals))
			if len(bounds) > 0 {
				must(0, m.RowIntervals(bounds[:len(scores)], bounds[len(scores):], scores, row, 0.9))
			}
			if !floats.EqualApprox(bounds, want.Intervals, tolerance) {
				t.Errorf("%s, case %d: the intervals %v, want %v", path, i, bounds, want.Intervals)
			}
			if label != want.Label || !floats.EqualApprox(scores, want.Scores, tolerance) || !floats.EqualApprox(p, want.Probabilities, tolerance) {
				t.Errorf("%s, case %d: %q, %v and %v, want %+v", path, i, label, scores, p, want)
			}
		}
	}
}
