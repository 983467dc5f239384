package survey

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/golearnelm/elm/internal/data/advice"
	"github.com/golearnelm/elm/internal/data/cell"
	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/data/table"
	"github.com/golearnelm/elm/internal/split"
	"github.com/golearnelm/elm/parallel"
)

// A Split names the column by which rows are held out. At most one is named, and
// with none they are held out at random.
type Split struct {
	// Group is the column of subjects, each of whose rows stay together.
	Group string
	// Time is the column by which earlier rows are tested on later ones.
	Time string
	// Parts is the number of folds or periods for a fit's own validation, or 0 for the usual.
	Parts int
}

// Named returns the setting that asks for the split, and its column. That is empty
// for a random split.
func (s Split) Named() (setting advice.Setting, column string) {
	if s.Time != "" {
		return "TimeColumn", s.Time
	}
	return "GroupColumn", s.Group
}

// Divide divides the rows of the input's table into at most so many parts, by its
// split: folds of whole groups, or periods from the earliest. It returns the part of
// each row and their number. A row of weight zero gets split.NoFold.
func (in Input) Divide(parts int) (assigned []int, made int, err error) {
	rows, keys, classes, err := in.splitKeys()
	if err != nil {
		return nil, 0, err
	}
	var own []int
	if in.Split.Time != "" {
		own, made = split.ByTime(keys, parts)
	} else {
		own, made = split.ByGroup(keys, classes, parts, Random(in.Seed, ForFolds))
	}
	assigned = make([]int, in.Table.Rows())
	for i := range assigned {
		assigned[i] = split.NoFold
	}
	for k, i := range rows {
		assigned[i] = own[k]
	}
	return assigned, made, nil
}

// TestFolds returns the fold of each row of the input's table in a cross-validation. By
// time, the first period has split.NoFold. For a classifier, classes has each row's.
func (in Input) TestFolds(ctx context.Context, folds int, classes []float64) ([]int, error) {
	setting, column := in.Split.Named()
	if column == "" {
		keys, err := in.copyKeys(ctx)
		if err != nil {
			return nil, err
		}
		if keys != nil {
			if assigned, made := split.ByGroup(keys, classes, folds, Random(in.Seed, ForFolds)); made == folds {
				return assigned, nil
			}
		}
		return split.AtRandom(in.Table.Rows(), classes, folds, Random(in.Seed, ForFolds), in.Seed), nil
	}
	untested := 0
	if in.Split.Time != "" {
		untested = 1
	}
	assigned, parts, err := in.Divide(folds + untested)
	if err == nil && parts < folds+untested {
		err = advice.Errorf("%d folds need %d values of %q, which %v names, but it has %d", folds, folds+untested, column, setting, parts)
	}
	for i, part := range assigned {
		assigned[i] = max(part-untested, split.NoFold)
	}
	return assigned, err
}

// SpreadLoneClasses finds the classes whose rows are all in one of so many folds of groups. No fit
// could both learn and be judged on such a class, so one of its groups moves to the next fold. If it has
// only one group, its rows move to all folds in turn, and its label is returned.
func (in Input) SpreadLoneClasses(folds []int, count int) (labels []string, err error) {
	_, targets, err := in.Roles(in.Table)
	if err != nil || in.TaskOf(targets) != table.Classification {
		return nil, err
	}
	rows, keys, classes, err := in.splitKeys()
	members := make(map[float64][]int)
	for k, class := range classes {
		members[class] = append(members[class], k)
	}
	for _, class := range slices.Sorted(maps.Keys(members)) {
		own := members[class]
		if len(own) < 2 || slices.ContainsFunc(own, func(k int) bool { return folds[rows[k]] != folds[rows[own[0]]] }) {
			continue
		}
		if other := slices.IndexFunc(own, func(k int) bool { return keys[k] != keys[own[0]] }); other >= 0 {
			moved, next := own[other], (folds[rows[own[0]]]+1)%count
			for k, i := range rows {
				if k == moved || keys[k] == keys[moved] { // a NaN is a group of one row
					folds[i] = next
				}
			}
			continue
		}
		for place, k := range own {
			folds[rows[k]] = parallel.Shard(place, count, in.Seed)
		}
		labels = append(labels, targets[0].Text(class))
	}
	return labels, err
}

// Validated lists the rows of the sample that some fold holds out.
func (s *Set) Validated() (rows []int) {
	for i, index := range s.Sample.Index {
		if s.Folds == nil || s.Folds[index] != split.NoFold {
			rows = append(rows, i)
		}
	}
	return rows
}

// splitKeys lists the rows of positive weight, with their cells of the split's column
// and, for a classifier, their classes.
func (in Input) splitKeys() (rows []int, keys, classes []float64, err error) {
	column, err := in.splitColumn()
	if err != nil {
		return nil, nil, nil, err
	}
	read, err := table.Select(in.Table, []table.Column{column})
	if err != nil {
		return nil, nil, nil, err
	}
	_, targets, err := in.Roles(in.Table)
	if err != nil {
		return nil, nil, nil, err
	}
	labels, err := in.labeller(in.Table, targets, 0)
	if err != nil {
		return nil, nil, nil, err
	}
	key, blank := make([]float64, 1), cell.MissingIndex(column.Categories)
	for i := range in.Table.Rows() {
		cells, weight, err := labels.at(i)
		if err == nil {
			err = read(key, i)
		}
		switch {
		case err != nil:
			return nil, nil, nil, err
		case weight == 0:
			continue
		case in.Split.Time != "" && math.IsNaN(key[0]):
			return nil, nil, nil, fmt.Errorf("row %d, column %q: the time is missing, so the row is neither past nor future", i+1, column.Name)
		case blank >= 0 && key[0] == float64(blank):
			key[0] = math.NaN()
		}
		rows, keys = append(rows, i), append(keys, key[0])
		if in.Classify {
			classes = append(classes, cells[0])
		}
	}
	return rows, keys, classes, nil
}

func (in Input) splitColumn() (table.Column, error) {
	setting, name := in.Split.Named()
	for _, c := range in.Table.Columns() {
		switch {
		case c.Name != name:
			continue
		case c.Target:
			return c, advice.Errorf("%v names %q, which is a target", setting, name)
		case c.Categorical && in.Split.Time != "":
			return c, advice.Errorf("%v names %q, which has text, but must have dates or numbers", setting, name)
		}
		return c, nil
	}
	return table.Column{}, advice.Errorf("%v names %q, but the data has no such column", setting, name)
}

// Plan returns the folds of the sample for a fit's own validation. They are the set's own, merged
// into at most so many, or else n stratified ones.
func (s *Set) Plan(n, most int) split.Plan {
	if s.Folds != nil {
		return split.Given(dense.Pick(s.Folds, s.Sample.Index), most)
	}
	p := split.Plan{Folds: make([]int, s.Sample.Len()), Count: min(n, most)}
	assign := Stratified(p.Count, s.Seed)
	for i := range p.Folds {
		p.Folds[i] = assign(s.Sample, i)
	}
	s.joinCopies(p.Folds, p.Count)
	return p
}
