// Package train runs a fit: it surveys the data, has a [Method] train a network,
// calibrates that, and assembles the model.
//
// Everything is one rank's program. With a group of several, each rank passes its
// own rows, and all get the model of the whole.
package train

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/golearnelm/elm/internal/memory"
	"github.com/golearnelm/elm/internal/survey"
	"github.com/golearnelm/elm/optim"
	"github.com/golearnelm/elm/sparsemodel"
)

// A Method is a way to train. Each is a small type with a file of its own.
type Method interface {
	// needs says what the method asks of an input with so many columns.
	needs(in survey.Input, columns int) needs
	// plan estimates a fit's memory, or refuses its size.
	plan(size) (footprint, error)
	// fit trains on the surveyed rows.
	fit(*run) (*solution, error)
}

type needs struct {
	// sample is the most rows to keep in memory.
	sample int
	// allRows, if not empty, names what must hold every row, and so takes no stream.
	allRows string
	// oneRank, if not nil, is the reason why the method cannot run across ranks.
	oneRank error
	// resistant tells that wild targets do no harm.
	resistant bool
}

// A Job is a fit to run.
type Job struct {
	Method    Method
	Input     survey.Input
	Rules     survey.Rules
	Decision  Decision
	Monotone  Monotone
	MaxMemory int64
	Record    Record

	rowCells  float64        // the mean number of filled cells in a sparse row
	labels    bool           // the targets are several labels
	digest    *survey.Digest // nil in an update
	continues bool           // the rows are, or join, those of an earlier fit
}

// Fitted is the outcome of a job. It is immutable.
type Fitted struct {
	Model  *sparsemodel.Model
	Report Report
	// Path is nil unless the method compared models of several sizes.
	Path *Path

	statistics   *Statistics
	noStatistics string        // why there are none
	start        *optim.Result // for the solver of an update
	recursion    *recursion    // for an update of a few rows, or nil
	maxMemory    int64
}

// Loaded returns the outcome of a fit of which only the model is left.
func Loaded(m *sparsemodel.Model) *Fitted {
	return &Fitted{Model: m, noStatistics: "a loaded model has none; fit from saved statistics instead"}
}

// A run is a job under way.
type run struct {
	Job
	ctx    context.Context
	survey *survey.Survey
	schema *survey.Schema
	shares []float64 // the weight of each class
	report Report
	// lexicon has the scores that are the schema's last features, if there are any.
	lexicon sparsemodel.Lexicon
	// noCopies tells that no rows were copies before they got scores, which may make them look so.
	noCopies bool
}

// Fit runs the job.
func (j Job) Fit(ctx context.Context) (*Fitted, error) {
	resident := memory.Resident()
	first, stop := j.Input.First()
	defer stop()
	if err := j.suit(ctx, first); err != nil {
		return nil, err
	}
	j.Input, j.digest = survey.WithDigest(j.Input)
	r, err := j.start(ctx)
	if err != nil {
		return nil, err
	}
	if err := r.divide(); err != nil {
		return nil, err
	}
	if err := survey.Agree(ctx, j.Input.Group, r.Record); err != nil {
		return nil, err
	}
	if err := r.surveyRows(first); err != nil {
		return nil, err
	}
	j = r.Job
	j.rowCells = float64(r.survey.Filled) / float64(r.survey.Rows)
	plan, err := j.plan(r.survey.Rows, len(r.schema.Encoder.Features()), r.schema.Encoder.Inputs(), r.schema.Outputs())
	if err := cmp.Or(err, checkMemory(plan.Bytes, j.MaxMemory, plan.What)); err != nil {
		return nil, err
	}
	r.report.Memory = plan.Bytes
	defer memory.Hold(resident, plan.Bytes)()
	if _, err := r.positive(); err != nil {
		return nil, err
	}
	r.reportSurvey()
	s, err := j.Method.fit(r)
	if err != nil {
		return nil, err
	}
	if !s.judgedLater {
		r.noteDates()
	}
	return r.finish(s)
}

// start refuses all that can be refused before any work.
func (j Job) start(ctx context.Context) (*run, error) {
	in := j.Input
	switch needs := j.Method.needs(in, 1); {
	case in.Group.Size() > 1 && needs.oneRank != nil:
		return nil, needs.oneRank
	case in.Source != nil && in.Table == nil && needs.allRows != "":
		return nil, fmt.Errorf("%s needs all rows in memory, so it cannot fit a stream", needs.allRows)
	case in.Table != nil:
		if err := j.checkAhead(in.Table, in.Weighted()); err != nil {
			return nil, err
		}
	}
	return &run{Job: j, ctx: ctx}, ctx.Err()
}

var errOneRank = errors.New("only a DGRELM, a DGRRegressor or a refined estimator can be fitted across ranks")
