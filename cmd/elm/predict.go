package main

import (
	"context"
	"encoding/csv"
	"iter"
	"slices"

	"github.com/sjwhitworth/golearn/base"
	"github.com/spf13/cobra"
	"gonum.org/v1/gonum/mat"

	"github.com/golearnelm/elm/dataset"
	"github.com/golearnelm/elm/internal/data/table"
	"github.com/golearnelm/elm/sparsemodel"
)

// A prediction is a run of elm predict.
type prediction struct {
	*app
	data      dataFlags
	keep      []string
	proba     bool
	coverage  float64 // 0 without --interval
	explain   bool
	keepGoing bool
}

func (a *app) predictCommand() *cobra.Command {
	p := &prediction{app: a}
	cmd := newCommand("predict MODEL DATA", "Write a prediction for each row of a data file, as CSV", p.run)
	flags := cmd.Flags()
	flags.StringArrayVar(&p.keep, "keep", nil, "copy a `COLUMN`, such as an ID, to the output; repeatable")
	flags.BoolVar(&p.proba, "proba", false, "add the probability of each class")
	flags.Func("interval", "add bounds that hold the true value in the share `X` of the rows, such as 0.9", func(text string) (err error) {
		p.coverage, err = parseShare(text)
		return err
	})
	flags.BoolVar(&p.explain, "explain", false, "add each feature's effect on the score, measured from a typical training row")
	flags.BoolVar(&p.keepGoing, "keep-going", false, "give a row that cannot be read an empty prediction, and the cause in a last column")
	p.data.add(flags)
	return cmd
}

func (p *prediction) run(ctx context.Context, args []string) error {
	if p.keepGoing {
		p.data.options = append(p.data.options, dataset.KeepGoing())
	}
	m, f, err := p.openFor(ctx, args[0], args[1], &p.data)
	if err != nil {
		return err
	}
	defer f.Close()
	outputs, err := p.outputs(m, args[0])
	if err != nil {
		return err
	}
	w := &predictionWriter{csv: csv.NewWriter(p.out), outputs: outputs}
	if len(p.keep) > 0 {
		positions, err := f.Find("keep", p.keep...)
		if err != nil {
			return err
		}
		next, stop := iter.Pull2(f.Cells(ctx, positions...))
		defer stop()
		w.keptNames, w.kept = keptNames(f.Summary(), m.Targets(), positions), next
	}
	if names, _ := wordFeatures(m); p.explain && len(names) > 0 {
		positions, err := f.Find("explain", names...)
		if err != nil {
			return err
		}
		next, stop := iter.Pull2(f.Cells(ctx, positions...))
		defer stop()
		w.texts, w.outputs = next, append(w.outputs, wordsOutput(m, func() []string { return w.rowTexts }))
	}
	if p.keepGoing {
		next, stop := iter.Pull2(f.Faults(ctx))
		defer stop()
		w.faults = next
	}
	if isTerminal(p.out) { // the rows show the progress
		p.progress.stop()
	}
	defer p.progress.clear()
	err = eachBatch(ctx, m, f, func(_ base.FixedDataGrid, x mat.Matrix) error { return w.write(x) })
	if err == nil && w.failed > 0 {
		p.note("no prediction for %d of %s; the last column has the causes", w.failed, count(w.rows, "row"))
	}
	return err
}

// outputs returns what the flags ask of a model.
func (p *prediction) outputs(m *sparsemodel.Model, path string) ([]output, error) {
	task := table.TaskOf(m)
	switch {
	case p.proba && task == table.Regression:
		return nil, usagef("--proba is for classifiers, and %s predicts numbers", path)
	case p.coverage > 0 && task != table.Regression:
		return nil, usagef("--interval is for regressors, and %s predicts classes; --proba tells how sure it is", path)
	}
	outputs := []output{numberOutput(m.Targets(), m.BatchScores)}
	answers := m.Classes()
	switch task {
	case table.MultiLabel:
		outputs[0], answers = yesNoOutput(m), m.Targets()
	case table.Classification:
		outputs[0] = labelOutput(m)
	}
	if p.proba {
		outputs = append(outputs, numberOutput(calls("p", answers), m.BatchProbabilities))
	}
	if p.coverage > 0 {
		outputs = append(outputs, intervalOutput(m, p.coverage))
	}
	if p.explain {
		outputs = append(outputs, effectOutput(m))
	}
	return outputs, nil
}

// keptNames heads the columns that are copied from the file.
func keptNames(s dataset.Summary, targets []string, positions []int) (names []string) {
	for _, j := range positions {
		name := s.Columns[j].Name
		if slices.Contains(targets, name) { // the predictions have its name
			name = "actual(" + name + ")"
		}
		names = append(names, name)
	}
	return names
}
