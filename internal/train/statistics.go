package train

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/golearnelm/elm/internal/data/table"
	"github.com/golearnelm/elm/internal/encode"
	"github.com/golearnelm/elm/internal/method/drawn/design"
	"github.com/golearnelm/elm/internal/method/drawn/layer"
	"github.com/golearnelm/elm/internal/method/drawn/tune"
	"github.com/golearnelm/elm/internal/network/hidden"
	"github.com/golearnelm/elm/internal/survey"
	"github.com/golearnelm/elm/optim"
)

// Statistics are all that ridge and GR-ELM fits need to know of their rows. A copy
// is independent of the original: no method changes what the fields refer to.
type Statistics struct {
	Rows int64

	schema       *survey.Schema
	weightColumn string
	layer        hidden.Layer
	sums         func() (*design.Sums, error)
	leastShift   float64 // the λ₂/C that their rounding needs

	// What the first fit chose.
	scaling encode.Scaling
	scale   float64
	penalty optim.Penalty
	pruned  bool // penalty.Lambda1 was a setting
	record  Record

	learnt // at the last calibration

	warmUp  *warmUp             // nil once the layer and the scaling are final
	recent  *survey.HeldOut     // rows that have not been calibrated on yet
	ignored []string            // features that added rows vary in, in vain, for the next fit to note
	wild    []survey.WildTarget // of added rows, for the same
}

// A summable method can be fitted from statistics.
type summable interface{ summed() Drawn }

const onlySummable = "only ELM, GR-ELM and DGR-ELM have them, with the squared loss and a finite C"

func (d Drawn) statistics(r *run, c *tune.Choice, sums func() (*design.Sums, error)) (*Statistics, error) {
	warmUp, err := d.beginWarmUp(r)
	return &Statistics{
		Rows: int64(r.report.Rows), schema: r.schema, weightColumn: r.Input.WeightColumn, layer: c.Hidden.Layer, sums: sums, leastShift: c.LeastShift(),
		scaling: r.Rules.Scaling, scale: c.Scale, penalty: c.Penalty, pruned: d.Prunes, record: r.Record.with(Chosen{WeightScale: c.Scale, C: c.Penalty.C, Lambda1: c.Penalty.Lambda1}),
		warmUp: warmUp,
	}, err
}

// Statistics returns a copy of the statistics of the rows fitted so far.
func (f *Fitted) Statistics() (*Statistics, error) {
	if f.statistics == nil {
		return nil, fmt.Errorf("there are no statistics: %s", f.noStatistics)
	}
	if f.statistics.layer.Activation == hidden.Power {
		return nil, errors.New("there are no statistics: they cannot hold the layer of a polynomial or linear model")
	}
	return new(*f.statistics), f.statistics.checkMemory(f.maxMemory)
}

func (s *Statistics) checkMemory(limit int64) error {
	n := float64(len(s.layer.Bias) + s.schema.Outputs())
	return checkMemory(8*n*(5*n+4*float64(s.schema.Encoder.Inputs())), limit, fmt.Sprintf("working with the statistics of %d neurons", len(s.layer.Bias)))
}

// Reset forgets the rows.
func (s *Statistics) Reset() {
	s.Rows, s.leastShift, s.sums = 0, 0, design.NewSums(len(s.layer.Bias), s.schema.Outputs()).Known()
	s.warmUp, s.recent, s.ignored, s.wild = nil, nil, nil, nil
}

// Record returns the settings that go on with the statistics.
func (s *Statistics) Record() Record {
	if s.warmUp != nil {
		return s.warmUp.record
	}
	return s.record
}

// Classifies reports whether the statistics are a classifier's.
func (s *Statistics) Classifies() bool { return s.schema.Task() != table.Regression }

// Add multiplies the weights of the rows so far by forget, and adds an input's rows,
// weighted by the column of the first fit.
func (s *Statistics) Add(ctx context.Context, in survey.Input, forget float64) error {
	next := *s
	in.WeightColumn, next.warmUp = s.weightColumn, nil
	batch, err := next.read(ctx, in, nil, math.MaxInt64)
	if err != nil {
		return err
	}
	if err := next.add(ctx, batch, forget); err != nil {
		return err
	}
	*s = next
	return nil
}

// read encodes an input's rows, and makes room for their classes and categories. New
// classes take their weights from the map.
func (s *Statistics) read(ctx context.Context, in survey.Input, classWeights map[string]float64, maxMemory int64) (*survey.Set, error) {
	const fewRows = 16 // which take little room even if they are wide
	first, stop := in.First()
	defer stop()
	in.Classify, in.Sparse = s.Classifies(), table.SparseOf(first) != nil && first.Rows() > fewRows
	found, err := s.surveyBatch(ctx, in)
	if err != nil {
		return nil, err
	}
	columns, once := found.Unseen(s.schema)
	if err := s.admit(found.Classes(), classWeights, columns, maxMemory); err != nil {
		return nil, err
	}
	s.schema = s.schema.WithOnce(once)
	s.ignore(found.Outgrown(s.schema))
	s.allowNegative(found.Negative)
	return found.Set(ctx, s.schema)
}

