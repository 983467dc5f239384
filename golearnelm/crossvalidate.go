package golearnelm

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/sjwhitworth/golearn/base"
	"gonum.org/v1/gonum/mat"

	"github.com/golearnelm/elm/internal/assess/metric"
	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/data/grid"
	"github.com/golearnelm/elm/internal/data/table"
	"github.com/golearnelm/elm/internal/split"
	"github.com/golearnelm/elm/internal/survey"
	"github.com/golearnelm/elm/sparsemodel"
)

// A Validation is the outcome of [CrossValidate].
type Validation struct {
	// Tested is the data's grid or, with a TimeColumn, a view of it without the
	// earliest period.
	Tested base.FixedDataGrid
	// Predictions has, for each row of Tested, the prediction of the model that did
	// not see it. Compare the two through [RMSE], [MAE], [R2] or golearn's
	// evaluation.GetConfusionMatrix.
	Predictions base.FixedDataGrid
	// Probabilities has a classifier's, with a row for each row of Tested and a column
	// for each of Classes. A class that a fold's training rows lacked has 0. With several
	// labels, there is a column for each of Labels instead.
	Probabilities   *mat.Dense
	Classes, Labels []string
	// Positive is the class that the estimator names as such, spelt as in Classes.
	Positive string
	// Evaluation has the figures of all the predictions together.
	Evaluation *Evaluation

	// Folds has the fold of each row of the data, from 0, or −1 if it is not tested.
	Folds []int
	// Scores has each fold's accuracy, its micro F1 for several labels, or its RMSE. Row
	// weights do not enter it.
	Scores []float64
	// Reports has the report of each fold's fit.
	Reports []Report
}

// CrossValidate fits an estimator's settings to all but one of so many folds of
// a grid, for each fold in turn, and predicts the rows left out. The seed deals
// the folds, which are stratified for a classifier. Auto settings are chosen anew
// without each fold. The estimator itself is not changed.
//
// If the estimator has a GroupColumn, each group is in one fold. If it has a
// TimeColumn, the rows fall into one more period than there are folds, and each
// period but the first is predicted from those before it.
//
// Progress has the stage "fold" before each fit.
func CrossValidate(ctx context.Context, e Estimator, g base.FixedDataGrid, folds int, seed int64, options ...Option) (*Validation, error) {
	v, err := crossValidate(ctx, e, g, folds, seed, options)
	return v, prefixed(err)
}

// A validator is a cross-validation under way. Its matrices and labels have a row for
// each row of the table.
type validator struct {
	Validation
	in      survey.Input
	targets []table.Column
	truth   dense.Matrix

	predicted      dense.Matrix       // a regressor's predictions, or a classifier's probabilities
	actual, labels []string           // a classifier's true and predicted labels
	last           *sparsemodel.Model // of the last fold, if there are several labels
}

func crossValidate(ctx context.Context, e Estimator, g base.FixedDataGrid, folds int, seed int64, options []Option) (*Validation, error) {
	if e == nil || reflect.ValueOf(e).Kind() == reflect.Pointer && reflect.ValueOf(e).IsNil() {
		return nil, errors.New("the estimator is nil")
	}
	t, err := openGrid(g)
	if err != nil {
		return nil, err
	}
	o, n, r := collect(options), t.Rows(), e.recipe(collect(nil))
	switch {
	case r.err != nil:
		return nil, r.err
	case folds < 2 || folds > n:
		return nil, fmt.Errorf("there are %d folds, but there must be from 2 to as many as the %d rows", folds, n)
	case o.weights != nil && len(o.weights) != n:
		return nil, fmt.Errorf("there are %d weights for %d rows", len(o.weights), n)
	}
	r.Input.Table, r.Input.Seed = t, seed
	v, err := newValidator(r.Input, folds)
	if err != nil {
		return nil, err
	}
	data := Data{table: func() (table.Table, error) { return t, nil }}
	for fold := range folds {
		if o.progress != nil {
			o.progress(Progress{"fold", fold, folds})
		}
		held, weights := v.split(fold, o.weights)
		f, err := fit(ctx, e, nil, data, append(slices.Clip(options), WithWeights(weights)))
		if err != nil {
			return nil, err
		}
		if err := v.test(f, held); err != nil {
			return nil, err
		}
	}
	return v.finish(g)
}

