package tune

import (
	"context"

	"github.com/golearnelm/elm/internal/dense"
	"github.com/golearnelm/elm/internal/pipeline"
	"github.com/golearnelm/elm/optim"
)

// Absolute cross-validates the absolute loss, which has no leave-one-out
// formula, by rough fits to a few folds.
type Absolute struct {
	search
	trial
}

// NewAbsolute returns the validation of a layer whose rows are held.
func NewAbsolute(ctx context.Context, h *pipeline.Hidden, space Space) *Absolute {
	const fewFolds = 3
	if space.Folds == 0 {
		space.Folds = fewFolds
	}
	return &Absolute{search{Space: space, ctx: ctx}, trial{hidden: h}}
}

// Scores returns each row's held-out scores.
func (a *Absolute) Scores(penalty optim.Penalty) (dense.Matrix, error) {
	scores := dense.New(a.hidden.Rows, a.hidden.Schema.Outputs())
	folds, err := a.deal(&a.trial)
	for k := 0; k < len(folds) && err == nil; k++ {
		var r *optim.Result
		if r, err = optim.Absolute(a.ctx, folds[k].Problem, penalty, optim.Settings{Tolerance: 0.02, MaxIterations: 300}); err == nil {
			err = folds[k].Predict(scores, r)
		}
	}
	return scores, err
}

// ChooseC returns the best C of the space's list, or else the best at or below
// that of the penalty. The rows count by the given weights, which should be
// small for outliers.
func (a *Absolute) ChooseC(penalty optim.Penalty, weights []float64) (float64, Score, error) {
	rows := a.hidden.Sample
	rows.W = weights
	return a.bestC(a.Cs, penalty.C/4, -5, 1, func(c float64) (Score, error) {
		a.steps++
		a.hidden.Progress("tuning", a.steps, 0)
		penalty.C = c
		scores, err := a.Scores(penalty)
		if err != nil {
			return Score{}, err
		}
		return Evaluate(a.ctx, a.hidden.Set, rows, scores)
	})
}