// allowNegative lets intervals go below zero for the targets that now do.
func (s *Statistics) allowNegative(negative func(target int) bool) {
	s.spreads = slices.Clone(s.spreads)
	for k := range min(len(s.spreads), len(s.schema.Targets)) {
		s.spreads[k].NonNegative = s.spreads[k].NonNegative && !negative(k)
	}
}

func (s *Statistics) ignore(features []string) {
	s.ignored = slices.Compact(slices.Sorted(slices.Values(slices.Concat(s.ignored, features))))
}

// admit gives the statistics the classes, and the columns' categories, that they lack.
func (s *Statistics) admit(classes []string, classWeights map[string]float64, columns []table.Column, maxMemory int64) (err error) {
	old, schema := s.schema, s.schema.WithClasses(classes, classWeights)
	if len(schema.Classes) > survey.MaxClasses {
		return fmt.Errorf("together there would be more than %d classes", survey.MaxClasses)
	}
	on := 2.0 // the range of any other category's input
	if s.scaling == encode.Unscaled {
		on = 1
	}
	schema.Encoder, err = old.Encoder.WithCategories(columns, on)
	if err != nil {
		return err
	}
	if schema.Encoder != old.Encoder {
		s.schema = schema
		if err := s.checkMemory(maxMemory); err != nil {
			return err
		}
		s.renumberReaches(old.Encoder, schema.Encoder)
		s.layer = layer.Widen(s.layer, old.Encoder, schema.Encoder, cmp.Or(s.scale, 1)) // a given layer has no scale
	}
	if len(schema.Classes) > len(old.Classes) {
		sums, err := s.sums()
		if err != nil {
			return err
		}
		s.schema, s.sums, s.recent = schema, sums.Recode(old, schema).Known(), nil
	}
	return nil
}

// add multiplies the sums by forget, and adds those of a batch that has been read.
func (s *Statistics) add(ctx context.Context, batch *survey.Set, forget float64) error {
	sums, leastShift, err := s.sum(ctx, batch)
	if err != nil {
		return err
	}
	return s.absorb(sums, int64(batch.Rows), leastShift, forget)
}

func (s *Statistics) absorb(sums *design.Sums, rows int64, leastShift, forget float64) error {
	own, err := s.sums()
	if err != nil {
		return err
	}
	s.sums, s.Rows = own.Times(forget).Plus(sums).Known(), s.Rows+rows
	s.leastShift = math.Hypot(forget*s.leastShift, leastShift)
	return nil
}

// Merge multiplies the weights of the rows so far by forget, and adds the rows that
// other statistics stand for.
func (s *Statistics) Merge(other *Statistics, forget float64) error {
	a, b := *s, *other
	if err := align(&a, &b); err != nil {
		advice := "start both from the same fit, with Reset"
		if a.warmUp != nil || b.warmUp != nil {
			advice += "; a first fit of few rows is redone by later updates, so take the statistics after those"
		}
		return fmt.Errorf("the statistics cannot be merged: %w; %s", err, advice)
	}
	sums, err := b.sums()
	if err != nil {
		return err
	}
	if err := a.absorb(sums, b.Rows, b.leastShift, forget); err != nil {
		return err
	}
	a.warmUp, a.wild = nil, slices.Concat(a.wild, b.wild)
	a.schema = a.schema.WithOnce(b.schema.Once) // the same category in both may be of the same row
	a.ignore(b.ignored)
	a.allowNegative(func(k int) bool { return k < len(b.spreads) && !b.spreads[k].NonNegative })
	*s = a
	return nil
}

// align gives two statistics each other's classes and categories. They must then have
// the same schema and layer.
func align(a, b *Statistics) error {
	if a.schema.Task() != b.schema.Task() || a.schema.NumericClasses != b.schema.NumericClasses {
		return errors.New("their targets differ")
	}
	for _, pair := range [][2]*Statistics{{a, b}, {b, a}} {
		theirs, weights := pair[1].schema, make(map[string]float64)
		for k, label := range theirs.Classes {
			weights[label] = theirs.ClassWeights[k]
		}
		if err := pair[0].admit(theirs.Classes, weights, theirs.Encoder.Columns(), math.MaxInt64); err != nil {
			return err
		}
	}
	if err := a.schema.Matches(b.schema); err != nil {
		return err
	}
	if a.layer.Activation != b.layer.Activation || !slices.Equal(a.layer.Weights.Data, b.layer.Weights.Data) || !slices.Equal(a.layer.Bias, b.layer.Bias) {
		return errors.New("their hidden layers differ")
	}
	return nil
}
