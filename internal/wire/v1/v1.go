// Package v1 is version 1 of the model and statistics files, which
// docs/model-file.md describes. Files of it have been released, so nothing here
// may change: what is new goes into a [wire.Section].
package v1

import "github.com/golearnelm/elm/internal/wire"

// A Feature is a column and the scaling of its inputs.
type Feature struct {
	Name                string
	Categories          []string
	Fill, Offset, Scale []float64
}

// leastFeatureBytes is the size of a numeric feature without a name.
const leastFeatureBytes = 29

func features(c *wire.Codec, list *[]Feature) {
	wire.List(c, list, leastFeatureBytes, func(f *Feature) {
		c.String(&f.Name)
		c.Strings(&f.Categories)
		c.Floats(&f.Fill)
		c.Floats(&f.Offset)
		c.Floats(&f.Scale)
	})
}

// A Model is the body of a model file.
type Model struct {
	Features             []Feature
	Targets, Classes     []string
	NumericClasses       bool
	Activation, Degree   int
	InputWeights, Biases []float64
	Starts, Columns      []int // with Values, B in compressed sparse rows
	Values, Intercept    []float64
	Sharpness            float64
	Settings             map[string]string
}

// Layout visits the body.
func (m *Model) Layout(c *wire.Codec) {
	features(c, &m.Features)
	c.Strings(&m.Targets)
	c.Strings(&m.Classes)
	c.Bool(&m.NumericClasses)
	c.Int(&m.Activation)
	c.Int(&m.Degree)
	c.Floats(&m.InputWeights)
	c.Floats(&m.Biases)
	c.Ints(&m.Starts)
	c.Ints(&m.Columns)
	c.Floats(&m.Values)
	c.Floats(&m.Intercept)
	c.Float(&m.Sharpness)
	c.Map(&m.Settings)
}

// Statistics are the body of a statistics file.
type Statistics struct {
	Features             []Feature
	Targets, Classes     []string
	Offset, Scale        []float64
	NumericClasses       bool
	ClassWeights         []float64
	Activation           int
	InputWeights, Biases []float64
	Sums                 []float64 // the upper triangle, row by row
	Scaling              int
	Intercept, Pruned    bool

	Rows, WeightScale, C, Lambda1, Lambda2, Sharpness float64

	Settings map[string]string
}

// Layout visits the body.
func (s *Statistics) Layout(c *wire.Codec) {
	features(c, &s.Features)
	c.Strings(&s.Targets)
	c.Floats(&s.Offset)
	c.Floats(&s.Scale)
	c.Strings(&s.Classes)
	c.Bool(&s.NumericClasses)
	c.Floats(&s.ClassWeights)
	c.Int(&s.Activation)
	c.Floats(&s.InputWeights)
	c.Floats(&s.Biases)
	c.Floats(&s.Sums)
	c.Int(&s.Scaling)
	c.Bool(&s.Intercept)
	c.Bool(&s.Pruned)
	for _, v := range []*float64{&s.Rows, &s.WeightScale, &s.C, &s.Lambda1, &s.Lambda2, &s.Sharpness} {
		c.Float(v)
	}
	c.Map(&s.Settings)
}
