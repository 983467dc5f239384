package main

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/golearnelm/elm/dataset"
	"github.com/golearnelm/elm/golearnelm"
)

// An updating is a run of elm update.
type updating struct {
	*app
	data   dataFlags
	path   string // --out
	forget float64
	model  modelFlags // only --max-memory
}

func (a *app) updateCommand() *cobra.Command {
	u := &updating{app: a, forget: 1}
	cmd := newCommand("update STATISTICS DATA", "Add rows to the statistics of elm train --statistics, and save the model of them all", u.run)
	cmd.Flags().StringVarP(&u.path, "out", "o", "", "the `FILE` to save the model in (required)")
	cmd.Flags().Func("forget", "multiply the weight of all earlier rows by `X`, above 0 and at most 1 (default 1)", func(text string) (err error) {
		u.forget, err = parseFloat(text)
		return err
	})
	limit, _ := settingFor("MaxMemory")
	u.model.addSetting(cmd.Flags(), limit)
	a.addJSONFlag(cmd)
	u.data.add(cmd.Flags())
	return cmd
}

// run saves the statistics last. Up to then it can fail and be run again, and from
// then on nothing makes it fail.
func (u *updating) run(ctx context.Context, args []string) error {
	path, data := args[0], args[1]
	if u.path == "" {
		return usagef("update needs --out, the file to save the model in")
	}
	if _, err := os.Stat(path); err != nil {
		return err
	}
	if err := checkOutput("out", u.path, path, data); err != nil {
		return err
	}
	if err := canCreateBeside(path); err != nil {
		return fmt.Errorf("cannot rewrite %s: %w", path, err)
	}
	unlock, err := u.lock(ctx, path)
	if err != nil {
		return err
	}
	defer unlock()
	before, err := os.Stat(path) // other programs take no lock
	if err != nil {
		return err
	}
	e, added, err := u.fit(ctx, path, data)
	if err != nil {
		return err
	}
	statistics, err := e.Statistics()
	if err != nil {
		return err
	}
	if now, err := os.Stat(path); err != nil || !os.SameFile(now, before) || !now.ModTime().Equal(before.ModTime()) {
		return fmt.Errorf("another program changed %s meanwhile, so nothing was saved; run the update again", path)
	}
	if err := u.saveOrRescue(ctx, u.path, e.Model()); err != nil {
		return err
	}
	if err := u.saveStatistics(ctx, path, statistics, true); err != nil {
		return fmt.Errorf("the model is saved, but the statistics are as they were: %w", err)
	}
	r := newTrainingResult(e, u.path, u.notes)
	r.Statistics, r.Added = path, added
	if err := u.print(r); err != nil {
		u.note("both files are saved, but the result could not be printed: %v", err)
	}
	return nil
}

// fit returns the estimator of the statistics and the data, and the rows of the data.
func (u *updating) fit(ctx context.Context, path, data string) (e golearnelm.Updater, added int, err error) {
	statistics, err := golearnelm.LoadStatistics(path)
	if err != nil {
		return nil, 0, err
	}
	e, err = statistics.Estimator()
	if err != nil {
		return nil, 0, err
	}
	u.model.set(e)
	// The model so far tells how to read the data.
	if err := e.FitContext(ctx, golearnelm.FromStatistics(statistics), golearnelm.WithForgetting(u.forget)); err != nil {
		return nil, 0, err
	}
	schema := schemaOf(e.Model())
	schema.Training = true
	if name := (setting{field: "WeightColumn"}).in(e).String(); name != "" && name != dataset.WeightColumn {
		schema.Features = append(schema.Features, dataset.Field{Name: name})
	}
	f, err := u.open(ctx, []string{data}, &u.data, dataset.ForModel(schema), dataset.Missing(e.Model().Reading().Missing...))
	if err != nil {
		return nil, 0, err
	}
	defer f.Close()
	if err := e.Update(ctx, golearnelm.FromStream(f.CompactBatches(ctx)), golearnelm.WithForgetting(u.forget), u.showProgress(true)); err != nil {
		return nil, 0, err
	}
	for _, note := range e.Report().NotesFor(settingFlag) {
		u.note("%s", note)
	}
	return e, e.Report().Rows - int(statistics.Rows()), nil
}

// saveStatistics is save for statistics. If they are final, no signal ends the
// command after they are saved, since its exit code would then tell of a failure.
func (a *app) saveStatistics(ctx context.Context, path string, s *golearnelm.Statistics, final bool) error {
	a.saving.Lock()
	err := ctx.Err()
	if err == nil {
		signal.Ignore(syscall.SIGPIPE)
		err = s.Save(path)
	}
	if err != nil || !final {
		a.saving.Unlock()
	}
	return err
}

// checkStatistics refuses --statistics with a fit that has none.
func (t *training) checkStatistics() error {
	m := &t.model
	switch {
	case t.statistics == "":
	case !m.method.updates():
		return usagef("--model %v has no --statistics, which are for %s", m.method, methodsThat((*method).updates))
	case cmp.Or[any](m.given["loss"], golearnelm.SquaredLoss) != golearnelm.SquaredLoss || m.given["c"] == math.Inf(1):
		return usagef("--statistics needs the squared --loss and a finite --c")
	}
	return nil
}

// saveModel saves the fitted model and, if they are asked for, its statistics.
func (t *training) saveModel(ctx context.Context) error {
	if err := t.saveOrRescue(ctx, t.path, t.estimator.Model()); err != nil || t.statistics == "" {
		return err
	}
	statistics, err := t.estimator.(golearnelm.Updater).Statistics() // as checkStatistics has seen to
	if err == nil {
		err = rescue(ctx, t.statistics, func(path string) error { return t.saveStatistics(ctx, path, statistics, false) })
	}
	if err != nil {
		return fmt.Errorf("the model is saved, but not the statistics: %w", err)
	}
	return nil
}
