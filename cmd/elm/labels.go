package main

import (
	"math"
	"slices"

	"github.com/sjwhitworth/golearn/base"
	"gonum.org/v1/gonum/mat"

	"github.com/golearnelm/elm/internal/assess/metric"
	"github.com/golearnelm/elm/internal/data/grid"
	"github.com/golearnelm/elm/internal/data/table"
	"github.com/golearnelm/elm/sparsemodel"
)

// This file has what the commands do differently for --task multilabel.

// yesNoOutput has the answer for each label.
func yesNoOutput(m *sparsemodel.Model) output {
	words := m.YesNo()
	return output{m.Targets(), func(x mat.Matrix) (appendRow, error) {
		scores, err := m.BatchScores(x)
		return func(record []string, i int) ([]string, error) {
			for k, score := range scores.RawRowView(i) {
				word := words[k].No
				if score > 0 {
					word = words[k].Yes
				}
				record = append(record, spreadsheetCell(word))
			}
			return record, nil
		}, err
	}}
}

func newLabelTally(targets []string) *tally {
	return &tally{targets: targets, labels: metric.NewLabels(len(targets))}
}

// addYesNo counts the rows that have an answer for every label.
func (t *tally) addYesNo(truth base.FixedDataGrid, probabilities *mat.Dense) error {
	rows, err := grid.New(truth)
	if err != nil {
		return err
	}
	columns, signs := make([]table.Column, len(t.targets)), make([]float64, len(t.targets))
	for k, name := range t.targets {
		columns[k].Name = name
	}
	read, err := table.SelectSigns(rows, columns, len(columns))
	for i := 0; i < rows.Rows() && err == nil; i++ {
		err = read(signs, i)
		if !slices.ContainsFunc(signs, math.IsNaN) {
			t.labels.Add(signs, probabilities.RawRowView(i))
		}
	}
	return err
}

type labelScores struct {
	MicroF1     number `json:"micro_f1"`
	MacroF1     number `json:"macro_f1"`
	HammingLoss number `json:"hamming_loss"`
}

func newLabelTotals(f metric.LabelFigures) totals {
	return totals{classScores: newClassScores(f.Exact, f.Figures), labelScores: &labelScores{number(f.MicroF1), number(f.MacroF1), number(f.HammingLoss)}}
}

// labelScores is [tally.scores] for several labels.
func (t *tally) labelScores(rows int) scores {
	l := t.labels
	s := scores{Task: table.MultiLabel, Rows: l.Rows, Unlabelled: rows - l.Rows, totals: newLabelTotals(l.Figures()), Baseline: newLabelTotals(l.Baseline())}
	for k, name := range t.targets {
		n, precision, recall, f1 := l.Label(k)
		s.PerLabel = append(s.PerLabel, classScore{classCount{name, n}, number(precision), number(recall), number(f1)})
	}
	return s
}

func (s *scores) writeLabelTotals(p *page) {
	p.row()
	p.row("", "model", "no label")
	p.row("micro F1", s.MicroF1, s.Baseline.MicroF1)
	p.row("macro F1", s.MacroF1, s.Baseline.MacroF1)
	p.row("Hamming loss", s.HammingLoss, s.Baseline.HammingLoss)
	p.row("all labels right", s.Accuracy.percent(), s.Baseline.Accuracy.percent())
	p.row("mean AUC", s.AUC, s.Baseline.AUC)
	p.row("mean log loss", s.LogLoss, s.Baseline.LogLoss)
}

func (s *scores) writeLabels(p *page) {
	p.row()
	p.row("label", "rows", "precision", "recall", "F1")
	for _, c := range s.PerLabel {
		p.row(c.Label, c.Rows, c.Precision.percent(), c.Recall.percent(), c.F1.percent())
	}
}
