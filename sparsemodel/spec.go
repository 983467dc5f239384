package sparsemodel

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/james-bowman/sparse"

	"github.com/golearnelm/elm/internal/data/cell"
	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/data/table"
	"github.com/golearnelm/elm/internal/encode"
)

// A Spec is everything that a model consists of, as plain data. [New] makes a
// model of one, and [Model.Spec] gives it back.
type Spec struct {
	// Features are the columns of a row, in order.
	Features []Feature
	// Targets names a regressor's outputs, a classifier's one class column, or its labels.
	Targets []string
	// Classes are a classifier's labels. Up to two classes have one output,
	// which is positive for the second; more have an output each.
	Classes []string
	// NumericClasses tells that the labels stand for numbers.
	NumericClasses bool
	// YesNo makes a multi-label classifier, which has no Classes. It has the words of
	// each target, whose output is the log odds of yes.
	YesNo []YesNo

	// Activation is the neurons' function.
	Activation Activation
	// Degree is the exponent of [Power].
	Degree int
	// Precision is the format in which the neurons are evaluated.
	Precision Precision
	// InputWeights has the weights of each neuron in turn, one for each input.
	// The inputs are the plain numeric features in order, and then those of each other
	// feature: one with categories, compressed tails, a missing mark or tables.
	InputWeights []float64
	// Monotone names the features with one table whose weights are in such order that each
	// output only rises or only falls with them. They are summed so that rounding keeps to that.
	Monotone []string
	// Biases has the bias of each neuron.
	Biases []float64
	// OutputWeights is B, with a row for each neuron and a column for each
	// output.
	OutputWeights *sparse.CSR
	// Intercept is added to the outputs.
	Intercept []float64
	// Links, unless they are zero, are added too.
	Links Links
	// NonNegative is empty, or tells for each of a regressor's outputs whether it is
	// raised to 0 where it would be below.
	NonNegative []bool
	// LogLink tells that a regressor's outputs are the logarithms of its predictions.
	LogLink bool
	// Exposure, if not empty, names a numeric feature by which a regressor's predictions are
	// multiplied. Its cell must be positive.
	Exposure string
	// Levels is nil, or has the levels of a regressor's series, which apply before an exposure.
	Levels *Levels
	// Sharpness turns a classifier's scores into probabilities, which are in
	// proportion to exp(Sharpness·score). Two classes have the scores −s and s.
	Sharpness float64
	// Steepening, if not 0, makes that exp(Sharpness·score + Steepening·min(score − Knee, 0)),
	// which tells the low scores of a rare class apart.
	Knee, Steepening float64

	// Positive, if not empty, is the one of two classes that is looked for. It is
	// predicted if its probability is at least Threshold, unless that is 0.
	Positive  string
	Threshold float64
	// Spreads has none, or one for each of a regressor's targets; see [Model.Intervals].
	Spreads []Spread
	// Reaches has none, or one for each spread; see [Model.RowIntervals].
	Reaches []Reach
	// Widenings has none, or one for each target of a regressor with a time.
	Widenings []Widening

	// Lexicon scores texts and codes. Its scores are the cells of the last of Features, which
	// a row does not have and [Model.Features] does not list.
	Lexicon Lexicon

	// Reading is how the text of a cell is understood.
	Reading Reading

	// Origin is what the model came from, and Baseline what drift is measured from. Both may be
	// zero, and prediction reads neither.
	Origin   Origin
	Baseline Baseline

	// Settings records how the model was trained. Prediction does not read it.
	Settings map[string]string
}

