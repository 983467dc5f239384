package main

import (
	"cmp"
	"context"
	"fmt"

	"github.com/sjwhitworth/golearn/base"
	"github.com/spf13/cobra"
	"gonum.org/v1/gonum/mat"

	"github.com/golearnelm/elm/dataset"
	"github.com/golearnelm/elm/internal/assess/metric"
	"github.com/golearnelm/elm/internal/data/cell"
	"github.com/golearnelm/elm/internal/data/grid"
	"github.com/golearnelm/elm/internal/data/table"
	"github.com/golearnelm/elm/sparsemodel"
)

// A scoring is a run of elm eval.
type scoring struct {
	*app
	data     testFlags
	plots    scorePlots
	positive string
}

func (a *app) evalCommand() *cobra.Command {
	s := &scoring{app: a}
	cmd := newCommand("eval MODEL DATA", "Score a model on a data file that has the target", s.run)
	a.addJSONFlag(cmd)
	s.plots.add(cmd.Flags())
	cmd.Flags().StringVar(&s.positive, "positive", "", "of two classes, the `LABEL` to rank (default: that of training, or the second)")
	s.data.add(cmd.Flags())
	return cmd
}

func (s *scoring) run(ctx context.Context, args []string) error {
	if err := s.plots.check(args...); err != nil {
		return err
	}
	m, f, err := s.openTest(ctx, args[0], args[1], &s.data)
	if err != nil {
		return err
	}
	defer f.Close()
	goal, err := s.goal(m)
	if err := cmp.Or(err, s.plots.checkTask(goal.Task)); err != nil {
		return err
	}
	t := metric.NewTally(goal)
	if s.plots.plot.path != "" {
		s.plots.timeline = newTimeline(m)
	}
	unlabelled, err := evaluate(ctx, t, s.plots.timeline, m, f)
	switch {
	case err != nil:
		return err
	case unlabelled == f.Summary().Rows:
		return fmt.Errorf("no row of %s has a value for the target", args[1])
	case t.Rows == 0:
		return fmt.Errorf("no row of %s has a positive weight", args[1])
	case unlabelled > 0:
		s.note("skipped %s without a target", count(unlabelled, "row"))
	}
	s.noteSample(t)
	if err := s.plots.save(ctx, s.app, t); err != nil {
		return err
	}
	return s.print(&evaluation{newScores(t, unlabelled), s.notes})
}

// goal returns the model's, with the positive class of the flag.
func (s *scoring) goal(m *sparsemodel.Model) (metric.Goal, error) {
	g := goalOf(m)
	if s.positive == "" {
		return g, nil
	}
	if len(g.Classes) != 2 {
		return g, usagef("--positive is for a model of two classes")
	}
	k := cell.NewCategories(g.Classes).Find(s.positive)
	if k < 0 {
		return g, fmt.Errorf("--positive names %q, but the classes are %q and %q", s.positive, g.Classes[0], g.Classes[1])
	}
	g.Positive = g.Classes[k]
	return g, nil
}

// maxLabels bounds the confusion matrix: a model's classes, and as many others.
const maxLabels = 2000

// evaluate tallies a file, also in a timeline if that is not nil, and
// returns the number of its rows that lack a target.
func evaluate(ctx context.Context, t *metric.Tally, line *timeline, m *sparsemodel.Model, f *dataset.File) (unlabelled int, err error) {
	before := 0
	err = eachBatch(ctx, m, f, func(g base.FixedDataGrid, x mat.Matrix) error {
		truth, skipped, errTruth := truthOf(g, t.Goal, before)
		predicted, err := predictionsOf(m, x)
		if err := cmp.Or(errTruth, err); err != nil {
			return err
		}
		line.add(x, truth, predicted.Numbers)
		t.Add(truth, predicted)
		before, unlabelled = before+rowsOf(x), unlabelled+skipped
		if t.Confusion != nil && len(t.Confusion.Labels) > maxLabels {
			return fmt.Errorf("the target %q has more than %d values, which cannot be the model's classes", t.Targets[0], maxLabels)
		}
		return nil
	})
	return unlabelled, err
}

// truthOf is [metric.Goal.Read] for a grid.
func truthOf(g base.FixedDataGrid, goal metric.Goal, before int) (truth metric.Truth, unlabelled int, err error) {
	rows, err := grid.New(g)
	if err != nil {
		return truth, 0, err
	}
	return goal.Read(rows, before, nil)
}

func predictionsOf(m *sparsemodel.Model, x mat.Matrix) (p metric.Predictions, err error) {
	batch := m.BatchProbabilities
	switch table.TaskOf(m) {
	case table.Regression:
		batch = m.BatchScores
	case table.Classification:
		p.Labels, err = m.BatchLabels(x)
	}
	numbers, errNumbers := batch(x)
	if err := cmp.Or(err, errNumbers); err != nil {
		return p, err
	}
	p.Numbers = numbers.RawMatrix()
	return p, nil
}

type evaluation struct {
	scores
	Notes []string `json:"notes"`
}

func (e *evaluation) write(p *page) {
	e.writeTotals(p)
	e.writeDetails(p)
}
