package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/golearnelm/elm/dataset"
	"github.com/golearnelm/elm/golearnelm"
	"github.com/golearnelm/elm/internal/assess/metric"
	"github.com/golearnelm/elm/parallel"
)

// A training is a run of elm train.
type training struct {
	*app
	data   dataFlags
	model  modelFlags
	path   string // --out
	plot   plotFlag
	stream bool
	mpi    string
	// statistics is the value of --statistics.
	statistics string

	// These are known after fit.
	summary   dataset.Summary
	estimator golearnelm.Estimator
}

func (a *app) trainCommand() *cobra.Command {
	t := &training{app: a}
	cmd := newCommand("train DATA...", "Train a model on one or more data files, and save it", t.run)
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		switch {
		case t.mpi == "" && len(args) == 0:
			return operands("DATA")(cmd, args)
		case t.mpi != "" && len(args) > 0:
			return errors.New("train takes either DATA or --mpi")
		}
		return nil
	}
	flags := cmd.Flags()
	flags.StringVarP(&t.path, "out", "o", "", "the `FILE` to save the model in (required)")
	t.data.addTraining(flags)
	t.model.add(flags)
	a.addJSONFlag(cmd)
	t.plot.add(flags, "plot", "the validation score against the neurons, or the error by step for gd and lm")
	sizing.add(flags, func(flags *pflag.FlagSet) {
		flags.BoolVar(&t.stream, "stream", false, "read the rows in batches, in memory that does not grow with them")
		flags.StringVar(&t.statistics, "statistics", "", "also save the statistics that elm update adds rows to, in a `FILE`")
		flags.StringVar(&t.mpi, "mpi", "", "under mpirun, have each rank read its own file in place of DATA, by a `PATTERN` such as 'part-{rank}.csv'")
	})
	return cmd
}

func (t *training) run(ctx context.Context, args []string) error {
	if t.path == "" {
		return usagef("train needs --out, the file to save the model in")
	}
	if t.mpi != "" {
		return t.runRanks(ctx)
	}
	if err := cmp.Or(t.checkFlags(), t.checkOutputs(args...)); err != nil {
		return err
	}
	if err := t.fit(ctx, args, parallel.Alone()); err != nil {
		return err
	}
	return t.finish(ctx)
}

func (t *training) checkFlags() error {
	if t.statistics != "" {
		t.model.choose(grelm, "because of --statistics")
	}
	if err := cmp.Or(t.model.check(), t.checkStatistics()); err != nil || t.plot.path == "" {
		return err
	}
	switch m := &t.model; {
	case m.method != nil && !m.method.plots():
		return usagef("--plot shows the search for --lambda1, which --model %v does not have; elm eval and elm cv plot any model", m.method)
	case m.fixed("lambda1") || m.given["loss"] == golearnelm.AbsoluteLoss && m.method != refined:
		return usagef("--plot shows the search for --lambda1, which needs --lambda1 auto and another --loss than absolute, or --model refined")
	}
	return nil
}

func (t *training) checkOutputs(inputs ...string) error {
	if t.statistics != "" {
		if err := checkOutput("statistics", t.statistics, inputs...); err != nil {
			return err
		}
		inputs = append(inputs, t.statistics)
	}
	return cmp.Or(checkOutput("out", t.path, inputs...), t.plot.check(append(inputs, t.path)...))
}

// fit trains on some files, as one rank of a group.
func (t *training) fit(ctx context.Context, paths []string, group parallel.Reducer) error {
	f, err := t.openShared(ctx, paths, group)
	if err != nil {
		return err
	}
	defer f.Close()
	t.summary = f.Summary()
	task, err := t.task(&t.model, &t.data, t.summary)
	if err != nil {
		return err
	}
	if err := agreeOnTask(ctx, group, task); err != nil {
		return err
	}
	if t.estimator, err = t.model.estimator(task); err != nil {
		return err
	}
	data, err := t.rowsOf(ctx, f)
	if err != nil {
		return err
	}
	t.progress.show("training", 0, 0)
	return t.estimator.FitContext(ctx, data, golearnelm.Across(group), t.showProgress(t.stream))
}

