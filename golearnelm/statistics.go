package golearnelm

import (
	"context"
	"errors"

	"github.com/golearnelm/elm/internal/survey"
	"github.com/golearnelm/elm/internal/train"
	"github.com/golearnelm/elm/internal/wire"
	"github.com/golearnelm/elm/parallel"
)

// Statistics are all that ridge and GR-ELM fits need to know of their rows: the
// scaling, the layer, and the sums HᵀH and HᵀT. Their size does not depend on the
// number of rows, and a serving model does not carry them.
//
// Get them from a fitted estimator, or [LoadStatistics], and fit from them with
// [FromStatistics]. The layer, the scaling and the class weights stay those of the
// first fit; new classes and categories may appear.
//
// A first fit of fewer than 100 rows, or 20 if no setting is Auto, is too small to fix
// those, and so is a search on one class. Its statistics also hold the rows themselves,
// and Update fits them anew each time that they have doubled, until there are 2048. Add,
// Merge and Reset end that warm-up at once.
type Statistics struct {
	sums  train.Statistics
	valid bool
}

var errNoStatistics = errors.New("the statistics are empty; get them from a fitted estimator or LoadStatistics")

func wrapStatistics(s *train.Statistics, err error) (*Statistics, error) {
	if err != nil {
		return nil, prefixed(err)
	}
	return &Statistics{*s, true}, nil
}

// get returns nil for empty statistics.
func (s *Statistics) get() *train.Statistics {
	if s == nil || !s.valid {
		return nil
	}
	return &s.sums
}

// Statistics returns a copy of the statistics of the rows fitted so far.
func (e *estimator) Statistics() (*Statistics, error) {
	if e.fitted == nil {
		return nil, ErrNotFitted
	}
	return wrapStatistics(e.fitted.Statistics())
}

// LoadStatistics reads statistics from a file. It refuses one that is truncated,
// altered, larger than 2 GiB or of a newer format.
func LoadStatistics(path string) (*Statistics, error) {
	return wrapStatistics(wire.LoadFile(path, train.ReadStatistics))
}

// Save writes the statistics to a file. If it fails, an earlier file at that path
// stays whole.
func (s *Statistics) Save(path string) error {
	if s.get() == nil {
		return prefixed(errNoStatistics)
	}
	return prefixed(wire.SaveFile(path, &s.sums))
}

// Rows returns the number of rows that the statistics stand for, however far they have
// been forgotten.
func (s *Statistics) Rows() int64 {
	if s.get() == nil {
		return 0
	}
	return s.sums.Rows
}

// Reset forgets the rows, and keeps the layer and the scaling. Workers that each
// Add their own rows to reset statistics get results that can be merged.
func (s *Statistics) Reset() {
	if s.get() != nil {
		s.sums.Reset()
	}
}

// Add adds rows. Of the options, it uses WithWeights, WithForgetting and WithProgress.
// A new class has a class weight of 1. If Add fails, the statistics stay as they were.
func (s *Statistics) Add(ctx context.Context, data Data, options ...Option) error {
	o := collect(options)
	o.group, o.folds = parallel.Alone(), nil
	switch err := o.check(data); {
	case ctx == nil:
		return prefixed(errNilContext)
	case s.get() == nil:
		return prefixed(errNoStatistics)
	case err != nil:
		return prefixed(err)
	case data.statistics != nil:
		return prefixed(s.sums.Merge(&data.statistics.sums, o.forget))
	}
	var in survey.Input
	if err := data.read(&in, o); err != nil {
		return prefixed(err)
	}
	return prefixed(s.sums.Add(ctx, in, o.forget))
}

// Merge adds the rows that other statistics stand for. Both must have the same
// layer and scaling, as they do if they began with the same fit.
func (s *Statistics) Merge(other *Statistics) error {
	if s.get() == nil || other.get() == nil {
		return prefixed(errNoStatistics)
	}
	return prefixed(s.sums.Merge(&other.sums, 1))
}
