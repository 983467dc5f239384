package main

import (
	"strconv"

	"gonum.org/v1/gonum/mat"

	"github.com/golearnelm/elm/sparsemodel"
)

// An output is some of the columns that elm predict writes.
type output struct {
	header []string
	// compute does the work for a batch of rows.
	compute func(x mat.Matrix) (appendRow, error)
}

// An appendRow appends an output's cells for row i of a batch. It gets the rows in order.
type appendRow func(record []string, i int) ([]string, error)

// calls gives "p(a)" and "p(b)" for the function p of a and b.
func calls(function string, arguments []string) (names []string) {
	for _, argument := range arguments {
		names = append(names, function+"("+argument+")")
	}
	return names
}

func labelOutput(m *sparsemodel.Model) output {
	cells := make(map[string]string)
	for _, label := range m.Classes() {
		cells[label] = spreadsheetCell(label)
	}
	return output{m.Targets(), func(x mat.Matrix) (appendRow, error) {
		labels, err := m.BatchLabels(x)
		return func(record []string, i int) ([]string, error) { return append(record, cells[labels[i]]), nil }, err
	}}
}

// yesNoOutput has the answer for each label.
func yesNoOutput(m *sparsemodel.Model) output {
	words := m.YesNo()
	return output{m.Targets(), func(x mat.Matrix) (appendRow, error) {
		scores, err := m.BatchScores(x)
		return func(record []string, i int) ([]string, error) {
			for k, score := range scores.RawRowView(i) {
				word := words[k].No
				if score > 0 {
					word = words[k].Yes
				}
				record = append(record, spreadsheetCell(word))
			}
			return record, nil
		}, err
	}}
}

func numberOutput(header []string, compute func(x mat.Matrix) (*mat.Dense, error)) output {
	return output{header, func(x mat.Matrix) (appendRow, error) {
		numbers, err := compute(x)
		return func(record []string, i int) ([]string, error) {
			return appendNumbers(record, numbers.RawRowView(i)), nil
		}, err
	}}
}

func appendNumbers(record []string, numbers []float64) []string {
	for _, v := range numbers {
		record = append(record, strconv.FormatFloat(v, 'g', -1, 64))
	}
	return record
}

// rowOutput has numbers that are computed from each row and its scores. It holds those of
// one row at a time, since there may be one for each of very many features.
func rowOutput(m *sparsemodel.Model, header []string, compute func(dst, row, scores []float64) error) output {
	return output{header, func(x mat.Matrix) (appendRow, error) {
		scores, err := m.BatchScores(x)
		_, width := x.Dims()
		numbers, row := make([]float64, len(header)), make([]float64, width)
		return func(record []string, i int) ([]string, error) {
			err := compute(numbers, rowOf(row, i, x), scores.RawRowView(i))
			return appendNumbers(record, numbers), err
		}, err
	}}
}

func intervalOutput(m *sparsemodel.Model, coverage float64) output {
	var header []string
	for _, target := range m.Targets() {
		header = append(header, "lower("+target+")", "upper("+target+")")
	}
	lower, upper := make([]float64, m.Outputs()), make([]float64, m.Outputs())
	return rowOutput(m, header, func(dst, row, scores []float64) error {
		err := m.RowIntervals(lower, upper, scores, row, coverage)
		for k := range scores {
			dst[2*k], dst[2*k+1] = lower[k], upper[k]
		}
		return err
	})
}
