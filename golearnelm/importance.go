package golearnelm

import (
	"context"
	"errors"
	"fmt"

	"github.com/sjwhitworth/golearn/base"
	"gonum.org/v1/gonum/mat"

	"github.com/golearnelm/elm/internal/assess/metric"
	"github.com/golearnelm/elm/internal/data/csr"
	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/data/table"
	"github.com/golearnelm/elm/internal/survey"
	"github.com/golearnelm/elm/sparsemodel"
)

// Importances tell how much a model relies on each of its features. The error is a
// regressor's Loss if it has one, and otherwise its RMSE, or a classifier's Brier score; see [Figures].
type Importances struct {
	// Error is that of the model on so many Rows, as they are.
	Error float64
	Rows  int
	// Columns has each feature, the most important first.
	Columns []Importance
}

// An Importance is how much the error grows when a column is shuffled. Near zero, it
// may be negative by chance.
type Importance struct {
	Name string
	// Growth is the mean over several shuffles, and Deviation its standard deviation.
	Growth, Deviation float64
}

// PermutationImportance shuffles each of a model's features in turn among the rows of
// a grid that have its targets. Those should be rows that it was not trained on. They are
// weighed as by [Evaluate]. Of many rows it takes a sample of 20,000, or of fewer if they
// have over 200 filled cells each.
//
// Of the options, it heeds [WithWeights], and [WithProgress] with the stage "shuffling".
func PermutationImportance(ctx context.Context, m *sparsemodel.Model, g base.FixedDataGrid, seed int64, options ...Option) (*Importances, error) {
	return ImportanceOn(ctx, m, FromGrid(g), seed, options...)
}

// ImportanceOn is [PermutationImportance] for a grid, matrices or a stream, in memory that
// does not grow with the rows.
func ImportanceOn(ctx context.Context, m *sparsemodel.Model, data Data, seed int64, options ...Option) (*Importances, error) {
	f, err := judged(m)
	if err != nil {
		return nil, err
	}
	o, set := collect(options), metric.NewTestSet(m.Width(), survey.Random(seed, survey.ForFolds))
	err = f.eachTruth(ctx, data, o, func(t table.Table, before int, truth metric.Truth) error {
		read, err := f.checkedReader(t, before)
		if err != nil {
			return err
		}
		return set.Add(truth, before, read)
	})
	if err != nil {
		return nil, prefixed(err)
	}
	all := &Importances{Rows: set.Rows()}
	shuffler := metric.Shuffler{Goal: f.goal(), Features: f.features, Predict: f.predictFilled, Next: func(done, total int) error {
		if o.progress != nil {
			o.progress(Progress{"shuffling", done, total})
		}
		return ctx.Err()
	}}
	unshuffled, columns, err := shuffler.Importances(set)
	if err != nil {
		return nil, prefixed(err)
	}
	all.Error = unshuffled
	for _, c := range columns {
		all.Columns = append(all.Columns, Importance{f.features[c.Column].Name, c.Growth, c.Deviation})
	}
	return all, nil
}

// checkedReader returns a reader of the features that refuses a row which the model would,
// while its number is still known. The table follows so many rows.
func (f *fitted) checkedReader(t table.Table, before int) (table.SparseReader, error) {
	read, err := table.SelectSparse(t, f.features)
	scores := make([]float64, f.Model.Outputs())
	return func(dst *csr.Matrix, row int) error {
		if err := read(dst, row); err != nil {
			return err
		}
		cells := dst.Row(dst.Rows() - 1)
		if err := f.Model.SparseScores(scores, cells.Columns, cells.Values); err != nil {
			return fmt.Errorf("row %d, %w", before+row+1, errors.Unwrap(err))
		}
		return nil
	}, err
}

// predictFilled returns the judged output for rows that are given by their filled cells.
func (f *fitted) predictFilled(x *csr.Matrix) (dense.Matrix, error) {
	var rows mat.Matrix = x.Wrap()
	if !csr.Worthwhile(x.Rows(), x.Cols, x.Filled()) {
		cells, release := dense.Borrow(x.Rows(), x.Cols)
		defer release()
		for i := range cells.Rows {
			x.Row(i).Expand(dense.Row(cells, i))
		}
		rows = dense.Wrap(cells)
	}
	batch, _ := judgedOutput(table.TaskOf(f.Model))(f.Model)
	predicted, err := batch(rows)
	if err != nil {
		return dense.Matrix{}, err
	}
	return predicted.RawMatrix(), nil
}