// A Feature is a column of a row, and the way in which it becomes inputs. A
// numeric feature is one input. A categorical one is an input for each
// category: 1 for the row's category, and 0 for the others.
type Feature struct {
	Name string
	// Categories is empty for a numeric feature.
	Categories []string
	// Fill, Offset and Scale have an element for each of the feature's inputs.
	// Fill stands in for a missing value or an unseen category, and an input x
	// reaches the neurons as (x − Offset)·Scale.
	Fill, Offset, Scale []float64

	// TailScale, if not 0, gives a numeric feature a second input with compressed tails:
	// before it is scaled, its value or Fill v becomes asinh((v − TailCentre)/TailScale), limited to the
	// range from TailLow to TailHigh.
	TailCentre, TailScale, TailLow, TailHigh float64
	// MarksMissing gives a numeric feature a last input, which is 0 unless the value
	// is missing.
	MarksMissing bool

	// Tables, if there are any, give the feature's inputs in turn, and it has no other
	// way to scale or fill them. Every feature of a refined model has them.
	Tables []Table
	// Typical is the median, or the commonest category, of a feature with tables.
	Typical float64
}

// An Activation is a neuron's function g. All but Gaussian give g(w·x + b) for
// inputs x, weights w and bias b.
type Activation int

// The activations. Their values are part of the file format.
const (
	Sigmoid   Activation = iota // 1/(1 + exp(−z))
	Tanh                        // tanh z
	ReLU                        // max(z, 0)
	Sine                        // sin z
	HardLimit                   // 1 if z ≥ 0, else 0
	Gaussian                    // exp(−b‖x − w‖²)
	Power                       // z to the power Spec.Degree, for polynomial and linear kernels
)

var activationNames = []string{"sigmoid", "tanh", "relu", "sine", "hardlimit", "gaussian", "power"}

// String returns the activation's name in lower case.
func (a Activation) String() string {
	if a < 0 || int(a) >= len(activationNames) {
		return "Activation(" + strconv.Itoa(int(a)) + ")"
	}
	return activationNames[a]
}

// maxDegree bounds the exponent of Power.
const maxDegree = 64

func (s *Spec) task() table.Task {
	switch {
	case len(s.YesNo) > 0:
		return table.MultiLabel
	case len(s.Classes) > 0:
		return table.Classification
	}
	return table.Regression
}

// clone returns a deep copy of a checked spec.
func (s Spec) clone() Spec {
	s.Features, s.Baseline = cloneFeatures(s.Features), s.Baseline.Clone()
	s.Targets, s.Classes, s.YesNo = slices.Clone(s.Targets), slices.Clone(s.Classes), slices.Clone(s.YesNo)
	s.InputWeights, s.Biases, s.Intercept = slices.Clone(s.InputWeights), slices.Clone(s.Biases), slices.Clone(s.Intercept)
	s.OutputWeights, s.NonNegative = cloneCSR(s.OutputWeights), slices.Clone(s.NonNegative)
	s.Monotone = slices.Clone(s.Monotone)
	s.Lexicon = s.Lexicon.Clone()
	s.Links = s.Links.clone()
	s.Reading, s.Settings = s.Reading.clone(), maps.Clone(s.Settings)
	s.Spreads, s.Reaches = cloneSpreads(s.Spreads), cloneReaches(s.Reaches)
	s.Levels, s.Widenings = s.Levels.Clone(), slices.Clone(s.Widenings)
	return s
}

func cloneFeatures(features []Feature) []Feature {
	clones := make([]Feature, len(features))
	for j, f := range features {
		clones[j] = Feature(encode.Feature(f).Clone())
	}
	return clones
}

func cloneCSR(b *sparse.CSR) *sparse.CSR {
	if b == nil {
		return nil
	}
	raw := b.RawMatrix()
	return sparse.NewCSR(raw.I, raw.J, slices.Clone(raw.Indptr), slices.Clone(raw.Ind), slices.Clone(raw.Data))
}

