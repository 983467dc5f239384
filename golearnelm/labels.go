package golearnelm

import (
	"fmt"
	"math"
	"slices"

	"github.com/sjwhitworth/golearn/base"
	"gonum.org/v1/gonum/mat"

	"github.com/golearnelm/elm/internal/assess/metric"
	"github.com/golearnelm/elm/internal/data/cell"
	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/data/grid"
	"github.com/golearnelm/elm/internal/data/table"
	"github.com/golearnelm/elm/sparsemodel"
)

// This file has what a classifier does differently if a row has several labels.

// labelGrid returns the grid of the likelier answer for each of a model's labels.
func labelGrid(m *sparsemodel.Model, like *grid.Table, probabilities dense.Matrix) base.FixedDataGrid {
	var words []cell.YesNo
	for _, w := range m.YesNo() {
		words = append(words, cell.YesNo(w))
	}
	return grid.Labels(m.Targets(), words, like, probabilities)
}

// readSigns returns the cells of a table's label columns, as 1 and −1.
func readSigns(t table.Table, columns []table.Column) (dense.Matrix, error) {
	read, err := table.SelectSigns(t, columns, len(columns))
	signs := dense.New(t.Rows(), len(columns))
	for i := 0; i < t.Rows() && err == nil; i++ {
		err = read(dense.Row(signs, i), i)
		if k := slices.IndexFunc(dense.Row(signs, i), math.IsNaN); k >= 0 {
			err = fmt.Errorf("row %d, column %q: the target is missing", i+1, columns[k].Name)
		}
	}
	return signs, err
}

func evaluateLabels(signs, probabilities dense.Matrix) *Evaluation {
	figures := func(f metric.LabelFigures) Figures {
		return Figures{
			MicroF1: f.MicroF1, MacroF1: f.MacroF1, HammingLoss: f.HammingLoss,
			Accuracy: f.Exact, AUC: f.AUC, AveragePrecision: f.AveragePrecision, LogLoss: f.LogLoss, Brier: f.Brier,
		}
	}
	tally := metric.NewLabels(signs.Cols)
	for i := range signs.Rows {
		tally.Add(dense.Row(signs, i), dense.Row(probabilities, i))
	}
	return &Evaluation{Rows: tally.Rows, Figures: figures(tally.Figures()), Baseline: figures(tally.Baseline())}
}

// labelError is [testSet.errorOn] for several labels: their mean Brier score.
func (s *testSet) labelError(sample []int) func(x mat.Matrix) (float64, error) {
	signs := dense.PickRows(s.numbers, sample)
	return func(x mat.Matrix) (float64, error) {
		p, err := s.Model.BatchProbabilities(x)
		if err != nil {
			return 0, err
		}
		return metric.LabelBrier(signs, p.RawMatrix()), nil
	}
}

func (v *validator) multiLabel() bool { return v.in.Classify && len(v.targets) > 1 }

// testLabels is [validator.test] for several labels.
func (v *validator) testLabels(f *fitted, held []int) error {
	probabilities, err := f.apply(v.in.Table, held, chances)
	if err != nil {
		return err
	}
	for k, i := range held {
		copy(dense.Row(v.predicted, i), dense.Row(probabilities, k))
	}
	v.Reports, v.last = append(v.Reports, f.report()), f.Model
	v.Scores = append(v.Scores, evaluateLabels(dense.PickRows(v.truth, held), probabilities).MicroF1)
	return nil
}
