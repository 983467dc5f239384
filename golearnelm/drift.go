package golearnelm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/golearnelm/elm/internal/data/cell"
	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/data/table"
	"github.com/golearnelm/elm/internal/survey"
	"github.com/golearnelm/elm/sparsemodel"
)

// Drift compares the rows of a grid, matrices or a stream with those that a model was trained on,
// in memory that does not grow with them. They need no targets, and weights do not count. A
// feature that they lack is blank, since a reader leaves an empty column out. A service gets the same from a [sparsemodel.Monitor].
func Drift(ctx context.Context, m *sparsemodel.Model, data Data) (*sparsemodel.Drift, error) {
	f, err := judged(m)
	if err != nil {
		return nil, err
	}
	monitor, err := sparsemodel.NewMonitor(m)
	if err != nil {
		return nil, err
	}
	if err := f.feed(ctx, monitor, data); err != nil {
		return nil, prefixed(err)
	}
	return monitor.Report()
}

func (f *fitted) feed(ctx context.Context, monitor *sparsemodel.Monitor, data Data) error {
	var in survey.Input
	switch {
	case ctx == nil:
		return errNilContext
	case data.statistics != nil:
		return errors.New("statistics have no rows to compare")
	}
	if err := data.read(&in, collect(nil)); err != nil {
		return err
	}
	row, before := make([]float64, f.Model.Width()), 0
	for t, err := range in.Source {
		if err != nil {
			return err
		}
		read, err := table.Select(withBlanks(t, f.features), f.features)
		if err != nil {
			return err
		}
		for i := range t.Rows() {
			if err := cmp.Or(ctx.Err(), read(row, i)); err != nil {
				return err
			}
			if err := monitor.Add(row); err != nil {
				return fmt.Errorf("row %d, %w", before+i+1, cmp.Or(errors.Unwrap(err), err))
			}
		}
		before += t.Rows()
	}
	return nil
}

// withBlanks adds a blank column for each wanted one that a table lacks, unless it lacks them all.
func withBlanks(t table.Table, wanted []table.Column) table.Table {
	var names, absent []string
	view := table.NewView(t)
	for j, c := range t.Columns() {
		names = append(names, c.Name)
		view.Keep(j, c, nil)
	}
	index := cell.NewNames(names)
	for _, c := range wanted {
		if index.Find(c.Name) < 0 {
			absent = append(absent, c.Name)
		}
	}
	if len(absent) == 0 || len(absent) == len(wanted) {
		return t
	}
	view.Append(absent, dense.Over(slices.Repeat([]float64{math.NaN()}, t.Rows()*len(absent)), t.Rows(), len(absent)))
	return view
}
