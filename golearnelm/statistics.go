package golearnelm

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/golearnelm/elm/internal/pipeline"
	"github.com/golearnelm/elm/internal/tune"
	"github.com/golearnelm/elm/optim"
)

// Statistics are all that ridge and GR-ELM fits need to know of their rows: the
// scaling, the layer, and the sums HᵀH and HᵀT. Their size does not depend on the
// number of rows, and a serving model does not carry them.
//
// Get them from a fitted estimator, or [LoadStatistics], and fit from them with
// [FromStatistics]. The layer, the scaling, the categories and the class weights
// stay those of the first fit; new classes may appear.
type Statistics struct {
	plan      blueprint
	sums      func() *pipeline.Sums
	rows      int64
	intercept bool

	// What the first fit chose.
	scaling   Scaling
	scale     float64
	penalty   optim.Penalty
	pruned    bool // penalty.Lambda1 was a setting
	sharpness float64
}

var (
	errNoStatistics       = errors.New("the statistics are empty; get them from a fitted estimator or LoadStatistics")
	errWeightedStatistics = errors.New("statistics have no rows left to weigh; give WithWeights when the rows are added")
)

// statistics returns those of a run, or the reason why it has none.
func (j *job) statistics(plan blueprint, c *tune.Choice, sharpness float64) (*Statistics, string) {
	if reason := j.notSummable(); reason != "" {
		return nil, reason
	}
	h := c.Hidden
	plan.span = nil // further rows will leave it
	s := &Statistics{
		plan: plan, rows: int64(j.report.Rows), intercept: h.Intercept,
		scaling: j.Scaling, scale: c.Scale, penalty: c.Penalty, pruned: j.pruning != nil, sharpness: sharpness,
	}
	switch {
	case h.Summed():
		s.setSums(mustSum(h))
	case j.group.Size() > 1:
		return nil, "consensus across ranks never sums them; use Exact"
	default: // the rows are fewer than the neurons, and smaller than their sums
		few := h.On(h.Of(h.Sample))
		few.Progress = nil
		s.sums = sync.OnceValue(func() *pipeline.Sums { return mustSum(few) })
	}
	return s, ""
}

// mustSum returns sums that are known already, or whose rows are in memory.
func mustSum(h *pipeline.Hidden) *pipeline.Sums {
	sums, _ := h.Sums(context.Background())
	return sums
}

func (s *Statistics) setSums(sums *pipeline.Sums) { s.sums = func() *pipeline.Sums { return sums } }

// notSummable returns why the recipe cannot work from statistics, if it cannot.
func (r *recipe) notSummable() string {
	if r.ridge == nil || r.kernel != nil || r.robust() || r.minNorm() {
		return "only ELM, GR-ELM and DGR-ELM have them, with the squared loss and a finite C"
	}
	return ""
}

// Statistics returns a copy of the statistics of the rows fitted so far.
func (e *estimator) Statistics() (*Statistics, error) {
	if e.fitted == nil {
		return nil, ErrNotFitted
	}
	s, err := e.fitted.copyStatistics()
	return s, prefixed(err)
}

func (f *fitted) copyStatistics() (*Statistics, error) {
	if f.statistics == nil {
		return nil, fmt.Errorf("there are no statistics: %s", f.noStatistics)
	}
	return new(*f.statistics), f.statistics.checkMemory(f.maxMemory)
}

func (s *Statistics) checkMemory(limit int64) error {
	n := float64(len(s.plan.layer.Bias) + s.plan.schema.Outputs())
	return checkMemory(8*5*n*n, limit, fmt.Sprintf("working with the statistics of %d neurons", len(s.plan.layer.Bias)))
}

func (s *Statistics) valid() bool { return s != nil && s.sums != nil }

// Rows returns the number of rows that the statistics stand for.
func (s *Statistics) Rows() int64 {
	if !s.valid() {
		return 0
	}
	return s.rows
}

// Reset forgets the rows, and keeps the layer and the scaling. Workers that each
// Add their own rows to reset statistics get results that can be merged.
func (s *Statistics) Reset() {
	if s.valid() {
		s.rows = 0
		s.setSums(pipeline.NewSums(len(s.plan.layer.Bias), s.plan.schema.Outputs()))
	}
}

// Add adds rows. Of the options, it uses WithWeights and WithProgress. A new class
// has a class weight of 1. If Add fails, the statistics stay as they were.
func (s *Statistics) Add(ctx context.Context, data Data, options ...Option) error {
	o := collect(options).alone()
	switch {
	case ctx == nil:
		return prefixed(errNilContext)
	case !s.valid():
		return prefixed(errNoStatistics)
	case data.statistics != nil && o.weights != nil:
		return prefixed(errWeightedStatistics)
	case data.statistics != nil:
		return s.Merge(data.statistics)
	}
	in, _, err := data.input(o)
	if err == nil {
		in.WeightColumn = s.plan.settings["weight_column"]
		_, _, err = s.add(ctx, in, nil)
	}
	return prefixed(err)
}

// add adds an input's rows, and returns them with their survey. New classes take
// their weights from the map.
func (s *Statistics) add(ctx context.Context, in pipeline.Input, classWeights map[string]float64) (*pipeline.Hidden, *pipeline.Survey, error) {
	schema := s.plan.schema
	in.Classify = len(schema.Classes) > 0
	survey, err := pipeline.NewSurvey(ctx, in, schema, func(int) int { return calibrationRows })
	if err != nil {
		return nil, nil, err
	}
	set, err := survey.Set(ctx, schema.WithClasses(survey.Classes(), classWeights))
	if err != nil {
		return nil, nil, err
	}
	batch := &pipeline.Hidden{Set: set, Layer: s.plan.layer}
	sums, err := batch.Sums(ctx)
	if err != nil {
		return nil, nil, err
	}
	return batch, survey, s.absorb(set.Schema, sums, int64(set.Rows))
}

func (s *Statistics) absorb(theirs *pipeline.Schema, sums *pipeline.Sums, rows int64) error {
	weights := make(map[string]float64)
	for k, label := range theirs.Classes {
		weights[label] = theirs.ClassWeights[k]
	}
	schema := s.plan.schema.WithClasses(theirs.Classes, weights)
	if len(schema.Classes) > pipeline.MaxClasses {
		return fmt.Errorf("together there would be more than %d classes", pipeline.MaxClasses)
	}
	s.setSums(s.sums().Recode(s.plan.schema, schema).Plus(sums.Recode(theirs, schema)))
	s.plan.schema = schema
	s.rows += rows
	return nil
}

// Merge adds the rows that other statistics stand for. Both must have the same
// layer and scaling, as they do if they began with the same fit.
func (s *Statistics) Merge(other *Statistics) error {
	if !s.valid() || !other.valid() {
		return prefixed(errNoStatistics)
	}
	a, b := s.plan.layer, other.plan.layer
	err := s.plan.schema.Matches(other.plan.schema)
	if err == nil && (a.Activation != b.Activation || !slices.Equal(a.Weights.Data, b.Weights.Data) || !slices.Equal(a.Bias, b.Bias)) {
		err = errors.New("their hidden layers differ")
	}
	if err != nil {
		return fmt.Errorf("golearnelm: the statistics cannot be merged: %w; start both from the same fit, with Reset", err)
	}
	return prefixed(s.absorb(other.plan.schema, other.sums(), other.rows))
}
