package train

import (
	"context"
	"errors"

	"github.com/golearnelm/elm/internal/data/advice"
	"github.com/golearnelm/elm/internal/method/drawn/design"
	"github.com/golearnelm/elm/internal/method/drawn/solver"
	"github.com/golearnelm/elm/internal/method/drawn/tune"
	"github.com/golearnelm/elm/internal/survey"
	"github.com/golearnelm/elm/optim"
)

// Resume fits from statistics, in place of the job's input.
func (j Job) Resume(ctx context.Context, s Statistics) (*Fitted, error) {
	u, err := j.startUpdate(ctx, s)
	if err != nil {
		return nil, err
	}
	return u.solve(nil, nil)
}

// Update fits the rows of an earlier fit, with their weights multiplied by forget,
// together with more: those of the statistics or, if they are nil, of the job's input.
func (j Job) Update(ctx context.Context, earlier *Fitted, more *Statistics, forget float64) (*Fitted, error) {
	if j.Input.Group.Size() > 1 {
		return nil, errors.New("an update cannot run across ranks; merge their statistics instead")
	}
	s, err := earlier.Statistics()
	if err != nil {
		return nil, err
	}
	u, err := j.startUpdate(ctx, *s)
	if err != nil {
		return nil, err
	}
	if more != nil {
		if err := u.Merge(more, forget); err != nil {
			return nil, err
		}
		return u.solve(earlier.start, nil)
	}
	if u.warmUp != nil {
		if f, err := u.warm(forget); f != nil || err != nil {
			return f, err
		}
	}
	batch, err := u.read(ctx, j.Input, j.Rules.ClassWeights, j.MaxMemory)
	if err != nil {
		return nil, err
	}
	if u.suitsRecursion(batch) {
		return u.recurse(earlier, batch, forget)
	}
	if err := u.add(ctx, batch, forget); err != nil {
		return nil, err
	}
	return u.solve(earlier.start, batch)
}

// An update is a run that fits from its own copy of statistics.
type update struct {
	run *run
	Statistics
	// The job's settings, with the first fit's choices in place of Auto.
	drawn   Drawn
	solveAt optim.Penalty
}

// startUpdate checks that the job can be fitted from the statistics.
func (j Job) startUpdate(ctx context.Context, s Statistics) (*update, error) {
	j.Input.Folds = nil // nothing is searched
	j.continues = true
	r, err := j.start(ctx)
	if err != nil {
		return nil, err
	}
	m, ok := j.Method.(summable)
	if !ok {
		return nil, errors.New("this fit cannot use statistics: " + onlySummable)
	}
	d, penalty := m.summed(), s.penalty
	d.Precision = s.layer.Precision
	switch {
	case j.Input.Classify != s.Classifies():
		return nil, errors.New("a classifier and a regressor cannot use each other's statistics")
	case s.Rows == 0:
		return nil, errors.New("the statistics have no rows")
	case s.pruned != d.Prunes && (len(d.Cs) != 1 || len(d.Lambda1s) != 1):
		return nil, advice.Errorf("the statistics began with another method, whose choices do not carry over; set %v, and %v if there is one",
			advice.Setting("C"), advice.Setting("Lambda1"))
	}
	penalty.Lambda2 = d.Lambda2
	if len(d.Cs) == 1 {
		penalty.C = d.Cs[0]
	}
	if len(d.Lambda1s) == 1 {
		penalty.Lambda1 = d.Lambda1s[0]
	}
	return &update{r, s, d, penalty}, s.checkMemory(j.MaxMemory)
}

// solve solves from the sums. The batch, if there is one, is the last rows in them.
func (u *update) solve(start *optim.Result, batch *survey.Set) (*Fitted, error) {
	sums, err := u.sums()
	if err != nil {
		return nil, err
	}
	if batch == nil {
		batch = &survey.Set{Schema: u.schema}
	}
	summed, err := design.Through(batch, u.layer).Within(sums)
	if err != nil {
		return nil, err
	}
	settings, penalty := u.drawn.Solver, u.run.withinRounding(&u.Statistics, u.solveAt)
	settings.Start, settings.Progress = start, u.run.solving
	result, err := solver.Solve(u.run.ctx, u.run.Input.Group, solver.LeastSquares{Budget: u.drawn.Budget}, summed.Problem(), penalty, settings)
	if err != nil {
		return nil, err
	}
	if batch.Rows > 0 {
		held, err := summed.LeaveOneOut(u.run.ctx, result, recentRows)
		if err != nil {
			return nil, err
		}
		u.remember(held)
	}
	return u.finish(result, sums.Totals())
}

// finish makes the model of a solution.
func (u *update) finish(result *optim.Result, totals design.Totals) (*Fitted, error) {
	r, s := u.run, u.Statistics
	r.schema, r.Record = s.schema, r.Record.resuming(s.record)
	r.report.Rows, r.report.Scaling = int(s.Rows), s.scaling
	if len(s.ignored) > 0 && s.warmUp == nil {
		r.note("the model ignores %d of the features, such as %q, which were constant or only numbered the rows when their scaling was set; "+
			"if they should count, fit all rows anew", len(s.ignored), s.ignored[0])
	}
	if len(s.wild) > 0 {
		r.note("left out added rows whose target lies far beyond all others for no reason that the features show: %s", describeWild(s.wild[0]))
	}
	s.ignored, s.wild = nil, nil
	if r.Decision.Positive == "" && s.positive != "" && len(s.schema.Classes) == 2 { // as for a setting left at Auto
		r.Decision, r.Record["positive"] = Decision{Positive: s.positive, Threshold: s.threshold}, s.positive
	}
	rows := &survey.Set{Schema: s.schema}
	solution := u.drawn.solution(r, &tune.Choice{Hidden: design.Through(rows, s.layer), Scale: s.scale, Penalty: u.solveAt}, result)
	solution.learnt, solution.statistics = s.learnt, &s
	solution.held = s.takeRecent(totals)
	r.noteUnconverged(result)
	r.shares = totals.Shares(len(s.schema.Classes))
	return r.finish(solution)
}
