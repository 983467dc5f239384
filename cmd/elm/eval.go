package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/sjwhitworth/golearn/base"
	"github.com/spf13/cobra"
	"gonum.org/v1/gonum/mat"

	"github.com/golearnelm/elm/dataset"
	"github.com/golearnelm/elm/sparsemodel"
)

func (a *app) evalCommand() *cobra.Command {
	var data dataFlags
	var plot plotFlag
	cmd := newCommand("eval MODEL DATA", "Score a model on a data file that has the target", func(ctx context.Context, args []string) error {
		if err := plot.check(args...); err != nil {
			return err
		}
		m, f, err := a.openFor(ctx, args[0], args[1], &data)
		if err != nil {
			return err
		}
		defer f.Close()
		t, err := evaluate(ctx, m, f)
		if err != nil {
			return err
		}
		s := t.scores(f.Summary().Rows)
		if s.Rows == 0 {
			return fmt.Errorf("no row of %s has a value for the target", args[1])
		}
		if s.Unlabelled > 0 {
			a.note("skipped %s without a target", count(s.Unlabelled, "row"))
		}
		if err := a.savePlot(ctx, plot, t.figure); err != nil {
			return err
		}
		return a.print(&evaluation{s, a.notes})
	})
	a.addJSONFlag(cmd)
	plot.add(cmd.Flags(), "the confusion matrix, or predicted against actual values")
	data.add(cmd.Flags())
	return cmd
}

func evaluate(ctx context.Context, m *sparsemodel.Model, f *dataset.File) (*tally, error) {
	present := namesOf(targetsOf(f.Summary()))
	for _, name := range m.Targets() {
		if !slices.Contains(present, name) {
			return nil, fmt.Errorf("the data lacks the target %q; name its column with --target, or use elm predict", name)
		}
	}
	t := newTally(m.Targets(), m.Classes())
	return t, eachBatch(ctx, m, f, func(g base.FixedDataGrid, x *mat.Dense) error {
		if t.confusion != nil {
			labels, err := m.BatchLabels(x)
			if err != nil {
				return err
			}
			return t.addLabels(g, labels)
		}
		numbers, err := m.BatchScores(x)
		if err != nil {
			return err
		}
		return t.addNumbers(g, numbers)
	})
}

type evaluation struct {
	scores
	Notes []string `json:"notes"`
}

func (e *evaluation) write(p *page) {
	e.writeTotals(p)
	e.writeDetails(p)
}
