package main

import (
	"fmt"

	"github.com/golearnelm/elm/internal/assess/metric"
	"github.com/golearnelm/elm/internal/data/table"
)

// scores are the figures that eval and cv have in common.
type scores struct {
	Task       table.Task `json:"task"`
	Rows       int        `json:"rows"`
	Unlabelled int        `json:"unlabelled_rows"`
	totals
	Baseline totals `json:"baseline"`
	*classDetails
	PerTarget []targetScores `json:"per_target,omitempty"`
	PerLabel  []classScore   `json:"per_label,omitempty"`
}

// totals has the figures over all rows, as far as they suit the task.
type totals struct {
	*labelScores
	*classScores
	*errorScores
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
	Confusion [][]int      `json:"confusion"`
}

type classScore struct {
	classCount
	Precision number `json:"precision"`
	Recall    number `json:"recall"`
	F1        number `json:"f1"`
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

// scores returns the figures for a file of so many rows.
func (t *tally) scores(rows int) scores {
	if t.labels != nil {
		return t.labelScores(rows)
	}
	var s scores
	if t.classes == nil {
		s.Task, s.Rows = table.Regression, t.residuals[0].Rows
		s.errorScores = newErrorScores(metric.Summarise(t.residuals...))
		s.Baseline.errorScores = newErrorScores(metric.Baseline(t.residuals...))
		for k, name := range t.targets {
			s.PerTarget = append(s.PerTarget, targetScores{name, newErrorScores(metric.Summarise(t.residuals[k]))})
		}
	} else {
		c, p := t.classes.Confusion, t.classes.Probabilities
		s.Task, s.Rows = table.Classification, c.Rows
		s.classScores = newClassScores(c.Accuracy(), p.Figures())
		s.Baseline.classScores = newClassScores(c.Commonest(), p.Baseline())
		s.classDetails = &classDetails{Positive: t.classes.Positive(), Confusion: c.Matrix()}
		for k, label := range c.Labels {
			n, precision, recall, f1 := c.Class(k)
			s.PerClass = append(s.PerClass, classScore{classCount{label, n}, number(precision), number(recall), number(f1)})
		}
	}
	s.Unlabelled = rows - s.Rows
	return s
}

func (s *scores) writeTotals(p *page) {
	p.row("rows", s.Rows)
	if s.Task == table.MultiLabel {
		s.writeLabelTotals(p)
		return
	}
	if s.Task == table.Regression {
		p.row()
		p.row("", "model", "the mean")
		p.row("RMSE", s.RMSE, s.Baseline.RMSE)
		p.row("MAE", s.MAE, s.Baseline.MAE)
		p.row("R²", s.R2, s.Baseline.R2)
		return
	}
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
		s.writeLabels(p)
	case len(s.PerTarget) > 1:
		p.row()
		p.row("target", "RMSE", "MAE", "R²")
		for _, t := range s.PerTarget {
			p.row(t.Name, t.RMSE, t.MAE, t.R2)
		}
	}
}

// writeClasses heads the confusion matrix's columns by number, to keep it narrow.
func (s *classDetails) writeClasses(p *page) {
	const widest = 40
	p.row()
	p.row("class", "rows", "precision", "recall", "F1")
	for _, c := range s.PerClass {
		p.row(c.Label, c.Rows, c.Precision.percent(), c.Recall.percent(), c.F1.percent())
	}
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
			row = append(row, n)
		}
		p.row(row...)
	}
}
