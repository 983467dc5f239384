package main

import (
	"fmt"

	"github.com/golearnelm/elm/cmd/elm/internal/chart"
	"github.com/golearnelm/elm/internal/assess/metric"
	"github.com/golearnelm/elm/internal/data/table"
)

// scores are the figures that eval and cv have in common.
type scores struct {
	Task       table.Task `json:"task"`
	Rows       int        `json:"rows"`
	Weight     number     `json:"weight"`
	Unlabelled int        `json:"unlabelled_rows"`
	totals
	Baseline totals `json:"baseline"`
	*classDetails
	PerTarget []targetScores `json:"per_target,omitempty"`
	PerLabel  []classScore   `json:"per_label,omitempty"`

	lossName string // of the model's own loss, if it has one
}

// totals has the figures over all rows, as far as they suit the task.
type totals struct {
	*labelScores
	*classScores
	*errorScores
	// Loss is the model's own, if that is not the squared error.
	Loss *number `json:"loss,omitempty"`
}

type classScores struct {
	Accuracy         number `json:"accuracy"`
	AUC              number `json:"auc"`
	AveragePrecision number `json:"average_precision"`
	LogLoss          number `json:"log_loss"`
	Brier            number `json:"brier"`
}

func newClassScores(accuracy float64, f metric.Figures) *classScores {
	return &classScores{number(accuracy), number(f.AUC), number(f.AveragePrecision), number(f.LogLoss), number(f.Brier)}
}

type classDetails struct {
	Positive  string       `json:"positive,omitempty"`
	PerClass  []classScore `json:"per_class"`
	Confusion [][]float64  `json:"confusion"`
}

// A classScore is that of a class or a label. Its rows are counted by their weights.
type classScore struct {
	Label     string  `json:"label"`
	Rows      float64 `json:"rows"`
	Precision number  `json:"precision"`
	Recall    number  `json:"recall"`
	F1        number  `json:"f1"`
}

func newClassScore(label string, r metric.Retrieval) classScore {
	return classScore{label, r.Weight, number(r.Precision), number(r.Recall), number(r.F1)}
}

type labelScores struct {
	MicroF1     number `json:"micro_f1"`
	MacroF1     number `json:"macro_f1"`
	HammingLoss number `json:"hamming_loss"`
}

func newLabelTotals(f metric.LabelFigures) totals {
	return totals{classScores: newClassScores(f.Exact, f.Figures), labelScores: &labelScores{number(f.MicroF1), number(f.MacroF1), number(f.HammingLoss)}}
}

type errorScores struct {
	RMSE number `json:"rmse"`
	MAE  number `json:"mae"`
	R2   number `json:"r2"`
}

func newErrorScores(e metric.Errors) *errorScores {
	return &errorScores{number(e.RMSE), number(e.MAE), number(e.R2)}
}

type targetScores struct {
	Name string `json:"name"`
	*errorScores
}

func newScores(t *metric.Tally, unlabelled int) scores {
	s := scores{Task: t.Task, Rows: t.Rows, Weight: number(t.Weight), Unlabelled: unlabelled}
	switch t.Task {
	case table.Regression:
		s.errorScores = newErrorScores(metric.Summarise(t.Residuals...))
		s.Baseline.errorScores = newErrorScores(metric.Baseline(t.Residuals...))
		if !t.Loss.IsZero() {
			model, baseline := t.OwnLoss()
			s.lossName, s.Loss, s.Baseline.Loss = t.Loss.Name, new(number(model)), new(number(baseline))
		}
		for k, name := range t.Targets {
			s.PerTarget = append(s.PerTarget, targetScores{name, newErrorScores(metric.Summarise(t.Residuals[k]))})
		}
	case table.MultiLabel:
		s.totals, s.Baseline = newLabelTotals(t.Labels.Figures()), newLabelTotals(t.Labels.Baseline())
		for k, name := range t.Targets {
			s.PerLabel = append(s.PerLabel, newClassScore(name, t.Labels.Label(k)))
		}
	case table.Classification:
		c, p := t.Confusion, t.Probabilities
		s.classScores = newClassScores(c.Accuracy(), p.Figures())
		s.Baseline.classScores = newClassScores(c.Commonest(), p.Baseline())
		s.classDetails = &classDetails{Positive: t.Positive, Confusion: c.Matrix()}
		for k, label := range c.Labels {
			s.PerClass = append(s.PerClass, newClassScore(label, c.Class(k)))
		}
	}
	return s
}

