package sparsemodel

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/golearnelm/elm/internal/data/calendar"
	"github.com/golearnelm/elm/internal/network/tabled"
	"github.com/golearnelm/elm/internal/wire"
)

// A Table turns a cell into inputs of which at most two are not zero, so that a neuron's
// weights on them are a table to look the cell up in. Its fields are
//
//	Of    Aspect    // what is read from the cell
//	Knots []float64 // ascending
//
// There is an input for each knot, and then one that is 1 for a missing value. A number
// between two knots gives them the weights of linear interpolation, and past the ends it
// gives 1 to the nearest. For a categorical feature the knots are indexes of categories:
// a category gives 1 to its own knot, and if it has none, nothing.
type Table = tabled.Table

// An Aspect is a number that a [Table] reads from a cell.
type Aspect = calendar.Aspect

// The aspects. All but Value are for a date, whose cell d counts days from the start of
// 30 December 1899. Their values are part of the file format.
const (
	Value         = calendar.Value         // the cell itself
	TimeOfDay     = calendar.TimeOfDay     // d − ⌊d⌋, to the nearest second
	Weekday       = calendar.Weekday       // (⌊d⌋ + 5) mod 7, which is 0 on a Monday
	TimeOfYear    = calendar.TimeOfYear    // the fractional part of (d − 25569)/365.2425
	DayOfYear     = calendar.DayOfYear     // the whole days since the last 1 March
	WeekdayInYear = calendar.WeekdayInYear // DayOfYear + 366·Weekday
)

// looksUp reports whether the neurons can be computed by look-ups in float32, as those
// of a refined model are.
func (s *Spec) looksUp() bool {
	inexact := func(w float64) bool { return float64(float32(w)) != w }
	return s.Activation == ReLU && len(s.Features) > 0 &&
		!slices.ContainsFunc(s.Features, func(f Feature) bool { return len(f.Tables) == 0 }) &&
		!slices.ContainsFunc(s.InputWeights, inexact) && !slices.ContainsFunc(s.Biases, inexact)
}

// shortWeightsSection holds the input weights in a quarter of the space, in place of
// the core's list, if each neuron's are 16-bit integers times one power of two.
var shortWeightsSection = wire.Section[Spec]{
	Name:   "short_weights",
	Needed: hasShortWeights,
	Layout: func(c *wire.Codec, s *Spec) {
		units, integers := packWeights(s)
		c.Floats(&units)
		c.String(&integers)
		if !c.Reading() || len(s.InputWeights) > 0 || len(units) == 0 || len(integers)%(2*len(units)) != 0 {
			return
		}
		s.InputWeights = unpackWeights(units, []byte(integers))
		if least, _ := packWeights(s); !slices.Equal(least, units) {
			s.InputWeights = nil // a model has one encoding
		}
	},
}

// neuronWeights returns the input weights of each neuron.
func (s *Spec) neuronWeights() [][]float64 {
	if len(s.Biases) == 0 || len(s.InputWeights) < len(s.Biases) {
		return nil
	}
	return slices.Collect(slices.Chunk(s.InputWeights, len(s.InputWeights)/len(s.Biases)))
}

func hasShortWeights(s *Spec) bool {
	if len(s.InputWeights) == 0 || !s.looksUp() {
		return false
	}
	return !slices.ContainsFunc(s.neuronWeights(), func(weights []float64) bool {
		unit := tabled.Unit(weights)
		return slices.ContainsFunc(weights, func(w float64) bool { return w != unit*math.Trunc(w/unit) })
	})
}

func packWeights(s *Spec) (units []float64, integers string) {
	packed := make([]byte, 0, 2*len(s.InputWeights))
	for _, weights := range s.neuronWeights() {
		unit := tabled.Unit(weights)
		units = append(units, unit)
		for _, w := range weights {
			packed = binary.LittleEndian.AppendUint16(packed, uint16(int16(w/unit)))
		}
	}
	return units, string(packed)
}

func unpackWeights(units []float64, integers []byte) []float64 {
	weights := make([]float64, len(integers)/2)
	for i := range weights {
		weights[i] = units[i/(len(weights)/len(units))] * float64(int16(binary.LittleEndian.Uint16(integers[2*i:])))
	}
	return weights
}
