package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/sjwhitworth/golearn/base"
	"github.com/spf13/cobra"
	"gonum.org/v1/gonum/mat"

	"github.com/golearnelm/elm/dataset"
	"github.com/golearnelm/elm/internal/data/cell"
	"github.com/golearnelm/elm/internal/data/table"
	"github.com/golearnelm/elm/sparsemodel"
)

func (a *app) evalCommand() *cobra.Command {
	var data dataFlags
	var plots scorePlots
	var positive string
	cmd := newCommand("eval MODEL DATA", "Score a model on a data file that has the target", func(ctx context.Context, args []string) error {
		if err := plots.check(args...); err != nil {
			return err
		}
		m, f, err := a.openFor(ctx, args[0], args[1], &data)
		if err != nil {
			return err
		}
		defer f.Close()
		t, err := tallyFor(m, positive)
		if err != nil {
			return err
		}
		if err := cmp.Or(plots.checkTask(table.TaskOf(m)), requireTargets(m, f)); err != nil {
			return err
		}
		if err := evaluate(ctx, t, m, f); err != nil {
			return err
		}
		s := t.scores(f.Summary().Rows)
		if s.Rows == 0 {
			return fmt.Errorf("no row of %s has a value for the target", args[1])
		}
		if s.Unlabelled > 0 {
			a.note("skipped %s without a target", count(s.Unlabelled, "row"))
		}
		a.noteSample(t)
		if err := plots.save(ctx, a, t); err != nil {
			return err
		}
		return a.print(&evaluation{s, a.notes})
	})
	a.addJSONFlag(cmd)
	plots.add(cmd.Flags())
	cmd.Flags().StringVar(&positive, "positive", "", "of two classes, the `LABEL` to rank (default: that of training, or the second)")
	data.add(cmd.Flags())
	return cmd
}

// tallyFor returns an empty tally for a model, whose positive class a flag may replace.
func tallyFor(m *sparsemodel.Model, positive string) (*tally, error) {
	classes := m.Classes()
	if positive != "" && len(classes) != 2 {
		return nil, usagef("--positive is for a model of two classes")
	}
	if positive != "" {
		k := cell.NewCategories(classes).Find(positive)
		if k < 0 {
			return nil, fmt.Errorf("--positive names %q, but the classes are %q and %q", positive, classes[0], classes[1])
		}
		positive = classes[k]
	}
	if m.MultiLabel() {
		return newLabelTally(m.Targets()), nil
	}
	trained, _ := m.Threshold()
	return newTally(m.Targets(), classes, cmp.Or(positive, trained)), nil
}

func requireTargets(m *sparsemodel.Model, f *dataset.File) error {
	present := namesOf(targetsOf(f.Summary()))
	for _, name := range m.Targets() {
		if !slices.Contains(present, name) {
			return fmt.Errorf("the data lacks the target %q; name its column with --target, or use elm predict", name)
		}
	}
	return nil
}

func evaluate(ctx context.Context, t *tally, m *sparsemodel.Model, f *dataset.File) error {
	return eachBatch(ctx, m, f, func(g base.FixedDataGrid, x mat.Matrix) error {
		if t.labels != nil {
			probabilities, err := m.BatchProbabilities(x)
			if err != nil {
				return err
			}
			return t.addYesNo(g, probabilities)
		}
		if t.classes != nil {
			labels, err := m.BatchLabels(x)
			if err != nil {
				return err
			}
			probabilities, err := m.BatchProbabilities(x)
			if err != nil {
				return err
			}
			return t.addLabels(g, labels, probabilities)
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