// check returns an error unless the parts of the spec fit together.
func (s Spec) check() error {
	neurons, outputs, inputs := len(s.Biases), len(s.Intercept), 0
	for _, f := range s.Features {
		inputs += encode.Feature(f).Width()
	}
	switch {
	case s.Activation < Sigmoid || s.Activation > Power:
		return fmt.Errorf("%v is unknown", s.Activation)
	case s.Precision != DoublePrecision && s.Precision != SinglePrecision:
		return fmt.Errorf("%v is unknown", s.Precision)
	case s.Degree < 0 || s.Degree > maxDegree || s.Activation == Power && s.Degree == 0:
		return fmt.Errorf("the degree is %d, but must be from 1 to %d", s.Degree, maxDegree)
	case int64(len(s.InputWeights)) != int64(neurons)*int64(inputs):
		return fmt.Errorf("%d input weights do not suit %d neurons with %d inputs", len(s.InputWeights), neurons, inputs)
	case !dense.Finite(s.InputWeights) || !dense.Finite(s.Biases) || !dense.Finite(s.Intercept):
		return errors.New("a weight is not finite")
	case s.Activation == Gaussian && neurons > 0 && slices.Min(s.Biases) <= 0:
		return errors.New("the bias of a Gaussian neuron must be positive")
	case s.OutputWeights == nil:
		return errors.New("the output weights are missing")
	}
	raw := s.OutputWeights.RawMatrix()
	if raw.I != neurons || raw.J != outputs {
		return fmt.Errorf("the output weights are %d×%d, for %d neurons and %d outputs", raw.I, raw.J, neurons, outputs)
	}
	if err := cmp.Or(checkCSR(neurons, outputs, raw.Indptr, raw.Ind, raw.Data), cell.Readings(s.Reading).Check()); err != nil {
		return err
	}
	return cmp.Or(s.checkOutputs(), s.checkNonNegative(), s.Origin.check(), s.checkBaseline(), s.checkMonotone(), s.checkRate(), s.checkThreshold(), s.checkSpreads(), s.checkWidenings(), s.checkReaches())
}

// checkCSR does the checks that package sparse leaves to its callers.
func checkCSR(rows, cols int, starts, columns []int, values []float64) error {
	malformed := errors.New("the output weights are not a well-formed sparse matrix")
	if len(starts) != rows+1 || starts[0] != 0 || !slices.IsSorted(starts) || starts[rows] != len(columns) || len(values) != len(columns) || !dense.Finite(values) {
		return malformed
	}
	for i := range rows {
		previous := -1
		for _, j := range columns[starts[i]:starts[i+1]] {
			if j <= previous || j >= cols {
				return malformed
			}
			previous = j
		}
	}
	// Prediction uses a dense copy, which a small file must not make huge.
	if int64(rows)*int64(cols) > 1<<20+16*int64(len(values)) {
		return errors.New("the output weights are too sparse: beyond a million elements, at least 1 in 16 must be stored")
	}
	return nil
}

func (s Spec) checkOutputs() error {
	if err := s.checkYesNo(); err != nil {
		return err
	}
	if s.task() != table.Classification {
		if len(s.Targets) == 0 || len(s.Targets) != len(s.Intercept) {
			return fmt.Errorf("a regressor with %d outputs names %d targets", len(s.Intercept), len(s.Targets))
		}
		return nil
	}
	if len(s.Targets) != 1 || len(s.Intercept) != encode.Outputs(len(s.Classes)) {
		return fmt.Errorf("a classifier of %d classes has %d outputs and names %d targets", len(s.Classes), len(s.Intercept), len(s.Targets))
	}
	if label, ok := encode.Repeated(s.Classes); ok {
		return fmt.Errorf("two classes are labelled %q", label)
	}
	for _, label := range s.Classes {
		if v, err := strconv.ParseFloat(label, 64); s.NumericClasses && (err != nil || math.IsNaN(v)) {
			return fmt.Errorf("the class %q is not a number", label)
		}
	}
	if s.Steepening < 0 || !dense.Finite([]float64{s.Knee, s.Steepening}) {
		return fmt.Errorf("the knee %v and the steepening %v must be finite, and the latter not negative", s.Knee, s.Steepening)
	}
	if !(s.Sharpness > 0) || math.IsInf(s.Sharpness, 0) {
		return fmt.Errorf("the sharpness is %v, but must be positive and finite", s.Sharpness)
	}
	return nil
}
