package golearnelm

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/golearnelm/elm/internal/calibrate"
	"github.com/golearnelm/elm/internal/pipeline"
	"github.com/golearnelm/elm/internal/tune"
	"github.com/golearnelm/elm/optim"
	"github.com/golearnelm/elm/parallel"
)

// A job is one run of the pipeline: survey the data, choose the settings, solve,
// calibrate, and assemble the model.
type job struct {
	recipe
	options
	ctx    context.Context
	space  tune.Space
	in     pipeline.Input
	report Report
}

// A solution is what a solver makes of a choice.
type solution struct {
	*optim.Result
	sharpness float64 // 0 until it is calibrated
}

var errNilContext = errors.New("the context is nil")

// newJob checks all that can be checked before any work.
func (r recipe) newJob(ctx context.Context, data Data, list []Option) (*job, error) {
	if ctx == nil {
		return nil, errNilContext
	}
	j := &job{recipe: r, options: collect(list), ctx: ctx}
	if err := j.check(); err != nil {
		return nil, err
	}
	if j.shards != nil && j.group.Size() > 1 {
		j.shards.Shards = j.group.Size()
	}
	j.space = j.recipe.space()
	if err := errors.Join(j.checkOptions(data), ctx.Err()); err != nil {
		return nil, err
	}
	in, t, err := data.input(j.options)
	if err != nil {
		return nil, err
	}
	in.Classify, in.WeightColumn, in.Seed = j.classes != nil, j.WeightColumn, j.Seed
	j.in, j.space.Solver.Progress = in, func(iteration int, _ float64) { in.Progress("solving", iteration, 0) }
	if j.folds != nil {
		if t == nil || len(j.folds) != t.Rows() {
			return nil, fmt.Errorf("WithFolds has %d folds, but needs one for each row of a grid or matrix", len(j.folds))
		}
		j.space.Given = j.folds
		j.space.Folds = 1 + slices.Max(j.folds)
	}
	if t != nil {
		rows := t.Rows()
		for _, w := range j.weights {
			if w == 0 {
				rows--
			}
		}
		err = j.checkSize(max(rows, 1), max(len(t.Columns())-1, 1), 1)
	}
	return j, err
}

func (r recipe) fit(ctx context.Context, data Data, options []Option) (*fitted, error) {
	j, err := r.newJob(ctx, data, options)
	if err != nil {
		return nil, err
	}
	if data.statistics != nil {
		return j.resume(*data.statistics, nil, nil)
	}
	return j.run()
}

func (j *job) run() (*fitted, error) {
	if err := pipeline.Agree(j.ctx, j.group, j.record()); err != nil {
		return nil, err
	}
	survey, err := pipeline.NewSurvey(j.ctx, j.in, nil, j.sampleRows)
	if err != nil {
		return nil, err
	}
	schema, err := survey.Schema(j.ctx, j.rules())
	if err != nil {
		return nil, err
	}
	if err := j.checkSize(survey.Rows, schema.Encoder.Inputs(), schema.Outputs()); err != nil {
		return nil, err
	}
	set, err := survey.Set(j.ctx, schema)
	if err != nil {
		return nil, err
	}
	j.offerLayers(set, survey.Spread)
	j.space.Baseline = survey.Baseline()
	set = j.inspect(set)

	choice, err := j.choose(set)
	if err != nil {
		return nil, err
	}
	s, err := j.solve(choice)
	if err == nil && j.classes != nil && s.sharpness == 0 {
		s.sharpness, err = j.calibrate(j.ctx, j.group, choice.Hidden, s.Result)
	}
	if err != nil {
		return nil, err
	}
	j.reportChoice(choice)
	return j.finish(choice, s, survey.Shares)
}

func (j *job) choose(set *pipeline.Set) (*tune.Choice, error) {
	if j.robust() {
		return j.chooseRobustly(set)
	}
	return tune.Search(j.ctx, set, j.space)
}

// calibrate fits the sharpness to a result's leave-one-out scores.
func (j *job) calibrate(ctx context.Context, group parallel.Reducer, h *pipeline.Hidden, r *optim.Result) (float64, error) {
	rows := calibrationRows
	if !j.space.Fixed() {
		rows = tune.LeaveOneOutRows
	}
	held, scores, err := h.LeaveOneOut(ctx, r, max(rows/group.Size(), 32))
	if err != nil {
		return 0, err
	}
	return calibrate.Fit(ctx, group, scores, held.T, held.W, len(h.Schema.Classes))
}
