package survey

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/golearnelm/elm/internal/data/cell"
	"github.com/golearnelm/elm/internal/data/table"
	"github.com/golearnelm/elm/internal/encode"
	"github.com/golearnelm/elm/parallel"
)

// DefaultWeightColumn is taken as the row weights if the data has it.
const DefaultWeightColumn = "(weight)"

// An Input is one rank's training data.
type Input struct {
	Source table.Source
	// Table is the source's one table, or nil if it is a stream.
	Table table.Table
	// Sparse has the rows kept by their filled cells.
	Sparse   bool
	Classify bool
	// YesNo, if not nil, has the words of targets that are known to be several labels.
	YesNo []cell.YesNo
	// Robust has the survey gather what encode.Robust needs.
	Robust bool
	// WeightColumn names the column of row weights, if it is not the default.
	WeightColumn string
	// Exposure, if not empty, names a feature that must be positive.
	Exposure string
	// NonNegative refuses a target below zero.
	NonNegative bool
	// Fences leave out the rows that have a target outside one.
	Fences []Fence
	// Weights, if not nil, has a further weight for each row of the source.
	Weights []float64
	// Folds, if not nil, has the fold of each row of the source, or split.NoFold.
	Folds    []int
	Split    Split
	Seed     int64
	Group    parallel.Reducer
	Progress func(stage string, done, total int)
}

// A Purpose is one of the independent uses of a seed.
type Purpose uint64

// The uses of a seed.
const (
	forSample Purpose = iota + 1
	forSubset
	ForLayer
	ForFolds

	forPooling Purpose = 1 << 56
)

// Random returns the generator for one use of a seed.
func Random(seed int64, purpose Purpose) *rand.Rand {
	return rand.New(rand.NewPCG(uint64(seed), uint64(purpose)*0x9e3779b97f4a7c15))
}

func (in Input) weightColumn() string {
	if in.WeightColumn == "" {
		return DefaultWeightColumn
	}
	return in.WeightColumn
}

// Roles sorts a table's columns into features and targets.
func (in Input) Roles(t table.Table) (features, targets []table.Column, err error) {
	features = make([]table.Column, 0, len(t.Columns()))
	for _, c := range t.Columns() {
		switch {
		case c.Target:
			targets = append(targets, c)
		case c.Name == in.Split.Group && c.Name != "": // a new subject would be an unseen value
		case c.Name != in.weightColumn() && c.Name != DefaultWeightColumn:
			features = append(features, c)
		}
	}
	switch {
	case len(targets) == 0:
		err = errors.New("the data has no target: mark a column as the class attribute")
	case len(features) == 0:
		err = errors.New("the data has no feature columns")
	default:
		err = in.checkExposure(features)
	}
	for _, c := range targets {
		if c.Categorical && !in.Classify {
			err = fmt.Errorf("the target %q is text, but a regressor needs numbers; use a classifier", c.Name)
		}
	}
	return features, targets, err
}

// TaskOf returns the input's task, given its targets.
func (in Input) TaskOf(targets []table.Column) table.Task {
	switch {
	case in.YesNo != nil || in.Classify && len(targets) > 1:
		return table.MultiLabel
	case in.Classify:
		return table.Classification
	}
	return table.Regression
}

// Weighted returns the number of the table's rows that Weights does not leave out.
func (in Input) Weighted() int {
	rows := in.Table.Rows()
	for _, w := range in.Weights {
		if w == 0 {
			rows--
		}
	}
	return rows
}

// A labeller reads the targets and the weight of each row of one table.
type labeller struct {
	read    table.Reader
	targets []table.Column
	cells   []float64 // the targets, then the weight
	given   []float64
	check   rowCheck // or nil
	fences  []Fence  // of each target, or nil
	first   int      // the rows of the source before this table
}

func (in Input) labeller(t table.Table, targets []table.Column, first int) (*labeller, error) {
	wanted, name := slices.Clone(targets), in.weightColumn()
	if in.WeightColumn != "" || slices.ContainsFunc(t.Columns(), func(c table.Column) bool { return c.Name == name }) {
		wanted = append(wanted, table.Column{Name: name})
	}
	if in.Weights != nil && len(in.Weights) < first+t.Rows() {
		return nil, fmt.Errorf("there are %d weights, but more rows", len(in.Weights))
	}
	read, err := table.SelectSigns(t, wanted, len(in.YesNo))
	if err != nil {
		return nil, err
	}
	check, err := in.rowCheck(t, targets, first)
	return &labeller{read, targets, make([]float64, len(targets)+1), in.Weights, check, in.fencesOf(targets), first}, err
}

// at returns a row's targets, which last until the next call, and its weight. A
// row of weight zero counts as absent, and its targets are not checked.
func (l *labeller) at(row int) (targets []float64, weight float64, err error) {
	m := len(l.targets)
	l.cells[m] = 1
	if err := l.read(l.cells, row); err != nil {
		return nil, 0, err
	}
	factors := [2]float64{l.cells[m], 1}
	if l.given != nil {
		factors[1] = l.given[l.first+row]
	}
	for _, w := range factors {
		if !(w >= 0 && w <= maxWeight) {
			return nil, 0, fmt.Errorf("row %d: the weight is %v, but must be a number from 0 to %g", l.first+row+1, w, maxWeight)
		}
	}
	weight = factors[0] * factors[1]
	for k, v := range l.cells[:m] {
		if weight > 0 && !(math.Abs(v) <= encode.Limit) {
			return nil, 0, badValue(l.first+row, l.targets[k].Name, v)
		}
	}
	for k, f := range l.fences {
		if !f.holds(l.cells[k]) {
			weight = 0
		}
	}
	if weight > 0 && l.check != nil {
		err = l.check(row, l.cells[:m])
	}
	return l.cells[:m], weight, err
}

const maxWeight = 1e30

// badValue returns the error for a cell that cannot be trained on.
func badValue(row int, column string, v float64) error {
	if math.IsNaN(v) {
		return fmt.Errorf("row %d, column %q: the target is missing (NaN)", row+1, column)
	}
	return fmt.Errorf("row %d, column %q: the value is %v, but must be finite and within ±%g", row+1, column, v, encode.Limit)
}
