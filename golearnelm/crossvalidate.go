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
	// Evaluation has the figures of all the predictions together, by the rows' weights.
	Evaluation *Evaluation
	// Unlearnt, if not nil, marks the rows of Tested whose model had no rows of their class,
	// or of any other. They count in the accuracy, but not in the figures of the
	// probabilities. Notes then tells of them.
	Unlearnt []bool
	Notes    []string

	// Folds has the fold of each row of the data, from 0, or −1 if it is not tested.
	Folds []int
	// Scores has each fold's accuracy, its micro F1 for several labels, or its RMSE. For a
	// regressor that has a [Figures.Loss], it is that.
	Scores []float64
	// Settings are those that the last fold's model records.
	Settings map[string]string
	// Reports has the report of each fold's fit.
	Reports []Report
}

// CrossValidate fits an estimator's settings to all but one of so many folds of
// a grid, for each fold in turn, and predicts the rows left out. The seed draws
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

// A validator is a cross-validation under way. Its truth and its predictions have a row for
// each row of the table.
type validator struct {
	Validation
	in        survey.Input
	goal      metric.Goal
	truth     metric.Truth
	predicted metric.Predictions
	numeric   bool               // the classes are numbers
	last      *sparsemodel.Model // of the last fold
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
	v, err := newValidator(ctx, r.Input, metric.LossOf(r.Record), folds, o.weights)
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

func newValidator(ctx context.Context, in survey.Input, loss metric.Loss, folds int, weights []float64) (*validator, error) {
	_, targets, err := in.Roles(in.Table)
	if err != nil {
		return nil, err
	}
	v := &validator{in: in, goal: metric.Goal{Task: in.TaskOf(targets), WeightColumn: in.WeightColumn, Loss: loss}}
	for _, c := range targets {
		v.goal.Targets = append(v.goal.Targets, c.Name)
	}
	var classes []float64
	if v.goal.Task == table.Classification {
		classes, err = v.readClasses(targets[0])
	}
	if err != nil {
		return nil, err
	}
	v.truth, _, err = v.goal.Read(in.Table, 0, weights)
	if err != nil {
		return nil, err
	}
	v.predicted.Numbers = dense.New(in.Table.Rows(), max(len(v.Classes), len(targets)))
	v.Folds, err = in.TestFolds(ctx, folds, classes)
	if err != nil || classes == nil {
		return v, err
	}
	return v, v.findUnlearnt(folds)
}

// readClasses finds the classes, and returns each row's cell of the target.
func (v *validator) readClasses(target table.Column) ([]float64, error) {
	cells, err := readColumns(v.in.Table, []table.Column{target})
	if err != nil {
		return nil, err
	}
	var labels []string
	for _, cell := range cells.Data {
		labels = append(labels, target.Text(cell))
	}
	v.numeric = !target.Categorical
	schema := survey.Schema{NumericClasses: v.numeric}
	v.Classes = schema.WithClasses(labels, nil).Classes
	v.goal.Classes, v.predicted.Labels = v.Classes, make([]string, len(labels))
	return cells.Data, survey.CheckClassCount(target.Name, len(v.Classes))
}

// trains reports whether a row is among those that a fold's model is fitted to: neither in
// the fold, nor in its future.
func (v *validator) trains(fold, row int) bool {
	own := v.Folds[row]
	return own < fold || own > fold && v.in.Split.Time == ""
}

// split lists a fold's rows, and returns the weights to fit its model with.
func (v *validator) split(fold int, given []float64) (held []int, weights []float64) {
	weights = slices.Repeat([]float64{1}, len(v.Folds))
	copy(weights, given)
	for i, f := range v.Folds {
		if f == fold {
			held = append(held, i)
		}
		if !v.trains(fold, i) {
			weights[i] = 0
		}
	}
	return held, weights
}

// test stores a fold's predictions, its score and its report.
func (v *validator) test(f *fitted, held []int) error {
	own, err := f.predictions(v.in.Table, held)
	if err != nil {
		return err
	}
	for k, i := range held {
		if own.Labels != nil {
			v.predicted.Labels[i] = own.Labels[k]
		} else {
			copy(dense.Row(v.predicted.Numbers, i), dense.Row(own.Numbers, k))
		}
	}
	for j, class := range f.Model.Classes() { // which may be fewer than the data's
		column := slices.Index(v.Classes, class)
		for k, i := range held {
			dense.Row(v.predicted.Numbers, i)[column] = dense.Row(own.Numbers, k)[j]
		}
	}
	v.last, v.Settings = f.Model, f.Model.Settings()
	v.goal.Positive, _ = f.Model.Threshold()
	v.Reports, v.Scores = append(v.Reports, f.report()), append(v.Scores, v.tally(held).Score())
	return nil
}

func (v *validator) tally(rows []int) *metric.Tally {
	t := metric.NewTally(v.goal)
	t.Add(v.truth.Pick(rows), v.predicted.Pick(rows))
	return t
}

// finish gathers the tested rows of the data's grid.
func (v *validator) finish(g base.FixedDataGrid) (*Validation, error) {
	like, err := grid.New(g)
	if err != nil {
		return nil, err
	}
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
	p, names := v.predicted.Pick(tested), v.goal.Targets
	v.Evaluation, v.Positive, v.Unlearnt = newEvaluation(v.tally(tested)), v.goal.Positive, p.Unlearnt
	switch v.goal.Task {
	case table.Regression:
		v.Predictions = grid.Numbers(names, p.Numbers)
	case table.MultiLabel:
		v.Predictions, v.Probabilities, v.Labels = labelGrid(v.last, like, p.Numbers), dense.Wrap(p.Numbers), names
	case table.Classification:
		classes := slices.Compact(slices.Sorted(slices.Values(p.Labels)))
		v.Predictions = grid.Classes(names[0], classes, v.numeric, like.Attribute(names[0]), len(tested), func(i int) int {
			k, _ := slices.BinarySearch(classes, p.Labels[i])
			return k
		})
		v.Probabilities = dense.Wrap(p.Numbers)
	}
	return new(v.Validation), nil
}
