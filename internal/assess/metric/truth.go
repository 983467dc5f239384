package metric

import (
	"fmt"
	"math"
	"slices"

	"github.com/golearnelm/elm/internal/data/cell"
	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/data/table"
	"github.com/golearnelm/elm/internal/survey"
)

// A Goal is what a model predicts, as far as judging it needs to know.
type Goal struct {
	Task    table.Task
	Targets []string
	// Classes are those of a classification, and Positive is the one of two that is ranked.
	// If it is empty, that is the second.
	Classes  []string
	Positive string
	// Missing are further words for a missing label.
	Missing []string
	// WeightColumn names the column of weights. If a table lacks it, the default one serves
	// or, without that, each row has the weight 1.
	WeightColumn string
	Loss         Loss
}

// A Model is a trained model, as far as that shows its goal.
type Model interface {
	table.Predictor
	Targets() []string
	Threshold() (positive string, probability float64)
	Settings() map[string]string
}

// GoalOf returns the goal of a model that was trained with some words for a missing cell.
func GoalOf(m Model, missing []string) Goal {
	positive, _ := m.Threshold()
	return Goal{
		Task: table.TaskOf(m), Targets: m.Targets(), Classes: m.Classes(), Positive: positive,
		Missing: missing, WeightColumn: m.Settings()["weight_column"], Loss: LossOf(m.Settings()),
	}
}

// Truth has the targets and the weights of some rows.
type Truth struct {
	// Numbers has a regression's targets, or 1 and −1 for each of several labels.
	Numbers dense.Matrix
	// Labels has a classification's, spelt as in the goal's classes if they are among them.
	Labels []string
	// Weights has 0 for a row that does not count, such as one that lacks a target.
	Weights []float64
	// Exposures is nil unless the goal's loss has them.
	Exposures []float64
}

// Counted lists the rows of positive weight.
func (t Truth) Counted() (rows []int) {
	for i, w := range t.Weights {
		if w > 0 {
			rows = append(rows, i)
		}
	}
	return rows
}

// Pick returns the listed rows.
func (t Truth) Pick(rows []int) Truth {
	return Truth{dense.PickRows(t.Numbers, rows), dense.Pick(t.Labels, rows), dense.Pick(t.Weights, rows), dense.Pick(t.Exposures, rows)}
}

// Read returns the truth of each row of a table, and the number of them that lack a
// target. The table may be a batch that follows so many rows. The factors, if not nil,
// multiply the weights of the rows of all batches.
func (g Goal) Read(t table.Table, before int, factors []float64) (truth Truth, unlabelled int, err error) {
	truth.Weights, err = g.readWeights(t, before, factors)
	if err != nil {
		return truth, 0, err
	}
	columns, signs := make([]table.Column, len(g.Targets)), 0
	for k, name := range g.Targets {
		columns[k].Name = name
	}
	switch j := columnIndex(t, g.Targets[0]); {
	case g.Task == table.MultiLabel:
		signs = len(columns)
	case g.Task == table.Classification && j >= 0:
		columns[0], truth.Labels = t.Columns()[j], make([]string, t.Rows())
	}
	read, err := table.SelectSigns(t, columns, signs)
	if err != nil {
		return truth, 0, err
	}
	truth.Numbers = dense.New(t.Rows(), len(columns))
	spell := g.speller()
	for i := range t.Rows() {
		cells := dense.Row(truth.Numbers, i)
		if err := read(cells, i); err != nil {
			return truth, 0, err
		}
		labelled := !slices.ContainsFunc(cells, math.IsNaN)
		if labelled && truth.Labels != nil {
			truth.Labels[i], labelled = spell(columns[0].Text(cells[0]))
		}
		if !labelled {
			truth.Weights[i] = 0
			unlabelled++
		}
	}
	err = g.Loss.read(&truth, t, g.Targets, before)
	return truth, unlabelled, err
}

func columnIndex(t table.Table, name string) int {
	return slices.IndexFunc(t.Columns(), func(c table.Column) bool { return c.Name == name })
}

// speller returns the function that spells a true label as the classes do, and reports
// whether it is a label at all, and no word for a missing one.
func (g Goal) speller() func(text string) (label string, ok bool) {
	known, reading := cell.NewCategories(g.Classes), cell.Reading{Missing: g.Missing}
	return func(text string) (string, bool) {
		k, unseen := reading.Category(known, text)
		if math.IsNaN(k) {
			return text, unseen
		}
		return g.Classes[int(k)], true
	}
}

// maxWeight is the largest weight that a fit takes.
const maxWeight = 1e30

func (g Goal) readWeights(t table.Table, before int, factors []float64) ([]float64, error) {
	if factors != nil && len(factors) < before+t.Rows() {
		return nil, fmt.Errorf("there are %d weights, but more rows", len(factors))
	}
	name := g.WeightColumn
	if name == "" || columnIndex(t, name) < 0 {
		name = survey.DefaultWeightColumn
	}
	read, err := table.Reader(func([]float64, int) error { return nil }), error(nil)
	if columnIndex(t, name) >= 0 {
		read, err = table.Select(t, []table.Column{{Name: name}})
	}
	if err != nil {
		return nil, err
	}
	weights, both := make([]float64, t.Rows()), []float64{1, 1}
	for i := range weights {
		if err := read(both[:1], i); err != nil {
			return nil, err
		}
		if factors != nil {
			both[1] = factors[before+i]
		}
		for _, w := range both {
			if !(w >= 0 && w <= maxWeight) {
				return nil, fmt.Errorf("row %d: the weight is %v, but must be a number from 0 to %g", before+i+1, w, maxWeight)
			}
		}
		weights[i] = both[0] * both[1]
	}
	return weights, nil
}
