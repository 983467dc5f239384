package main

import (
	"cmp"
	"context"
	"encoding/csv"
	"errors"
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
	data     dataFlags
	keep     []string
	proba    bool
	coverage float64 // 0 without --interval
	explain  bool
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
	p.data.add(flags)
	return cmd
}

func (p *prediction) run(ctx context.Context, args []string) error {
	m, f, err := p.openFor(ctx, args[0], args[1], &p.data)
	if err != nil {
		return err
	}
	defer f.Close()
	outputs, err := p.outputs(m, args[0])
	if err != nil {
		return err
	}
	if len(p.keep) > 0 {
		positions, err := f.Find("keep", p.keep...)
		if err != nil {
			return err
		}
		next, stop := iter.Pull2(f.Cells(ctx, positions...))
		defer stop()
		outputs = slices.Insert(outputs, 0, keptOutput(f.Summary(), m.Targets(), positions, next))
	}
	if isTerminal(p.out) { // the rows show the progress
		p.progress.stop()
	}
	defer p.progress.clear()
	w := newPredictionWriter(csv.NewWriter(p.out), outputs)
	return eachBatch(ctx, m, f, func(_ base.FixedDataGrid, x mat.Matrix) error { return w.write(x) })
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

// keptOutput copies columns from the file, whose rows come from next.
func keptOutput(s dataset.Summary, targets []string, positions []int, next func() ([]string, error, bool)) output {
	var o output
	for _, j := range positions {
		name := s.Columns[j].Name
		if slices.Contains(targets, name) { // the predictions have its name
			name = "actual(" + name + ")"
		}
		o.header = append(o.header, name)
	}
	o.compute = func(mat.Matrix) (appendRow, error) {
		return func(record []string, _ int) ([]string, error) {
			cells, err, ok := next()
			if !ok {
				err = errors.New("the file changed after it was opened")
			}
			for _, cell := range cells {
				record = append(record, spreadsheetCell(cell))
			}
			return record, err
		}, nil
	}
	return o
}

// A predictionWriter writes outputs side by side, as CSV.
type predictionWriter struct {
	csv     *csv.Writer
	outputs []output
	header  []string // nil once it is written
}

func newPredictionWriter(out *csv.Writer, outputs []output) *predictionWriter {
	w := &predictionWriter{csv: out, outputs: outputs}
	for _, o := range outputs {
		for _, name := range o.header {
			w.header = append(w.header, spreadsheetCell(name))
		}
	}
	return w
}

func (w *predictionWriter) write(x mat.Matrix) (err error) {
	parts := make([]appendRow, len(w.outputs))
	for k, o := range w.outputs {
		parts[k], err = o.compute(x)
		if err != nil {
			return err
		}
	}
	var record []string
	for i := 0; i < rowsOf(x) && err == nil; i++ {
		record = record[:0]
		for k := 0; k < len(parts) && err == nil; k++ {
			record, err = parts[k](record, i)
		}
		if err == nil && w.header != nil { // only now, so that a refusal writes nothing
			err, w.header = w.csv.Write(w.header), nil
		}
		if err == nil {
			err = w.csv.Write(record)
		}
	}
	w.csv.Flush()
	return cmp.Or(err, w.csv.Error())
}
