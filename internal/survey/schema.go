package survey

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/data/advice"
	"github.com/golearnelm/elm/internal/data/cell"
	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/data/table"
	"github.com/golearnelm/elm/internal/encode"
	"github.com/golearnelm/elm/internal/network/tabled"
)

// A Schema says how raw rows become inputs, targets and weights. It is
// immutable.
type Schema struct {
	Encoder  *encode.Encoder
	Targets  []string
	Readings cell.Readings // of the features and the targets
	// Once has, by feature, the sorted categories that the encoder lacks because they have come in
	// only one row so far.
	Once map[string][]string
	// Offset and Scale turn a regressor's target y into (y − Offset)/Scale.
	Offset, Scale []float64
	// Intercept gives each output an unpenalised constant.
	Intercept bool

	Classes        []string // none for a regressor
	NumericClasses bool
	ClassWeights   []float64
	// YesNo has the words of each target, if those are several labels. There are then
	// no classes, offsets or scales.
	YesNo []cell.YesNo
}

// Rules are the settings that shape a schema.
type Rules struct {
	Scaling                 encode.Scaling
	Intercept, ScaleTargets bool
	ClassWeights            map[string]float64
	Balanced                bool
	Calendar                bool     // dates bring their cycles
	Quantities              []string // columns that are never taken for counters
	Given                   *Given   // nil unless the layer is
}

// Schema returns the schema that all ranks agree on. It sets what the survey
// knows of all ranks.
func (s *Survey) Schema(ctx context.Context, rules Rules) (*Schema, error) {
	all, err := s.pool(ctx)
	if err != nil {
		return nil, err
	}
	schema := &Schema{Intercept: rules.Intercept, Readings: all.readings(), Once: make(map[string][]string)}
	s.Total, s.pooledTargets = all.rows, all.targets
	if rules.Given == nil {
		s.Counters, err = s.leaveOutCounters(ctx, all, rules.Quantities)
	}
	if err != nil {
		return nil, err
	}
	for j := range all.features {
		f := &all.features[j]
		f.TellingBlanks = all.blankShare(f)
		if once := f.Once(); len(once) > 0 {
			schema.Once[f.Name] = once
		}
	}
	schema.Encoder, s.Fitting, err = encode.Fit(all.features, rules.Scaling)
	if err == nil && rules.Calendar {
		err = s.addCalendars(ctx, schema, all.features)
	}
	if err != nil {
		return nil, err
	}
	for _, column := range all.targets {
		schema.Targets = append(schema.Targets, column.Name)
	}
	if err := rules.Given.apply(schema, &s.Fitting); err != nil {
		return nil, err
	}
	switch s.task {
	case table.Regression:
		for _, column := range all.targets {
			offset, scale := rules.target(column.Moments)
			schema.Offset, schema.Scale = append(schema.Offset, offset), append(schema.Scale, scale)
		}
	case table.MultiLabel:
		err = schema.forLabels(s.in.YesNo, rules)
	case table.Classification:
		schema.NumericClasses = !all.targets[0].Categorical
		schema = schema.WithClasses(all.classes.Seen(), rules.ClassWeights)
		err = schema.weighClasses(all, rules)
		for k, label := range schema.Classes {
			s.Shares = append(s.Shares, schema.ClassWeights[k]*all.classes.WeightOf(label))
		}
	}
	return schema, err
}

// Baseline returns a classifier's mean squared error of the ±1 targets if it
// ignores the features. For a regressor it is 0.
func (s *Survey) Baseline() (loss float64) {
	total := floats.Sum(s.Shares)
	for _, share := range s.Shares {
		loss += 4 * share / total * (1 - share/total) / float64(len(s.Shares))
	}
	return loss
}

func (r Rules) target(m encode.Moments) (offset, scale float64) {
	if r.Intercept {
		offset = m.Mean
	}
	if !r.ScaleTargets {
		return offset, 1
	}
	reach := max(m.Max-offset, offset-m.Min) // for values whose squares underflow
	return offset, cmp.Or(math.Sqrt(m.MeanSquare(offset)), reach, 1)
}

// Classes returns the labels of the rows that this rank surveyed.
func (s *Survey) Classes() []string { return s.classes.Seen() }

// Outgrown names the features with values that an earlier schema, whose columns
// were surveyed, cannot express.
func (s *Survey) Outgrown(known *Schema) []string { return known.Encoder.Outgrown(s.features) }

