package main

import (
	"fmt"
	"math"
	"slices"

	"github.com/sjwhitworth/golearn/base"
	"gonum.org/v1/gonum/mat"

	"github.com/golearnelm/elm/internal/assess/metric"
)

// maxLabels bounds the confusion matrix: a model's classes, and as many others.
const maxLabels = 2000

// A tally compares predictions with the targets of the rows that have them.
type tally struct {
	targets   []string
	classes   *metric.Classification // nil unless there is one class column
	labels    *metric.Labels         // nil unless there are several
	residuals []metric.Residuals
}

// newTally returns a regressor's tally if there are no classes.
func newTally(targets, classes []string, positive string) *tally {
	if len(classes) > 0 {
		return &tally{targets: targets, classes: metric.NewClassification(classes, positive)}
	}
	return &tally{targets: targets, residuals: make([]metric.Residuals, len(targets))}
}

func (t *tally) addLabels(truth base.FixedDataGrid, predicted []string, probabilities *mat.Dense) error {
	actual, err := labelsOf(truth, t.targets[0])
	for i, label := range actual {
		if label != noLabel {
			t.classes.Add(label, predicted[i], probabilities.RawRowView(i))
		}
	}
	if len(t.classes.Confusion.Labels) > maxLabels {
		return fmt.Errorf("the target %q has more than %d values, which cannot be the model's classes", t.targets[0], maxLabels)
	}
	return err
}

func (t *tally) addNumbers(truth base.FixedDataGrid, predicted *mat.Dense) error {
	actual, err := numbersOf(truth, t.targets)
	if err != nil {
		return err
	}
	for i := range actual.RawMatrix().Rows {
		if row := actual.RawRowView(i); !slices.ContainsFunc(row, math.IsNaN) {
			for k, v := range row {
				t.residuals[k].Add(v, predicted.At(i, k))
			}
		}
	}
	return nil
}

// noteSample says if there were more rows than the tally can rank.
func (a *app) noteSample(t *tally) {
	if c := t.classes; c != nil && c.Probabilities.Ranked() < c.Confusion.Rows {
		a.note("the AUC and the average precision are those of a sample of %s", count(c.Probabilities.Ranked(), "row"))
	}
}
