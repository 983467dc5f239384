package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/dense"
	"github.com/golearnelm/elm/internal/encode"
	"github.com/golearnelm/elm/internal/table"
	"github.com/golearnelm/elm/internal/wire"
)

// A Schema says how raw rows become inputs, targets and weights. It is
// immutable.
type Schema struct {
	Encoder *encode.Encoder
	Targets []string
	// Offset and Scale turn a regressor's target y into (y − Offset)/Scale.
	Offset, Scale []float64

	Classes        []string // none for a regressor
	NumericClasses bool
	ClassWeights   []float64
}

// A Scaling is a way to scale the inputs.
type Scaling int

// The scalings.
const (
	Unscaled     Scaling = iota
	Range                // to [−1, 1]
	Standardised         // to mean 0 and variance 1; two-valued inputs to mean 0 and range 2
)

// Rules are the settings that shape a schema.
type Rules struct {
	Scaling                     Scaling
	CentreTargets, ScaleTargets bool
	ClassWeights                map[string]float64
	Balanced                    bool
}

// Schema returns the schema that all ranks agree on. It sets the survey's
// Total, Spread and Shares.
func (s *Survey) Schema(ctx context.Context, rules Rules) (*Schema, error) {
	all, err := s.pool(ctx)
	if err != nil {
		return nil, err
	}
	schema, spread := new(Schema), 0.0
	features := make([]encode.Feature, len(all.features))
	for j, column := range all.features {
		f := &features[j]
		f.Name, f.Categories = column.Name, column.seen()
		for _, m := range column.inputs(f.Categories) {
			offset, scale := rules.Scaling.of(m)
			f.Fill, f.Offset, f.Scale = append(f.Fill, m.mean), append(f.Offset, offset), append(f.Scale, scale)
			spread += (m.variance() + (m.mean-offset)*(m.mean-offset)) * scale * scale
		}
	}
	if schema.Encoder, err = encode.New(features); err != nil {
		return nil, err
	}
	s.Total, s.Spread = all.rows, math.Sqrt(spread)
	for _, column := range all.targets {
		schema.Targets = append(schema.Targets, column.Name)
		if !s.in.Classify {
			offset, scale := rules.target(column.moments)
			schema.Offset, schema.Scale = append(schema.Offset, offset), append(schema.Scale, scale)
		}
	}
	if s.in.Classify {
		schema.NumericClasses = !all.targets[0].Categorical
		schema = schema.WithClasses(all.classes.seen(), rules.ClassWeights)
		err = schema.weighClasses(all, rules)
	}
	for k, label := range schema.Classes {
		s.Shares = append(s.Shares, schema.ClassWeights[k]*all.classes.weights[all.classes.index[label]])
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

// inputs returns the moments of each input that a column becomes.
func (s *summary) inputs(categories []string) []moments {
	if len(categories) == 0 {
		return []moments{s.moments}
	}
	total, inputs := floats.Sum(s.weights), make([]moments, len(categories))
	for k, text := range categories {
		p := s.weights[s.index[text]] / total
		inputs[k] = moments{weight: 1, mean: p, squares: p * (1 - p), min: math.Floor(p), max: 1}
	}
	return inputs
}

// of returns the offset and scale for an input. A constant one becomes zero.
func (s Scaling) of(m moments) (offset, scale float64) {
	offset, scale = (m.min+m.max)/2, 2/(m.max-m.min)
	switch {
	case s == Unscaled:
		return 0, 1
	case math.IsInf(scale, 0):
		return offset, 0
	case s == Range:
		return offset, scale
	case m.twoValued() || m.variance() == 0: // a rare flag must not become a huge input
		return m.mean, scale
	}
	return m.mean, 1 / math.Sqrt(m.variance())
}

func (r Rules) target(m moments) (offset, scale float64) {
	if r.CentreTargets {
		offset = m.mean
	}
	if !r.ScaleTargets {
		return offset, 1
	}
	reach := max(m.max-offset, offset-m.min) // for values whose squares underflow
	return offset, cmp.Or(math.Sqrt(m.variance()+(m.mean-offset)*(m.mean-offset)), reach, 1)
}

// Classes returns the labels of the rows that this rank surveyed.
func (s *Survey) Classes() []string { return s.classes.seen() }

// Outgrown names the features with values that an earlier schema, whose columns
// were surveyed, cannot express: new categories, or any change to a constant.
func (s *Survey) Outgrown(known *Schema) (names []string) {
	for j, f := range known.Encoder.Features() {
		column := s.features[j]
		unknown := func(text string) bool {
			_, found := slices.BinarySearch(f.Categories, text)
			return !found
		}
		if slices.ContainsFunc(column.seen(), unknown) || f.Scale[0] == 0 && column.weight > 0 && (column.min != f.Offset[0] || column.max != f.Offset[0]) {
			names = append(names, f.Name)
		}
	}
	return names
}

// WithClasses returns the schema with the given classes among its own. New ones
// take their weight from the map, or else 1.
func (s *Schema) WithClasses(labels []string, weights map[string]float64) *Schema {
	all := make(map[string]float64)
	for _, label := range labels {
		all[label] = 1
	}
	for key, w := range weights {
		if label := s.label(key); all[label] > 0 {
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

// label returns the class that a user's text names.
func (s *Schema) label(text string) string {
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
		_, declared := all.targets[0].index[key]
		if !declared && (!s.NumericClasses || math.IsNaN(number(key))) {
			return fmt.Errorf("ClassWeights names %q, which is not a class of %q", key, s.Targets[0])
		}
	}
	if rules.Balanced {
		each := floats.Sum(all.classes.weights) / float64(len(s.Classes))
		for k, label := range s.Classes {
			s.ClassWeights[k] *= each / all.classes.weights[all.classes.index[label]]
		}
	}
	return nil
}

// Outputs returns the number of columns of T.
func (s *Schema) Outputs() int {
	if len(s.Classes) > 0 {
		return encode.Outputs(len(s.Classes))
	}
	return len(s.Targets)
}

// FeatureColumns returns the columns that the encoder reads.
func (s *Schema) FeatureColumns() []table.Column {
	var columns []table.Column
	for _, f := range s.Encoder.Features() {
		columns = append(columns, table.Column{Name: f.Name, Categorical: len(f.Categories) > 0, Categories: f.Categories})
	}
	return columns
}

// targetColumns returns the targets as the data has them or, if indexed, with
// the classes as the categories of their column.
func (s *Schema) targetColumns(indexed bool) []table.Column {
	columns := make([]table.Column, len(s.Targets))
	for k, name := range s.Targets {
		columns[k] = table.Column{Name: name, Categorical: len(s.Classes) > 0 && (indexed || !s.NumericClasses), Categories: s.Classes}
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
		return a.Name == b.Name && slices.Equal(a.Categories, b.Categories) && slices.Equal(a.Offset, b.Offset) && slices.Equal(a.Scale, b.Scale)
	}) {
		return errors.New("their features differ, or are scaled differently")
	}
	return nil
}

// Layout visits the schema for a file. After reading, call the function that it
// returns, which completes and checks the schema.
func (s *Schema) Layout(c *wire.Codec) (finish func() error) {
	var features []encode.Feature
	if s.Encoder != nil {
		features = s.Encoder.Features()
	}
	wire.List(c, &features, encode.LeastBytes, func(f *encode.Feature) { f.Layout(c) })
	c.Strings(&s.Targets)
	c.Floats(&s.Offset)
	c.Floats(&s.Scale)
	c.Strings(&s.Classes)
	c.Bool(&s.NumericClasses)
	c.Floats(&s.ClassWeights)
	return func() (err error) {
		scaled := len(s.Targets)
		if len(s.Classes) > 0 {
			scaled--
		}
		numbers := slices.Concat(s.Offset, s.Scale, s.ClassWeights)
		if len(features) == 0 || len(s.Targets) == 0 || len(s.Classes) > 0 && scaled != 0 || len(s.Offset) != scaled || len(s.Scale) != scaled ||
			len(s.ClassWeights) != len(s.Classes) || !dense.Finite(numbers) || slices.Min(numbers[scaled:]) <= 0 ||
			!slices.Equal(s.WithClasses(nil, nil).Classes, s.Classes) {
			return errors.New("its schema is inconsistent")
		}
		s.Encoder, err = encode.New(features)
		return err
	}
}
