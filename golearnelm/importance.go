package golearnelm

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"github.com/sjwhitworth/golearn/base"
	"gonum.org/v1/gonum/mat"

	"github.com/golearnelm/elm/internal/assess/metric"
	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/data/table"
	"github.com/golearnelm/elm/internal/survey"
	"github.com/golearnelm/elm/sparsemodel"
)

// Importances tell how much a model relies on each of its features. The error is a
// regressor's RMSE, or a classifier's Brier score; see [Figures].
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
// a grid that have its targets. Those should be rows that it was not trained on. Of
// many rows it takes a sample of 20,000, or of fewer if they have over 800 features and
// are not sparse.
//
// Of the options, it heeds [WithProgress], with the stage "shuffling".
func PermutationImportance(ctx context.Context, m *sparsemodel.Model, g base.FixedDataGrid, seed int64, options ...Option) (*Importances, error) {
	if ctx == nil {
		return nil, prefixed(errNilContext)
	}
	all, err := importances(ctx, m, g, seed, collect(options))
	return all, prefixed(err)
}

func importances(ctx context.Context, m *sparsemodel.Model, g base.FixedDataGrid, seed int64, o options) (*Importances, error) {
	s, err := newTestSet(m, g)
	if err != nil {
		return nil, err
	}
	random := survey.Random(seed, survey.ForFolds)
	shuffler, width := s.denseShuffler, len(s.features)
	if table.SparseOf(s.table) != nil {
		shuffler, width = s.sparseShuffler, 1
	}
	sample := random.Perm(len(s.rows))[:min(len(s.rows), metric.ShuffledRows(width))]
	slices.Sort(sample)
	all := &Importances{Rows: len(sample)}
	var growthOf growthFunc
	all.Error, growthOf, err = shuffler(ctx, sample)
	if err != nil {
		return nil, err
	}
	for j, feature := range s.features {
		if o.progress != nil {
			o.progress(Progress{"shuffling", j, len(s.features)})
		}
		growth, deviation, err := growthOf(j, random)
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		all.Columns = append(all.Columns, Importance{feature.Name, growth, deviation})
	}
	slices.SortStableFunc(all.Columns, func(a, b Importance) int { return cmp.Compare(b.Growth, a.Growth) })
	return all, nil
}

// A growthFunc shuffles a column; see [metric.Growth].
type growthFunc func(column int, random *rand.Rand) (mean, deviation float64, err error)

// denseShuffler returns the error on some of the rows, and how it grows.
func (s *testSet) denseShuffler(ctx context.Context, sample []int) (float64, growthFunc, error) {
	rows := dense.Pick(s.rows, sample)
	read, err := table.Select(s.table, s.features)
	x := dense.New(len(rows), len(s.features))
	for k := 0; k < len(rows) && err == nil; k++ {
		err = read(dense.Row(x, k), rows[k])
	}
	if err != nil {
		return 0, nil, err
	}
	onSample := s.errorOn(sample)
	errorOf := func(x dense.Matrix) (float64, error) { return onSample(dense.Wrap(x)) }
	given, err := errorOf(x)
	if err != nil {
		return 0, nil, s.locate(err, x, func(k int) int { return rows[k] })
	}
	return given, func(column int, random *rand.Rand) (float64, float64, error) {
		return metric.Growth(ctx, x, column, random, given, errorOf)
	}, nil
}

// sparseShuffler is denseShuffler for rows that stay sparse.
func (s *testSet) sparseShuffler(_ context.Context, sample []int) (float64, growthFunc, error) {
	x, err := table.SparseRows(s.table, s.features, dense.Pick(s.rows, sample))
	if err != nil {
		return 0, nil, err
	}
	errorOf := func(rows []int, x mat.Matrix) (float64, error) { return s.errorOn(dense.Pick(sample, rows))(x) }
	isRMSE := len(s.Model.Classes()) == 0 && !s.Model.MultiLabel()
	shuffler, err := metric.NewShuffler(x, errorOf, isRMSE)
	return shuffler.Error, shuffler.Growth, err
}

// errorOn returns the model's error as a function of the features of some of the rows.
func (s *testSet) errorOn(sample []int) func(x mat.Matrix) (float64, error) {
	if s.Model.MultiLabel() {
		return s.labelError(sample)
	}
	classes := s.Model.Classes()
	if len(classes) == 0 {
		actual := dense.PickRows(s.numbers, sample)
		return func(x mat.Matrix) (float64, error) {
			scores, err := s.Model.BatchScores(x)
			if err != nil {
				return 0, err
			}
			return metric.Summarise(metric.Compare(actual, scores.RawMatrix())...).RMSE, nil
		}
	}
	actual := make([]int, len(sample))
	for k, i := range sample {
		actual[k] = slices.Index(classes, s.labels[i]) // metric.Unknown if it is none
	}
	return func(x mat.Matrix) (float64, error) {
		p, err := s.Model.BatchProbabilities(x)
		if err != nil {
			return 0, err
		}
		return metric.Brier(actual, p.RawMatrix()), nil
	}
}
