package train

import (
	"slices"

	"github.com/golearnelm/elm/internal/data/table"
	"github.com/golearnelm/elm/internal/method/refine"
	"github.com/golearnelm/elm/internal/objective"
	"github.com/golearnelm/elm/internal/survey"
	"github.com/golearnelm/elm/sparsemodel"
)

// A preparation may change a job's Set, Columns, Objective or Plan before the layer trains, and
// adds its notes to the run. It must keep the sample's rows, in their order, as
// [survey.Set.Map] does. One that does not suit the job returns the zero addition.
type preparation func(m Refined, r *run, job *refine.Job) (addition, error)

// preparations run in this order, and their additions in the opposite one. Each has a file of its own.
var preparations = []preparation{
	Refined.keepDirections,
	Refined.chooseObjective,
	Refined.expose,
	Refined.level,
}

// An addition turns a model of the job that a preparation left into one of the job that it
// found. Either function may be nil. Both are called for each size of the layer.
type addition struct {
	// spec completes a spec. Its features are the columns that the preparation left, by their
	// Order, which for a surveyed feature is its index in the schema.
	spec func(*sparsemodel.Spec)
	// held changes the scores of some of the sample's rows, which are as the preparation found them.
	held func(*survey.HeldOut)

	found survey.Block
}

// additions are those of a job's preparations, the last first.
type additions []addition

// prepare runs the preparations.
func (m Refined) prepare(r *run, job *refine.Job) (additions, error) {
	var list additions
	for _, prepare := range preparations {
		found := job.Set.Sample
		a, err := prepare(m, r, job)
		if err != nil {
			return nil, err
		}
		if a.held != nil {
			a.found = found
		}
		list = append(list, a)
	}
	slices.Reverse(list)
	return list, nil
}

// completeHeld completes the scores that each point of a result has for its held-out rows.
func (list additions) completeHeld(result *refine.Result) {
	for _, a := range list {
		if a.held == nil {
			continue
		}
		rows := a.found.Pick(result.Held)
		for _, point := range result.Path {
			a.held(&survey.HeldOut{Block: rows, Scores: point.HeldScores})
		}
	}
}

// ofSpec returns the functions that complete a spec. Unlike the additions they hold no rows, so
// a fitted estimator may keep them.
func (list additions) ofSpec() (completions []func(*sparsemodel.Spec)) {
	for _, a := range list {
		if a.spec != nil {
			completions = append(completions, a.spec)
		}
	}
	return completions
}

// chooseObjective gives the job its loss. A target that is never negative gets a floor at zero.
func (m Refined) chooseObjective(r *run, job *refine.Job) (addition, error) {
	nonNegative, err := r.survey.NonNegative(r.ctx, r.schema)
	switch {
	case len(r.schema.Classes) > 2:
		job.Objective = objective.Softmax{}
	case r.schema.Task() != table.Regression:
		job.Objective = objective.Logistic{}
	default:
		job.Objective = m.regression(nonNegative)
	}
	a := addition{spec: m.link(nonNegative)}
	if _, ok := m.Loss.(objective.Quantile); ok { // whose link has no floor
		a.held = func(held *survey.HeldOut) { floorScores(held.Scores, nonNegative) }
	}
	return a, err
}

// link returns the function that gives a spec the link of the loss, or else its floors.
func (m Refined) link(nonNegative []bool) func(*sparsemodel.Spec) {
	return func(s *sparsemodel.Spec) {
		_, s.LogLink = m.Loss.(objective.Tweedie)
		if !s.LogLink && slices.Contains(nonNegative, true) {
			s.NonNegative = nonNegative
		}
	}
}
