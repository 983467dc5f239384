package golearnelm

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"strconv"

	"github.com/sjwhitworth/golearn/base"
	"gonum.org/v1/gonum/mat"

	"github.com/golearnelm/elm/internal/data/csr"
	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/data/grid"
	"github.com/golearnelm/elm/internal/data/table"
	"github.com/golearnelm/elm/parallel"
)

// Data is something to train on. It must not change during a fit, and no
// estimator refers to it afterwards.
type Data struct {
	table      func() (table.Table, error)
	stream     table.Source
	statistics *Statistics
}

// FromGrid returns the data of a golearn grid. Its class attributes are the
// targets, and its other attributes the features.
func FromGrid(g base.FixedDataGrid) Data {
	return Data{table: func() (table.Table, error) { return openGrid(g) }}
}

// openGrid returns a grid's table for training, which reads it twice. So a small
// view or filtered grid, whose cells are slow to read, is copied.
func openGrid(g base.FixedDataGrid) (table.Table, error) {
	t, err := grid.New(g)
	if err != nil || t.Dense() || t.Sparse() != nil || float64(t.Rows())*float64(len(t.Columns())) > 1<<22 {
		return t, err
	}
	return table.Copy(t)
}

// FromStream returns the data of a sequence of grids, which is fitted in memory
// that does not grow with the rows. A fit may range over the sequence again, and
// must get the same rows each time. The first grid names the columns.
func FromStream(batches iter.Seq2[base.FixedDataGrid, error]) Data {
	if batches == nil {
		return Data{}
	}
	return Data{stream: func(yield func(table.Table, error) bool) {
		for g, err := range batches {
			var t table.Table
			if err == nil {
				t, err = grid.New(g)
			}
			if !yield(t, err) {
				return
			}
		}
	}}
}

// FromMatrix returns the data with a feature for each column of x, named x1, x2
// and so on, and a target for each column of y, named y1, y2 and so on. For a
// classifier, y is one column of numeric classes, or several of 0 and 1 for as many
// labels.
//
// The rows of a matrix of package sparse, such as a *sparse.CSR, stay sparse if it has
// at least 100 columns, and at most a tenth of its cells are filled.
func FromMatrix(x, y mat.Matrix) Data {
	return Data{table: func() (table.Table, error) {
		if isNil(y) {
			return nil, errors.New("the target matrix is nil")
		}
		targets := dense.Of(y)
		return matrixTable(x, targets, numbered("y", targets.Cols, true))
	}}
}

// FromLabels is [FromMatrix] for a classifier with a label for each row. The
// target is named class.
func FromLabels(x mat.Matrix, labels []string) Data {
	return Data{table: func() (table.Table, error) {
		classes, cells := slices.Compact(slices.Sorted(slices.Values(labels))), dense.New(len(labels), 1)
		for i, label := range labels {
			k, _ := slices.BinarySearch(classes, label)
			cells.Data[i] = float64(k)
		}
		return matrixTable(x, cells, []table.Column{{Name: "class", Categorical: true, Categories: classes, Target: true}})
	}}
}

func isNil(m mat.Matrix) bool { return m == nil || m == (*mat.Dense)(nil) || m == (*mat.VecDense)(nil) }

func numbered(prefix string, n int, target bool) []table.Column {
	columns := make([]table.Column, n)
	for j := range columns {
		columns[j] = table.Column{Name: prefix + strconv.Itoa(j+1), Target: target}
	}
	return columns
}

func matrixTable(x mat.Matrix, y dense.Matrix, targets []table.Column) (table.Table, error) {
	if isNil(x) {
		return nil, errors.New("the feature matrix is nil")
	}
	filled, err := csr.Of(x)
	if err != nil {
		return nil, err
	}
	rows, cols := x.Dims()
	if rows != y.Rows {
		return nil, fmt.Errorf("there are %d rows of features, but %d of targets", rows, y.Rows)
	}
	header := append(numbered("x", cols, false), targets...)
	if filled != nil && csr.Worthwhile(rows, cols, filled.Filled()) {
		return &table.Sparse{Header: header, Cells: filled.Beside(y)}, nil
	}
	return table.Memory{Header: header, Cells: dense.Of(x), More: y}, nil
}

// FromStatistics returns the data that statistics stand for. The layer, the
// scaling and the intercept are then those of the statistics, not of the
// estimator, and C or Lambda1 left at Auto keep the values of the fit that the
// statistics began with.
func FromStatistics(s *Statistics) Data { return Data{statistics: s} }

// An Option adjusts one fit.
type Option func(*options)

type options struct {
	progress func(Progress)
	weights  []float64
	folds    []int
	group    parallel.Reducer
	forget   float64
}

// Progress tells how far a fit has come.
type Progress struct {
	// Stage is a word for people, such as "reading", "tuning" or "solving". A
	// stage may recur.
	Stage string
	// Done counts the stage's steps so far, out of Total. Total is 0 if it is
	// not known.
	Done, Total int
}

// WithProgress has f called as the fit goes on. Calls come from any goroutine,
// but never overlap.
func WithProgress(f func(Progress)) Option { return func(o *options) { o.progress = f } }

// WithWeights gives each row a weight, which multiplies that of any
// WeightColumn. A weight of n counts as n copies of the row, and 0 as none.
func WithWeights(weights []float64) Option { return func(o *options) { o.weights = weights } }

// WithFolds gives the fold of each row, numbered from 0, for validating Auto
// settings: for instance to keep related rows together. It holds all rows in
// memory.
func WithFolds(folds []int) Option { return func(o *options) { o.folds = folds } }

// Across makes a DGR or refined estimator fit one rank's part in a distributed fit.
// Every rank of the group calls FitContext with its own rows and the same settings. The
// ranks exchange sums, and refined ones also some sorted values of each column. All get the
// same model, bit for bit if they use the same back end; an AVX2 and an AVX-512 rank differ
// slightly. Read each rank's file with dataset.Part, or codes that are rare there are left out.
func Across(group parallel.Reducer) Option { return func(o *options) { o.group = group } }

func collect(list []Option) options {
	o := options{forget: 1}
	for _, option := range list {
		if option != nil {
			option(&o)
		}
	}
	if o.group == nil {
		o.group = parallel.Alone()
	}
	return o
}