// rowsOf returns a file's rows as a stream or as a grid, if their fit is within --max-memory.
func (t *training) rowsOf(ctx context.Context, f *dataset.File) (golearnelm.Data, error) {
	if t.stream {
		return golearnelm.FromStream(f.CompactBatches(ctx)), checkPlan(ctx, t.estimator, f, t.summary, nil)
	}
	g, err := readRows(ctx, t.estimator, f, t.summary)
	return golearnelm.FromGrid(g), err
}

func (a *app) showProgress(stream bool) golearnelm.Option {
	return golearnelm.WithProgress(func(p golearnelm.Progress) {
		if !stream || p.Stage != "reading" { // a stream's file shows its own, which knows the total
			a.progress.fit(p)
		}
	})
}

// finish saves the fitted model and its plot, and reports on it.
func (t *training) finish(ctx context.Context) error {
	for _, note := range t.estimator.Report().NotesFor(settingFlag) {
		t.note("%s", note)
	}
	if err := t.saveModel(ctx); err != nil {
		return err
	}
	if err := t.savePlot(ctx, t.plot, t.figure); err != nil {
		return fmt.Errorf("the model is saved, but not the plot: %w", err)
	}
	r := newTrainingResult(t.estimator, t.path, t.notes)
	r.Statistics, r.Reason = t.statistics, t.model.reason
	return t.print(r)
}

func newTrainingResult(e golearnelm.Estimator, path string, notes []string) *trainingResult {
	report := e.Report()
	r := &trainingResult{
		modelSummary: newModelSummary(e.Model()), File: path, Rows: report.Rows, Notes: notes,
		Iterations: report.Iterations, Converged: report.Converged, Objective: number(report.Objective), Gap: number(report.Gap),
	}
	r.Mode = report.Mode
	if report.ScoredRows > 0 {
		r.Validation = &tuning{newHeldOut(r.Task, metric.LossOf(e.Model().Settings()), report.Score), report.ScoredRows}
	}
	return r
}

type trainingResult struct {
	modelSummary
	File       string               `json:"file"`
	Statistics string               `json:"statistics,omitempty"`
	Rows       int                  `json:"rows"`
	Added      int                  `json:"added_rows,omitempty"`
	Validation *tuning              `json:"validation,omitempty"`
	Mode       golearnelm.ShardMode `json:"mode,omitempty"`
	Iterations int                  `json:"iterations"`
	Converged  bool                 `json:"converged"`
	Objective  number               `json:"objective"`
	Gap        number               `json:"gap"`
	Notes      []string             `json:"notes"`
}

// tuning is what the settings that auto chose scored on held-out rows.
type tuning struct {
	heldOut
	Rows int `json:"rows"`
}

func (r *trainingResult) write(p *page) {
	r.writeHead(p)
	p.row("rows", r.Rows)
	if r.Added > 0 {
		p.row("added", r.Added)
	}
	var chosen []string
	for _, flag := range []string{"weight-scale", "gamma", "c", "lambda1"} {
		if v, err := parseFloat(r.Settings[strings.ReplaceAll(flag, "-", "_")]); err == nil {
			chosen = append(chosen, fmt.Sprintf("--%s %.4g", flag, v))
		}
	}
	if len(chosen) > 0 {
		p.row("settings", strings.Join(chosen, " "))
	}
	if r.Mode != "" {
		p.row("mode", r.Mode)
	}
	if v := r.Validation; v != nil {
		name, value := v.text()
		p.row(name, value+" on "+count(v.Rows, "held-out row")+", while tuning")
	}
	p.row("saved to", r.File)
	if r.Statistics != "" {
		p.row("statistics", r.Statistics)
	}
}