// WithClasses returns the schema with the given classes among its own. New ones
// take their weight from the map, or else 1.
func (s *Schema) WithClasses(labels []string, weights map[string]float64) *Schema {
	all := make(map[string]float64)
	for _, label := range labels {
		all[label] = 1
	}
	for key, w := range weights {
		if label := s.Label(key); all[label] > 0 {
			all[label] = w
		}
	}
	for k, label := range s.Classes {
		all[label] = s.ClassWeights[k]
	}
	wider := *s
	wider.Classes, wider.ClassWeights = slices.Sorted(maps.Keys(all)), nil
	if s.NumericClasses {
		slices.SortFunc(wider.Classes, func(a, b string) int { return cmp.Compare(number(a), number(b)) })
	}
	for _, label := range wider.Classes {
		wider.ClassWeights = append(wider.ClassWeights, all[label])
	}
	return &wider
}

// number returns the value of a label, or NaN.
func number(label string) float64 {
	v, err := strconv.ParseFloat(label, 64)
	if err != nil {
		return math.NaN()
	}
	return v
}

// Label returns the class that a user's text names.
func (s *Schema) Label(text string) string {
	if v := number(text); s.NumericClasses && !math.IsNaN(v) {
		return table.Label(v)
	}
	return text
}

// weighClasses balances the classes if asked to. It also catches a misspelt
// class: a fold may lack some of the classes that have weights, but its column
// still declares them.
func (s *Schema) weighClasses(all findings, rules Rules) error {
	for _, key := range slices.Sorted(maps.Keys(rules.ClassWeights)) {
		if !all.targets[0].Has(key) && (!s.NumericClasses || math.IsNaN(number(key))) {
			return advice.Errorf("%v names %q, which is not a class of %q", advice.Setting("ClassWeights"), key, s.Targets[0])
		}
	}
	if rules.Balanced {
		each := floats.Sum(all.classes.Weights) / float64(len(s.Classes))
		for k, label := range s.Classes {
			s.ClassWeights[k] *= each / all.classes.WeightOf(label)
		}
	}
	return nil
}

// Task returns what the schema's targets are.
func (s *Schema) Task() table.Task {
	switch {
	case len(s.YesNo) > 0:
		return table.MultiLabel
	case len(s.Classes) > 0:
		return table.Classification
	}
	return table.Regression
}

// Outputs returns the number of columns of T.
func (s *Schema) Outputs() int {
	if len(s.Classes) > 0 {
		return encode.Outputs(len(s.Classes))
	}
	return len(s.Targets)
}

// targetColumns returns the targets as the data has them or, if indexed, with
// the classes as the categories of their column.
func (s *Schema) targetColumns(indexed bool) []table.Column {
	columns := make([]table.Column, len(s.Targets))
	for k, name := range s.Targets {
		columns[k] = table.Column{Name: name, Categorical: len(s.Classes) > 0 && (indexed || !s.NumericClasses), Categories: s.Classes, Reading: s.Readings.Of(name)}
	}
	return columns
}

// Matches returns an error unless two schemas turn complete rows into the same
// inputs and, but for their classes, the same targets.
func (s *Schema) Matches(o *Schema) error {
	if !slices.Equal(s.Targets, o.Targets) || s.NumericClasses != o.NumericClasses || !slices.Equal(s.Offset, o.Offset) || !slices.Equal(s.Scale, o.Scale) {
		return errors.New("their targets differ, or are scaled differently")
	}
	if !slices.EqualFunc(s.Encoder.Features(), o.Encoder.Features(), func(a, b encode.Feature) bool {
		return a.Name == b.Name && slices.Equal(a.Categories, b.Categories) && slices.Equal(a.Offset, b.Offset) && slices.Equal(a.Scale, b.Scale) &&
			slices.EqualFunc(a.Tables, b.Tables, tabled.Equal) &&
			[4]float64{a.TailCentre, a.TailScale, a.TailLow, a.TailHigh} == [4]float64{b.TailCentre, b.TailScale, b.TailLow, b.TailHigh}
	}) {
		return errors.New("their features differ, or are scaled differently")
	}
	return nil
}

// Check returns an error unless the parts of a schema from a file fit together.
func (s *Schema) Check() error {
	scaled := len(s.Targets)
	if len(s.Classes) > 0 {
		scaled--
	}
	scaled -= len(s.YesNo)
	numbers := slices.Concat(s.Offset, s.Scale, s.ClassWeights)
	if s.Encoder.Inputs() == 0 || len(s.Targets) == 0 || len(s.Classes) > 0 && scaled != 0 || len(s.Offset) != scaled || len(s.Scale) != scaled ||
		len(s.ClassWeights) != len(s.Classes) || !dense.Finite(numbers) || slices.ContainsFunc(numbers[scaled:], func(v float64) bool { return v <= 0 }) ||
		!slices.Equal(s.WithClasses(nil, nil).Classes, s.Classes) {
		return errors.New("its schema is inconsistent")
	}
	return nil
}
