package golearnelm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/golearnelm/elm/internal/data/advice"
	"github.com/golearnelm/elm/internal/data/table"
	"github.com/golearnelm/elm/internal/survey"
	"github.com/golearnelm/elm/internal/train"
)

var errNilContext = errors.New("the context is nil")

// fit runs an estimator's job on the data. If there is an earlier fit, the data adds
// to its rows.
func fit(ctx context.Context, e Estimator, earlier *fitted, data Data, list []Option) (*fitted, error) {
	if ctx == nil {
		return nil, errNilContext
	}
	o := collect(list)
	r := e.recipe(o)
	if err := cmp.Or(r.err, o.check(data), ctx.Err()); err != nil {
		return nil, err
	}
	if err := data.read(&r.Input, o); err != nil {
		return nil, err
	}
	found := watch(&r.Input)
	softScores, lambda2 := r.softScores, r.lambda2 // so that r does not keep the rows, which a fit may release
	var outcome *train.Fitted
	var err error
	switch {
	case earlier != nil:
		outcome, err = r.Update(ctx, earlier.Fitted, data.statistics.get(), o.forget)
	case data.statistics != nil:
		outcome, err = r.Resume(ctx, *data.statistics.get())
	default:
		outcome, err = r.Fit(ctx)
	}
	if err != nil {
		return nil, err
	}
	f := newFitted(outcome, softScores)
	f.lambda2, f.origin = lambda2, *found
	return f, nil
}

// check refuses the options that do not suit each other, or the data.
func (o options) check(data Data) error {
	switch {
	case o.group.Size() > 1 && (o.folds != nil || data.statistics != nil):
		return errors.New("a fit across ranks takes neither WithFolds nor statistics")
	case !(o.forget > 0 && o.forget <= 1):
		return advice.Errorf("%v is %v, but must be above 0 and at most 1", setting("WithForgetting"), o.forget)
	case data.statistics != nil && o.weights != nil:
		return errors.New("statistics have no rows left to weigh; give WithWeights when the rows are added")
	case data.statistics != nil && data.statistics.get() == nil:
		return errNoStatistics
	case o.folds != nil && (len(o.folds) == 0 || slices.Min(o.folds) < 0 || slices.Max(o.folds) >= 1000 || slices.Min(o.folds) == slices.Max(o.folds)):
		return errors.New("WithFolds needs at least two folds, numbered from 0 to at most 999")
	}
	return nil
}

// read completes the pipeline's input with the data and the options.
func (d Data) read(in *survey.Input, o options) (err error) {
	var mu sync.Mutex
	in.Source, in.Weights, in.Folds, in.Group = d.stream, o.weights, o.folds, o.group
	in.Progress = func(stage string, done, total int) {
		if o.progress != nil {
			mu.Lock()
			defer mu.Unlock()
			o.progress(Progress{stage, done, total})
		}
	}
	switch {
	case d.table != nil:
		in.Table, err = d.table()
		in.Source = table.One(in.Table)
	case d.stream == nil && d.statistics == nil:
		err = errors.New("there is no data")
	}
	if err == nil && o.folds != nil && (in.Table == nil || len(o.folds) != in.Table.Rows()) {
		return fmt.Errorf("WithFolds has %d folds, but needs one for each row of a grid or matrix, and cannot fit a stream", len(o.folds))
	}
	return err
}
