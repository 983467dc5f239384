package golearnelm

import (
	"fmt"

	"github.com/golearnelm/elm/internal/tune"
	"github.com/golearnelm/elm/optim"
	"github.com/golearnelm/elm/sparsemodel"
)

// A Report tells how a fit went. Settings that the estimator lacks are zero.
type Report struct {
	// Rows is the number of training rows of positive weight, on all ranks.
	Rows int
	// Neurons is the number of neurons that survived, of HiddenNeurons.
	Neurons, HiddenNeurons int

	// Scaling, WeightScale, Gamma, C, Lambda1 and Lambda2 are the settings used,
	// with the choices in place of Auto. Setting them repeats the fit without a
	// search.
	Scaling                                 Scaling
	WeightScale, Gamma, C, Lambda1, Lambda2 float64
	// Rho is ADMM's last penalty parameter, or 0 if it took no step.
	Rho float64
	// Shards is the number of shards.
	Shards int

	// Score is what the choices scored on ScoredRows held-out rows: a
	// classifier's accuracy, from 0 to 1, or a regressor's RMSE. Having made the
	// choices, it is a little optimistic. ScoredRows is 0 if there were none to
	// make.
	Score      float64
	ScoredRows int

	// Iterations counts the final solver's steps or rounds. It is 0 for a direct
	// solution.
	Iterations int
	// Converged is false if MaxIterations ended the fit.
	Converged bool
	// Objective is the value of the function that was minimised, with the targets
	// as they were scaled.
	Objective float64
	// Gap is the relative duality gap: Objective is above its least possible
	// value by at most Gap·Objective. It is 0 for a direct solution or a descent.
	Gap float64
	// Loss and HoldoutLoss are a descent's mean squared errors of the scaled
	// targets, on its training and its held-out rows: at the start, and after
	// each step.
	Loss, HoldoutLoss []float64

	// Notes are sentences for people, on anything that they should know.
	Notes []string
}

func (j *job) note(format string, values ...any) {
	j.report.Notes = append(j.report.Notes, fmt.Sprintf(format, values...))
}

func (j *job) reportChoice(c *tune.Choice) {
	r := &j.report
	r.HiddenNeurons, r.Scaling = c.Hidden.Neurons(), j.Scaling
	r.Score, r.ScoredRows = c.Score.Figure, c.Score.Rows
	if j.kernel != nil {
		r.Gamma = c.Scale
	} else {
		r.WeightScale = c.Scale
	}
	j.reportPenalty(c.Penalty)
	if j.descent != nil { // the score was that of a ridge fit
		r.Score, r.ScoredRows = 0, 0
	}
}

func (j *job) reportPenalty(penalty optim.Penalty) {
	switch r := &j.report; {
	case j.minNorm():
		r.C = j.ridge.C
	case j.pruning != nil:
		r.C, r.Lambda1, r.Lambda2 = penalty.C, penalty.Lambda1, j.pruning.Lambda2
	case j.ridge != nil:
		r.C = penalty.C
	}
}

func (j *job) reportSolution(s *optim.Result, model *sparsemodel.Model) {
	r := &j.report
	r.Neurons, r.Rho = model.Neurons(), s.Rho
	r.Iterations, r.Converged, r.Objective, r.Gap = s.Iterations, s.Converged, s.Objective, s.Gap
	r.Loss, r.HoldoutLoss = s.Loss, s.HoldoutLoss

	if r.Neurons == 0 {
		cause, effect := "the features explain nothing of the targets", "a constant"
		if r.Lambda1 > 0 {
			cause = fmt.Sprintf("Lambda1 = %g outweighs what any of them explains at C = %g", r.Lambda1, r.C)
		}
		if j.classes != nil {
			effect = "the commonest class"
		}
		j.note("every neuron was pruned, because %s; the model predicts %s", cause, effect)
	}
	if s.Floor > 0 && len(j.space.Cs) > 0 { // Auto may well go as far as rounding allows
		j.note("C is too large for float64 on this data, so HᵀH was regularised by %.2g; for no regularisation, use an ELM with an infinite C", s.Floor)
	}
	switch {
	case s.Converged || j.descent != nil: // a descent is meant to be cut short
	case r.Shards > 1 && !j.shards.Exact && j.space.Budget == 0:
		j.note("consensus had not converged at the limit of %d rounds (duality gap %.2g), as happens when the shards differ or C is large; the exact mode (Exact) needs one round whatever they hold", s.Iterations, s.Gap)
	default:
		j.note("the solver had not converged at the limit of %d iterations (duality gap %.2g); raise MaxIterations", s.Iterations, s.Gap)
	}
}
