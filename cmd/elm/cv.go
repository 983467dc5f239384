package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/golearnelm/elm/dataset"
	"github.com/golearnelm/elm/golearnelm"
	"github.com/golearnelm/elm/internal/assess/metric"
	"github.com/golearnelm/elm/internal/data/table"
)

// A validation is a run of elm cv.
type validation struct {
	*app
	data  dataFlags
	model modelFlags
	folds int
	plots scorePlots
}

func (a *app) cvCommand() *cobra.Command {
	v := &validation{app: a}
	cmd := newCommand("cv DATA...", "Score a method by cross-validation: on random folds, by --group, or forwards in --time", v.run)
	cmd.Flags().IntVar(&v.folds, "folds", 5, "the number `N` of folds")
	v.data.addTraining(cmd.Flags())
	v.model.add(cmd.Flags())
	a.addJSONFlag(cmd)
	v.plots.add(cmd.Flags())
	return cmd
}

func (v *validation) run(ctx context.Context, args []string) error {
	if v.folds < 2 {
		return usagef("--folds is %d, but must be at least 2", v.folds)
	}
	if err := cmp.Or(v.model.check(), v.plots.check(args...)); err != nil {
		return err
	}
	f, err := v.openTraining(ctx, args, &v.data, &v.model, dataset.UsedIndexes(), dataset.Whole())
	if err != nil {
		return err
	}
	defer f.Close()
	summary := f.Summary()
	task, err := v.task(&v.model, &v.data, summary)
	if err != nil {
		return err
	}
	e, err := v.model.estimator(task)
	if err = cmp.Or(err, v.plots.checkTask(task)); err != nil {
		return err
	}
	g, err := readRows(ctx, e, f, summary)
	if err != nil {
		return err
	}
	seed := setting{field: "Seed"}.in(e).Int()
	outcome, err := golearnelm.CrossValidate(ctx, e, g, v.folds, seed, golearnelm.WithProgress(v.progress.fit))
	if err != nil {
		return err
	}
	goal := metric.Goal{Task: task, Targets: namesOf(targetsOf(summary)), Classes: outcome.Classes, Positive: outcome.Positive, Loss: metric.LossOf(outcome.Settings)}
	goal.WeightColumn, _ = v.model.given["weight-column"].(string)
	t, err := compare(outcome, goal)
	if err != nil {
		return err
	}
	if err := v.plots.save(ctx, v.app, t); err != nil {
		return err
	}
	r := &validationResult{Model: v.model.method.name, Folds: v.folds, autoChoice: autoChoice{v.model.reason}, scores: newScores(t, summary.Unlabelled)}
	r.Untested = summary.Rows - summary.Unlabelled - t.Rows
	r.Group, _ = v.model.given["group"].(string)
	r.Time, _ = v.model.given["time"].(string)
	for k, report := range outcome.Reports {
		r.PerFold = append(r.PerFold, fold{newHeldOut(task, goal.Loss, outcome.Scores[k]), report.Neurons})
	}
	v.noteFolds(outcome.Reports)
	for _, note := range outcome.Notes {
		v.note("%s", note)
	}
	v.noteSample(t)
	r.Notes = v.notes
	return v.print(r)
}

// noteFolds passes the folds' notes on, and just once those that all of them have.
func (v *validation) noteFolds(reports []golearnelm.Report) {
	for k, report := range reports {
		for _, note := range report.NotesFor(settingFlag) {
			lacks := func(r golearnelm.Report) bool { return !slices.Contains(r.NotesFor(settingFlag), note) }
			if slices.ContainsFunc(reports, lacks) {
				v.note("fold %d: %s", k+1, note)
			} else if k == 0 {
				v.note("%s", note)
			}
		}
	}
}

// compare tallies the predictions of a cross-validation.
func compare(outcome *golearnelm.Validation, goal metric.Goal) (*metric.Tally, error) {
	truth, _, errTruth := truthOf(outcome.Tested, goal, 0)
	plain := goal
	plain.Loss = metric.Loss{} // the predictions have no exposures
	answers, _, err := truthOf(outcome.Predictions, plain, 0)
	if err := cmp.Or(errTruth, err); err != nil {
		return nil, err
	}
	predicted := metric.Predictions{Numbers: answers.Numbers, Labels: answers.Labels, Unlearnt: outcome.Unlearnt}
	if outcome.Probabilities != nil {
		predicted.Numbers = outcome.Probabilities.RawMatrix()
	}
	t := metric.NewTally(goal)
	t.Add(truth, predicted)
	return t, nil
}

// heldOut is the one figure by which a task is judged.
type heldOut struct {
	Accuracy *number `json:"accuracy,omitempty"`
	MicroF1  *number `json:"micro_f1,omitempty"`
	RMSE     *number `json:"rmse,omitempty"`
	Loss     *number `json:"loss,omitempty"`
	lossName string
}

func newHeldOut(task table.Task, loss metric.Loss, score float64) heldOut {
	switch {
	case !loss.IsZero():
		return heldOut{Loss: new(number(score)), lossName: loss.Name}
	case task == table.Classification:
		return heldOut{Accuracy: new(number(score))}
	case task == table.MultiLabel:
		return heldOut{MicroF1: new(number(score))}
	}
	return heldOut{RMSE: new(number(score))}
}

func (h heldOut) text() (name, value string) {
	if h.Accuracy != nil {
		return "accuracy", h.Accuracy.percent()
	}
	if h.MicroF1 != nil {
		return "micro F1", h.MicroF1.String()
	}
	if h.Loss != nil {
		return h.lossName, h.Loss.String()
	}
	return "RMSE", h.RMSE.String()
}

type fold struct {
	heldOut
	Neurons int `json:"neurons"`
}

type validationResult struct {
	Model string `json:"model"`
	Folds int    `json:"folds"`
	autoChoice
	Group string `json:"group,omitempty"`
	Time  string `json:"time,omitempty"`
	scores
	Untested int      `json:"untested_rows,omitempty"`
	PerFold  []fold   `json:"per_fold"`
	Notes    []string `json:"notes"`
}

func (r *validationResult) write(p *page) {
	p.row("model", fmt.Sprintf("%s, on %d folds", r.Model, r.Folds))
	r.writeReason(p)
	if r.Group != "" {
		p.row("split", "each "+r.Group+" in one fold")
	}
	if r.Time != "" {
		p.row("split", fmt.Sprintf("forwards in %s, from the first %s", r.Time, count(r.Untested, "row")))
	}
	r.writeTotals(p)
	p.row()
	name, _ := r.PerFold[0].text()
	p.row("fold", name, "neurons")
	for k, f := range r.PerFold {
		_, value := f.text()
		p.row(k+1, value, f.Neurons)
	}
	r.writeDetails(p)
}