func newValidator(in survey.Input, folds int) (v *validator, err error) {
	v = &validator{in: in}
	_, v.targets, err = in.Roles(in.Table)
	if err != nil {
		return nil, err
	}
	read := readColumns
	if v.multiLabel() {
		read = readSigns
	}
	v.truth, err = read(in.Table, v.targets)
	if err != nil {
		return nil, err
	}
	var classes []float64
	width := len(v.targets)
	if in.Classify && !v.multiLabel() {
		classes, v.labels = v.truth.Data, make([]string, v.truth.Rows)
		for _, cell := range v.truth.Data {
			v.actual = append(v.actual, v.targets[0].Text(cell))
		}
		schema := survey.Schema{NumericClasses: !v.targets[0].Categorical}
		v.Classes = schema.WithClasses(v.actual, nil).Classes
		width = len(v.Classes)
		if err := survey.CheckClassCount(v.targets[0].Name, width); err != nil {
			return nil, err
		}
	}
	v.predicted = dense.New(v.truth.Rows, width)
	v.Folds, err = in.TestFolds(folds, classes)
	return v, err
}

// split lists a fold's rows, and returns weights that leave out those and their future.
func (v *validator) split(fold int, given []float64) (held []int, weights []float64) {
	weights = slices.Repeat([]float64{1}, len(v.Folds))
	copy(weights, given)
	for i, f := range v.Folds {
		if f == fold {
			held = append(held, i)
		}
		if f == fold || f > fold && v.in.Split.Time != "" {
			weights[i] = 0
		}
	}
	return held, weights
}

// test stores a fold's predictions, its score and its report.
func (v *validator) test(f *fitted, held []int) error {
	if v.multiLabel() {
		return v.testLabels(f, held)
	}
	scores, err := f.apply(v.in.Table, held, rawScores)
	if err != nil {
		return err
	}
	v.Reports = append(v.Reports, f.report())
	if !v.in.Classify {
		for k, i := range held {
			copy(dense.Row(v.predicted, i), dense.Row(scores, k))
		}
		v.Scores = append(v.Scores, evaluateNumbers(dense.PickRows(v.truth, held), scores).RMSE)
		return nil
	}
	probabilities, err := f.apply(v.in.Table, held, chances)
	if err != nil {
		return err
	}
	for own, class := range f.Model.Classes() {
		column := slices.Index(v.Classes, class)
		for k, i := range held {
			dense.Row(v.predicted, i)[column] = dense.Row(probabilities, k)[own]
		}
	}
	confusion := metric.NewConfusion(nil)
	for k, label := range decide(f.Model, scores) {
		v.labels[held[k]] = label
		confusion.Add(v.actual[held[k]], label)
	}
	v.Scores = append(v.Scores, confusion.Accuracy())
	v.Positive, _ = f.Model.Threshold()
	return nil
}

// finish gathers the tested rows of the data's grid.
func (v *validator) finish(g base.FixedDataGrid) (*Validation, error) {
	var tested []int
	for i, fold := range v.Folds {
		if fold != split.NoFold {
			tested = append(tested, i)
		}
	}
	v.Tested = g
	if len(tested) < len(v.Folds) {
		v.Tested = base.NewInstancesViewFromVisible(g, tested, g.AllAttributes())
	}
	var names []string
	for _, c := range v.targets {
		names = append(names, c.Name)
	}
	predicted := dense.PickRows(v.predicted, tested)
	if !v.in.Classify {
		v.Predictions, v.Evaluation = grid.Numbers(names, predicted), evaluateNumbers(dense.PickRows(v.truth, tested), predicted)
		return new(v.Validation), nil
	}
	t, err := grid.New(g)
	if err != nil {
		return nil, err
	}
	if v.multiLabel() {
		v.Predictions, v.Probabilities, v.Labels = labelGrid(v.last, t, predicted), dense.Wrap(predicted), names
		v.Evaluation = evaluateLabels(dense.PickRows(v.truth, tested), predicted)
		return new(v.Validation), nil
	}
	labels := dense.Pick(v.labels, tested)
	classes := slices.Compact(slices.Sorted(slices.Values(labels)))
	v.Predictions = grid.Classes(names[0], classes, !v.targets[0].Categorical, t.Attribute(names[0]), len(labels), func(i int) int {
		k, _ := slices.BinarySearch(classes, labels[i])
		return k
	})
	v.Probabilities = dense.Wrap(predicted)
	v.Evaluation = evaluateClasses(v.Classes, v.Positive, dense.Pick(v.actual, tested), labels, predicted)
	return new(v.Validation), nil
}
