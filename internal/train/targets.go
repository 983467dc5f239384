package train

import (
	"context"
	"fmt"
	"slices"

	"github.com/golearnelm/elm/internal/data/advice"
	"github.com/golearnelm/elm/internal/survey"
)

// surveyAs makes an input the run's, surveys it, and finds its schema. If the first such survey
// finds wild targets, it is done again without their rows.
func (r *run) surveyAs(in survey.Input, keep func(columns int) int) (err error) {
	first := r.survey == nil
	in.Fences = r.Input.Fences
	r.Input = in
	r.survey, err = survey.New(r.ctx, r.guarded(), nil, keep)
	if err == nil {
		r.schema, err = r.survey.Schema(r.ctx, r.Rules)
	}
	if err != nil || !first || r.Method.needs(in, 1).resistant {
		return err
	}
	fences, wild, err := r.survey.Fences(r.ctx, nil)
	if err != nil || len(fences) == 0 {
		return err
	}
	rows := r.survey.Total
	r.Input.Fences = fences
	if err := r.surveyAs(in, keep); err != nil {
		return err
	}
	r.note("left out %d of the rows, whose target lies far beyond all others for no reason that the features show: %s", rows-r.survey.Total, describeWild(wild[0]))
	return nil
}

func describeWild(w survey.WildTarget) string {
	where := "a row of another rank"
	if w.Row > 0 {
		where = fmt.Sprint("row ", w.Row)
	}
	return fmt.Sprintf("in %s the target %q is %g", where, w.Column, w.Value)
}

// surveyBatch surveys the rows of an update, without those whose target is wild.
func (s *Statistics) surveyBatch(ctx context.Context, in survey.Input) (*survey.Survey, error) {
	keep := func(columns int) int { return min(recentRows, max(1<<22/columns, calibrationRows)) }
	found, err := survey.New(ctx, in, s.schema, keep)
	if err != nil {
		return nil, err
	}
	known := s.schema
	if 0 < s.Rows && s.Rows < leastScalingRows {
		known = nil
	}
	fences, wild, err := found.Fences(ctx, known)
	switch {
	case err != nil || len(fences) == 0:
		return found, err
	case found.Rows < survey.LeastBulkRows:
		return nil, fmt.Errorf("%s, so far from the earlier rows that it would spoil the model; if the targets have moved that far, add at least %d rows at once",
			describeWild(wild[0]), survey.LeastBulkRows)
	}
	in.Fences, s.wild = fences, slices.Concat(s.wild, wild)
	return survey.New(ctx, in, s.schema, keep)
}

// noteTargets tells of targets that another loss would suit better than the squared one.
func (r *run) noteTargets() {
	refined, isRefined := r.Method.(interface{ squared() bool })
	if r.Method.needs(r.Input, 1).resistant || isRefined && !refined.squared() {
		return
	}
	loss := advice.Setting("Loss")
	for _, w := range r.survey.Dominant() {
		r.note("%s, so far from the others that such values may spoil the fit; if they are wrong, remove them, or use %v absolute", describeWild(w), loss)
	}
	for _, shape := range r.survey.Shapes() {
		kind, suited := "amounts", "tweedie"
		if shape.Counts {
			kind, suited = "counts", "poisson"
		}
		r.note("%q looks like %s, of which %.0f%% are zero; the refined model suits those with %v %s, and any time at risk in %v",
			shape.Column, kind, 100*shape.Zeros, loss, suited, advice.Setting("ExposureColumn"))
	}
}

func (m Refined) squared() bool { return m.Loss == nil }

func (m linked) squared() bool { return m.settings.squared() }
