package main

import (
	"context"
	"slices"
	"strings"

	"github.com/golearnelm/elm/dataset"
	"github.com/golearnelm/elm/internal/data/table"
)

// openTraining opens a file to train on. It gives the columns that settings name
// their names in the file, by which an estimator finds them.
func (a *app) openTraining(ctx context.Context, paths []string, d *dataFlags, m *modelFlags, options ...dataset.Option) (*dataset.File, error) {
	if limit, ok := m.given["max-memory"].(int64); ok && limit > 0 {
		options = append(options, dataset.MaxMemory(limit))
	}
	if group, ok := m.given["group"].(string); ok {
		options = append(options, dataset.AsCategorical(group))
		d.ignored = without(d.ignored, group) // The split needs it, and it is no feature anyway.
	}
	if !d.taskGiven && (m.lossOfQuantities() || m.has("exposure")) {
		options = append(options, dataset.Task(table.Regression.String()))
	}
	f, err := a.open(ctx, paths, d, options...)
	if err != nil {
		return nil, err
	}
	for _, s := range settings {
		if !s.namesColumns() {
			continue
		}
		if err := m.resolveColumns(f, s.flag); err != nil {
			f.Close()
			return nil, err
		}
	}
	return f, nil
}

// without takes a column out of some lists of columns.
func without(lists []string, column string) (rest []string) {
	for _, list := range lists {
		others := slices.DeleteFunc(strings.Split(list, ","), func(name string) bool { return strings.TrimSpace(name) == column })
		if len(others) > 0 {
			rest = append(rest, strings.Join(others, ","))
		}
	}
	return rest
}

func (m *modelFlags) resolveColumns(f *dataset.File, flag string) (err error) {
	switch given := m.given[flag].(type) {
	case []string:
		m.given[flag], err = usedColumns(f, flag, given...)
	case string:
		names, err := usedColumns(f, flag, given)
		if err != nil {
			return err
		}
		if len(names) != 1 {
			return usagef("--%s takes one column, not %d", flag, len(names))
		}
		m.given[flag] = names[0]
	}
	return err
}

// usedColumns returns the names of the columns that a flag refers to, which must not be
// left out.
func usedColumns(f *dataset.File, flag string, references ...string) (names []string, err error) {
	positions, err := f.Find(flag, references...)
	columns := f.Summary().Columns
	for _, j := range positions {
		c := columns[j]
		if c.Role != dataset.RoleFeature && c.Role != dataset.RoleTarget {
			return nil, usagef("--%s names %q, which is left out (%s)", flag, c.Name, c.Reason)
		}
		names = append(names, c.Name)
	}
	return names, err
}
