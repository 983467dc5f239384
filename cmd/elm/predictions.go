package main

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"
)

var errChanged = errors.New("the file changed after it was opened")

// A predictionWriter writes outputs side by side, as CSV.
type predictionWriter struct {
	csv     *csv.Writer
	outputs []output

	keptNames []string
	kept      func() ([]string, error, bool) // the next row's cells of --keep, or nil
	faults    func() (string, error, bool)   // why the next row cannot be read; nil without --keep-going
	texts     func() ([]string, error, bool) // the next row's texts for --explain, or nil

	rowTexts     []string
	rows, failed int
	record       []string
}

func (w *predictionWriter) header() (names []string) {
	names = slices.Clone(w.keptNames)
	for _, o := range w.outputs {
		names = append(names, o.header...)
	}
	if w.faults != nil {
		causes := "error"
		for slices.Contains(names, causes) {
			causes = "_" + causes
		}
		names = append(names, causes)
	}
	for j, name := range names {
		names[j] = spreadsheetCell(name)
	}
	return names
}

// write writes a batch of rows.
func (w *predictionWriter) write(x mat.Matrix) error {
	parts, err := w.compute(x)
	if err != nil && w.faults == nil {
		return err
	}
	_, width := x.Dims()
	for i := range rowsOf(x) {
		at, refusal := i, error(nil)
		if err != nil { // The model refuses some row of the batch, so each goes alone.
			at = 0
			parts, refusal = w.compute(mat.NewDense(1, width, rowOf(make([]float64, width), i, x)))
		}
		if err := w.writeRow(parts, at, refusal); err != nil {
			return err
		}
	}
	w.csv.Flush()
	return w.csv.Error()
}

func (w *predictionWriter) compute(x mat.Matrix) (parts []appendRow, err error) {
	parts = make([]appendRow, len(w.outputs))
	for k := 0; k < len(parts) && err == nil; k++ {
		parts[k], err = w.outputs[k].compute(x)
	}
	return parts, err
}

// writeRow writes row i of the computed parts, unless the model has refused it.
func (w *predictionWriter) writeRow(parts []appendRow, i int, refusal error) error {
	kept, err := pull(w.kept)
	if err != nil {
		return err
	}
	fault, err := pull(w.faults)
	if err != nil {
		return err
	}
	w.rowTexts, err = pull(w.texts)
	if err != nil {
		return err
	}
	w.rows++
	w.record = w.record[:0]
	for _, cell := range kept {
		w.record = append(w.record, spreadsheetCell(cell))
	}
	if refusal != nil {
		cause := strings.TrimLeft(strings.TrimPrefix(explain(refusal), "row 1"), ":, ")
		fault = cmp.Or(fault, fmt.Sprintf("row %d: %s", w.rows, cause))
	}
	for k, o := range w.outputs {
		if fault != "" {
			w.record = append(w.record, make([]string, len(o.header))...)
		} else if w.record, err = parts[k](w.record, i); err != nil {
			return err
		}
	}
	if w.faults != nil {
		w.record = append(w.record, spreadsheetCell(fault))
	}
	if fault != "" {
		w.failed++
	}
	if w.rows == 1 { // only now, so that a refusal writes nothing
		err = w.csv.Write(w.header())
	}
	return cmp.Or(err, w.csv.Write(w.record))
}

// pull returns the next value of a pass over the file, or zero if there is no such pass.
func pull[T any](next func() (T, error, bool)) (v T, err error) {
	if next == nil {
		return v, nil
	}
	v, err, ok := next()
	if !ok {
		return v, errChanged
	}
	return v, err
}
