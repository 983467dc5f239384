package golearnelm

import (
	"errors"
	"fmt"
	"math"

	"github.com/sjwhitworth/golearn/base"

	"github.com/golearnelm/elm/internal/assess/metric"
	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/data/grid"
	"github.com/golearnelm/elm/internal/data/table"
)

// RMSE returns the root mean squared error of a regressor's predictions, over all
// rows and targets. The targets are the columns of predicted, and truth must have
// columns of the same names.
func RMSE(truth, predicted base.FixedDataGrid) (float64, error) {
	e, err := measure(truth, predicted)
	return e.RMSE, err
}

// MAE returns the mean absolute error, over all rows and targets. See [RMSE].
func MAE(truth, predicted base.FixedDataGrid) (float64, error) {
	e, err := measure(truth, predicted)
	return e.MAE, err
}

// R2 returns the share of a target's variance that the predictions explain,
// averaged over the targets. A constant target counts as 1 if it is predicted
// exactly, and otherwise as 0. See [RMSE].
func R2(truth, predicted base.FixedDataGrid) (float64, error) {
	e, err := measure(truth, predicted)
	return e.R2, err
}

func measure(truth, predicted base.FixedDataGrid) (metric.Errors, error) {
	a, errA := grid.New(truth)
	b, errB := grid.New(predicted)
	if err := errors.Join(errA, errB); err != nil {
		return metric.Errors{}, prefixed(err)
	}
	var targets []table.Column
	for _, c := range b.Columns() {
		if c.Target {
			targets = append(targets, table.Column{Name: c.Name})
		}
	}
	if a.Rows() != b.Rows() || a.Rows() == 0 || len(targets) == 0 {
		return metric.Errors{}, fmt.Errorf("golearnelm: cannot compare %d true rows with %d predictions of %d targets", a.Rows(), b.Rows(), len(targets))
	}
	y, errA := readColumns(a, targets)
	p, errB := readColumns(b, targets)
	if err := errors.Join(errA, errB); err != nil {
		return metric.Errors{}, prefixed(err)
	}
	return metric.Summarise(metric.Compare(y, p)...), nil
}

// readColumns returns some columns of a table, which must have no missing cells.
func readColumns(t table.Table, columns []table.Column) (dense.Matrix, error) {
	cells := dense.New(t.Rows(), len(columns))
	read, err := table.Select(t, columns)
	for i := 0; i < cells.Rows && err == nil; i++ {
		err = read(dense.Row(cells, i), i)
		for k, v := range dense.Row(cells, i) {
			if err == nil && (math.IsNaN(v) || math.IsInf(v, 0)) {
				err = fmt.Errorf("row %d, column %q: the target is %v", i+1, columns[k].Name, v)
			}
		}
	}
	return cells, err
}
