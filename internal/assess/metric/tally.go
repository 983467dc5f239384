package metric

import (
	"slices"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/data/table"
)

// Predictions are a model's answers for some rows.
type Predictions struct {
	// Numbers has a regression's predictions, or the probability of each class or label.
	Numbers dense.Matrix
	// Labels has a classification's decisions.
	Labels []string
	// Unlearnt, if not nil, marks the rows whose probabilities are not to be judged.
	Unlearnt []bool
}

// Pick returns those of the listed rows.
func (p Predictions) Pick(rows []int) Predictions {
	return Predictions{dense.PickRows(p.Numbers, rows), dense.Pick(p.Labels, rows), dense.Pick(p.Unlearnt, rows)}
}

// A Tally compares predictions with the truth, batch by batch. Of the sums below, it has
// those of its task.
type Tally struct {
	Goal
	// Rows counts the rows of positive weight, and Weight sums that.
	Rows   int
	Weight float64

	Residuals     []Residuals // by target
	Confusion     *Confusion
	Probabilities *Probabilities
	Labels        *Labels

	losses losses
}

// NewTally returns an empty tally. Its Positive is empty unless there are two classes.
func NewTally(g Goal) *Tally {
	t := &Tally{Goal: g}
	t.Positive = ""
	switch g.Task {
	case table.Regression:
		t.Residuals = make([]Residuals, len(g.Targets))
	case table.MultiLabel:
		t.Labels = NewLabels(len(g.Targets))
	case table.Classification:
		positive := slices.Index(g.Classes, g.Positive)
		if positive < 0 {
			positive = 1
		}
		if len(g.Classes) == 2 {
			t.Positive = g.Classes[positive]
		}
		t.Confusion, t.Probabilities = NewConfusion(g.Classes), NewProbabilities(len(g.Classes), positive)
	}
	return t
}

// Add counts some rows.
func (t *Tally) Add(truth Truth, p Predictions) {
	for _, i := range truth.Counted() {
		weight, predicted := truth.Weights[i], dense.Row(p.Numbers, i)
		t.Rows, t.Weight = t.Rows+1, t.Weight+weight
		switch t.Task {
		case table.Regression:
			for k, actual := range dense.Row(truth.Numbers, i) {
				t.Residuals[k].Add(actual, predicted[k], weight)
			}
			if !t.Loss.IsZero() {
				t.losses.add(t.Loss, truth, i, predicted)
			}
		case table.MultiLabel:
			t.Labels.Add(dense.Row(truth.Numbers, i), predicted, weight)
		case table.Classification:
			t.Confusion.Add(truth.Labels[i], p.Labels[i], weight)
			class := t.Confusion.index[truth.Labels[i]]
			if class >= len(t.Classes) {
				class = Unknown
			}
			if p.Unlearnt == nil || !p.Unlearnt[i] {
				t.Probabilities.Add(class, predicted, weight)
			}
		}
	}
}

// Score returns the one figure by which the task is judged: the accuracy, the micro F1,
// the goal's own loss, or else the RMSE.
func (t *Tally) Score() float64 {
	switch t.Task {
	case table.Classification:
		return t.Confusion.Accuracy()
	case table.MultiLabel:
		return t.Labels.Figures().MicroF1
	}
	if !t.Loss.IsZero() {
		return t.losses.sum / t.losses.weight
	}
	return Summarise(t.Residuals...).RMSE
}
