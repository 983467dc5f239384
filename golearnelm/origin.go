package golearnelm

import (
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/golearnelm/elm/internal/data/grid"
	"github.com/golearnelm/elm/internal/data/table"
	"github.com/golearnelm/elm/internal/survey"
)

// An origin is what the first table of a fit shows of where its rows came from. A model file
// does not hold it.
type origin struct {
	notices []string
	// filtered lists the numeric features that came through one of golearn's filters.
	filtered []valueRange
}

type valueRange struct {
	column    string
	low, high float64
}

// watch returns the origin of an input, which is complete once that has been read.
func watch(in *survey.Input) *origin {
	o, source := new(origin), in.Source
	if source == nil {
		return o
	}
	var first sync.Once
	in.Source = func(yield func(table.Table, error) bool) {
		for t, err := range source {
			if err == nil {
				first.Do(func() { err = o.read(t) })
			}
			if !yield(t, err) {
				return
			}
		}
	}
	return o
}

func (o *origin) read(t table.Table) error {
	for j, c := range t.Columns() {
		if o.notices == nil {
			o.notices = c.Reading.Notices
		}
		if !c.Filtered || c.Categorical || c.Target {
			continue
		}
		values, err := sampleColumn(t, j)
		if err != nil {
			return err
		}
		if len(values) > 0 {
			o.filtered = append(o.filtered, valueRange{c.Name, slices.Min(values), slices.Max(values)})
		}
	}
	return nil
}

// sampleColumn returns the values of up to 1000 evenly spaced rows.
func sampleColumn(t table.Table, j int) (values []float64, err error) {
	const most = 1000
	read, err := t.Reader([]int{j})
	cell := make([]float64, 1)
	for i := 0; i < t.Rows() && err == nil; i += (t.Rows() + most - 1) / most {
		err = read(cell, i)
		if !math.IsNaN(cell[0]) {
			values = append(values, cell[0])
		}
	}
	return values, err
}

// checkFiltered refuses raw rows for a model of filtered ones. A copy of a filtered grid has no
// filter either, so a column counts as raw only if most of it lies well outside training's range.
func (o *origin) checkFiltered(t *grid.Table) error {
	for _, r := range o.filtered {
		j := slices.IndexFunc(t.Columns(), func(c table.Column) bool { return c.Name == r.column })
		if j < 0 || t.Columns()[j].Filtered || t.Columns()[j].Categorical {
			continue
		}
		values, err := sampleColumn(t, j)
		if err != nil {
			return err
		}
		all, margin := len(values), (r.high-r.low)/4
		outside := slices.DeleteFunc(values, func(v float64) bool { return r.low-margin <= v && v <= r.high+margin })
		if 2*len(outside) > all && margin > 0 {
			return fmt.Errorf("column %q has numbers such as %v, but in training it came through a filter, with numbers from %.3g to %.3g; apply that filter to these rows too",
				r.column, outside[0], r.low, r.high)
		}
	}
	return nil
}
