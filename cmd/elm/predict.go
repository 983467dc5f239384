package main

import (
	"cmp"
	"context"
	"encoding/csv"
	"strconv"

	"github.com/sjwhitworth/golearn/base"
	"github.com/spf13/cobra"
	"gonum.org/v1/gonum/mat"

	"github.com/golearnelm/elm/sparsemodel"
)

func (a *app) predictCommand() *cobra.Command {
	var data dataFlags
	var proba bool
	cmd := newCommand("predict MODEL DATA", "Write a prediction for each row of a data file, as CSV", func(ctx context.Context, args []string) error {
		m, f, err := a.openFor(ctx, args[0], args[1], &data)
		if err != nil {
			return err
		}
		defer f.Close()
		if proba && len(m.Classes()) == 0 {
			return usagef("--proba is for classifiers, and %s predicts numbers", args[0])
		}
		if isTerminal(a.out) { // the rows show the progress
			a.progress.stop()
		}
		w := newPredictionWriter(csv.NewWriter(a.out), m, proba)
		defer a.progress.clear()
		return eachBatch(ctx, m, f, func(_ base.FixedDataGrid, x *mat.Dense) error { return w.write(x) })
	})
	cmd.Flags().BoolVar(&proba, "proba", false, "add the probability of each class")
	data.add(cmd.Flags())
	return cmd
}

// A predictionWriter writes a model's predictions as CSV.
type predictionWriter struct {
	csv    *csv.Writer
	model  *sparsemodel.Model
	proba  bool
	header []string          // nil once it is written
	cells  map[string]string // each class as it is written
}

func newPredictionWriter(out *csv.Writer, m *sparsemodel.Model, proba bool) *predictionWriter {
	w := &predictionWriter{csv: out, model: m, proba: proba, cells: make(map[string]string)}
	for _, name := range m.Targets() {
		w.header = append(w.header, spreadsheetCell(name))
	}
	for _, label := range m.Classes() {
		w.cells[label] = spreadsheetCell(label)
		if proba {
			w.header = append(w.header, spreadsheetCell("p("+label+")"))
		}
	}
	return w
}

// predict returns the labels and the numbers to write, either of which may be nil.
func (w *predictionWriter) predict(x *mat.Dense) (labels []string, numbers *mat.Dense, err error) {
	if len(w.cells) == 0 {
		numbers, err = w.model.BatchScores(x)
		return nil, numbers, err
	}
	if labels, err = w.model.BatchLabels(x); err == nil && w.proba {
		numbers, err = w.model.BatchProbabilities(x)
	}
	return labels, numbers, err
}

func (w *predictionWriter) write(x *mat.Dense) error {
	labels, numbers, err := w.predict(x)
	if err != nil {
		return err
	}
	if w.header != nil {
		err, w.header = w.csv.Write(w.header), nil
	}
	var record []string
	for i := 0; i < x.RawMatrix().Rows && err == nil; i++ {
		if record = record[:0]; labels != nil {
			record = append(record, w.cells[labels[i]])
		}
		if numbers != nil {
			for _, v := range numbers.RawRowView(i) {
				record = append(record, strconv.FormatFloat(v, 'g', -1, 64))
			}
		}
		err = w.csv.Write(record)
	}
	w.csv.Flush()
	return cmp.Or(err, w.csv.Error())
}