// noteSample tells if there were more rows than the tally can rank.
func (a *app) noteSample(t *metric.Tally) {
	if t.Probabilities == nil {
		return
	}
	if rows, sampled := t.Probabilities.Ranked(); sampled {
		a.note("the AUC and the average precision are those of a sample of %s", count(rows, "row"))
	}
}

func (s *scores) writeTotals(p *page) {
	p.row("rows", s.Rows)
	if s.Weight != number(s.Rows) {
		p.row("their weight", s.Weight)
	}
	switch s.Task {
	case table.Regression:
		s.writeErrorTotals(p)
	case table.MultiLabel:
		s.writeLabelTotals(p)
	case table.Classification:
		s.writeClassTotals(p)
	}
}

func (s *scores) writeErrorTotals(p *page) {
	p.row()
	if s.Loss != nil {
		p.row("", "model", "the best constant")
		p.row(s.lossName, *s.Loss, *s.Baseline.Loss)
		p.row()
	}
	p.row("", "model", "the mean")
	p.row("RMSE", s.RMSE, s.Baseline.RMSE)
	p.row("MAE", s.MAE, s.Baseline.MAE)
	p.row("R²", s.R2, s.Baseline.R2)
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

func (s *scores) writeClassTotals(p *page) {
	if s.Positive != "" {
		p.row("positive class", s.Positive)
	}
	p.row()
	p.row("", "model", "the commonest class")
	p.row("accuracy", s.Accuracy.percent(), s.Baseline.Accuracy.percent())
	p.row("AUC", s.AUC, s.Baseline.AUC)
	p.row("average precision", s.AveragePrecision, s.Baseline.AveragePrecision)
	p.row("log loss", s.LogLoss, s.Baseline.LogLoss)
	p.row("Brier score", s.Brier, s.Baseline.Brier)
}

func (s *scores) writeDetails(p *page) {
	switch {
	case s.Task == table.Classification:
		s.writeClasses(p)
	case s.Task == table.MultiLabel:
		writeRetrievals(p, "label", s.PerLabel)
	case len(s.PerTarget) > 1:
		p.row()
		p.row("target", "RMSE", "MAE", "R²")
		for _, t := range s.PerTarget {
			p.row(t.Name, t.RMSE, t.MAE, t.R2)
		}
	}
}

func writeRetrievals(p *page, of string, each []classScore) {
	p.row()
	p.row(of, "rows", "precision", "recall", "F1")
	for _, c := range each {
		p.row(c.Label, chart.Count(c.Rows), c.Precision.percent(), c.Recall.percent(), c.F1.percent())
	}
}

// writeClasses heads the confusion matrix's columns by number, to keep it narrow.
func (s *classDetails) writeClasses(p *page) {
	const widest = 40
	writeRetrievals(p, "class", s.PerClass)
	p.row()
	if len(s.PerClass) > widest {
		p.row("The confusion matrix is too wide to print; --json has it.")
		return
	}
	heading := []any{`actual \ predicted`}
	for k := range s.PerClass {
		heading = append(heading, fmt.Sprintf("(%d)", k+1))
	}
	p.row(heading...)
	for k, counts := range s.Confusion {
		row := []any{fmt.Sprint(heading[k+1], " ", s.PerClass[k].Label)}
		for _, n := range counts {
			row = append(row, chart.Count(n))
		}
		p.row(row...)
	}
}
