package golearnelm

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/golearnelm/elm/internal/pipeline"
	"github.com/golearnelm/elm/internal/tune"
	"github.com/golearnelm/elm/optim"
)

// update is Update: a first fit, or else a warm one from more statistics.
func (r recipe) update(ctx context.Context, f *fitted, data Data, options []Option) (*fitted, error) {
	if f == nil {
		return r.fit(ctx, data, options)
	}
	j, err := r.newJob(ctx, data, options)
	if err != nil {
		return nil, err
	}
	if j.group.Size() > 1 {
		return nil, errors.New("an update cannot run across ranks; merge their statistics instead")
	}
	s, err := f.copyStatistics()
	if err != nil {
		return nil, err
	}
	if data.statistics != nil {
		if err := s.Merge(data.statistics); err != nil {
			return nil, errors.Unwrap(err)
		}
		return j.resume(*s, f.start, nil)
	}
	batch, survey, err := s.add(ctx, j.in, j.rules().ClassWeights)
	if err != nil {
		return nil, err
	}
	if names := survey.Outgrown(batch.Schema); len(names) > 0 {
		j.note("the model ignores the new values of %d of the features, such as %q: in the first batch they were constant, or lacked those categories; "+
			"to use them, fit all rows anew", len(names), names[0])
	}
	return j.resume(*s, f.start, batch)
}

// resume solves from statistics. If enough of their rows are at hand, it
// calibrates anew on those.
func (j *job) resume(s Statistics, start *optim.Result, batch *pipeline.Hidden) (*fitted, error) {
	penalty, err := j.penaltyFor(&s)
	if err != nil {
		return nil, err
	}
	sums := s.sums()
	p, err := sums.Problem(s.intercept)
	if err != nil {
		return nil, err
	}
	settings := j.space.Solver
	settings.Start = start
	r, err := tune.Solve(j.ctx, p, penalty, j.space.Budget, settings)
	if err != nil {
		return nil, err
	}
	if j.classes != nil && batch != nil && batch.Rows >= calibrationRows/2 {
		batch.Form = pipeline.SumsOnly
		if s.sharpness, err = j.calibrate(j.ctx, j.group, batch, r); err != nil {
			return nil, err
		}
	}

	// The model's record has the statistics' settings for all that they fix.
	plan := s.plan
	plan.shares, plan.settings = sums.Shares(len(plan.schema.Classes)), j.record()
	fixed := []string{"seed", "scaling", "hidden_neurons", "activation", "weight_scale", "weight_scale_grid", "class_weights", "balanced", "intercept", "scale_targets"}
	maps.DeleteFunc(plan.settings, func(name, _ string) bool { return slices.Contains(fixed, name) })
	for name, value := range s.plan.settings {
		if slices.Contains(fixed, name) {
			plan.settings[name] = value
		}
	}
	j.report = Report{Rows: int(s.rows), HiddenNeurons: len(plan.layer.Bias), Scaling: s.scaling, WeightScale: s.scale, Notes: j.report.Notes}
	j.reportPenalty(penalty)
	f, err := j.assemble(plan.with(penalty), solution{r, s.sharpness})
	if err == nil {
		f.statistics = &s
	}
	return f, err
}

// penaltyFor checks that the recipe can be fitted from the statistics, and
// returns its penalty, with their first fit's choices in place of Auto.
func (j *job) penaltyFor(s *Statistics) (optim.Penalty, error) {
	penalty := s.penalty
	switch {
	case !s.valid():
		return penalty, errNoStatistics
	case j.notSummable() != "":
		return penalty, fmt.Errorf("this fit cannot use statistics: %s", j.notSummable())
	case s.rows == 0:
		return penalty, errors.New("the statistics have no rows")
	case (j.classes != nil) != (len(s.plan.schema.Classes) > 0):
		return penalty, errors.New("a classifier and a regressor cannot use each other's statistics")
	case s.pruned != (j.pruning != nil) && (len(j.space.Cs) != 1 || len(j.space.Lambda1s) != 1):
		return penalty, errors.New("the statistics began with another method, whose choices do not carry over; set C, and Lambda1 if there is one")
	}
	penalty.Lambda2 = j.space.Lambda2
	if len(j.space.Cs) == 1 {
		penalty.C = j.space.Cs[0]
	}
	if len(j.space.Lambda1s) == 1 {
		penalty.Lambda1 = j.space.Lambda1s[0]
	}
	return penalty, s.checkMemory(j.MaxMemory)
}
