package golearnelm

import (
	"slices"

	"github.com/golearnelm/elm/internal/data/advice"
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
	// Mode is how they reached the solution, or empty if no shards ran.
	Mode ShardMode

	// Score is what the choices scored on ScoredRows held-out rows: a
	// classifier's accuracy or its micro F1 for several labels, from 0 to 1, or a regressor's RMSE,
	// or its [Figures.Loss] if it has one. Having made the choices, it is a little optimistic.
	// ScoredRows is 0 if there were none to make.
	Score      float64
	ScoredRows int

	// Iterations counts the final solver's steps or rounds, or those of a refined layer.
	// It is 0 for a direct solution.
	Iterations int
	// Converged is false if MaxIterations ended the fit.
	Converged bool
	// Objective is the value of the function that was minimised, with the targets
	// as they were scaled. For a refined model it is that of its [PathPoint].
	Objective float64
	// Gap is the relative duality gap: Objective is above its least possible
	// value by at most Gap·Objective. It is 0 for a direct solution or a descent.
	Gap float64
	// Precision is the one that was used. Objective and Gap are those of the problem
	// whose hidden layer and sums were computed in it.
	Precision Precision
	// Loss and HoldoutLoss are a descent's mean squared errors of the scaled
	// targets, on its training and its held-out rows: at the start, and after
	// each step.
	Loss, HoldoutLoss []float64

	// Notes are sentences for people, on anything that they should know. They begin
	// with the notices of the file that the rows came from.
	Notes []string
	notes []*advice.Message
}

// A ShardMode is a way for shards to reach one solution.
type ShardMode string

// The modes.
const (
	// ExactMode solves from the sum of the shards' HᵀH and HᵀT. It follows Exact,
	// MaxNeurons, or a search, which needs those sums anyway.
	ExactMode ShardMode = "exact"
	// ConsensusMode is the paper's rounds, in which the shards exchange only weights.
	ConsensusMode ShardMode = "consensus"
)

// NotesFor returns the fit's own notes, with each setting called by the name that a program
// gives it, such as its flag for "MaxNeurons". File.NoticesFor of package dataset does the same
// for the file's notices.
func (r Report) NotesFor(name func(setting string) string) []string {
	var words advice.Words
	if name != nil {
		words.Setting = func(s advice.Setting) string { return name(string(s)) }
	}
	var notes []string
	for _, note := range r.notes {
		notes = append(notes, words.Restate(note))
	}
	return notes
}

// Report tells how the last fit went. It is zero before Fit, and after Load.
func (e *estimator) Report() Report {
	if e.fitted == nil || e.fitted.Report.Rows == 0 {
		return Report{}
	}
	return e.fitted.report()
}

func (f *fitted) report() Report {
	t, solver := f.Report, f.Report.Solver
	r := Report{
		Rows: t.Rows, Neurons: f.Model.Neurons(), HiddenNeurons: t.HiddenNeurons, Shards: t.Shards, Mode: ShardMode(t.Mode),
		Scaling: Scaling(t.Scaling), WeightScale: t.WeightScale, Gamma: t.Gamma, C: t.C, Lambda1: t.Lambda1, Lambda2: f.lambda2,
		Score: t.Score.Figure, ScoredRows: t.Score.Rows,
		Rho: solver.Rho, Iterations: solver.Iterations, Converged: solver.Converged, Objective: solver.Objective, Gap: solver.Gap,
		Precision: f.Model.Precision(),
		Loss:      slices.Clone(solver.Loss), HoldoutLoss: slices.Clone(solver.HoldoutLoss), notes: t.Notes,
	}
	r.Notes = slices.Concat(f.notices, r.NotesFor(nil))
	return r
}
