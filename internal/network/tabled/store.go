package tabled

import (
	"math"
	"slices"

	"github.com/golearnelm/elm/internal/wire"
)

// Clone returns a deep copy of some tables.
func Clone(tables []Table) []Table {
	tables = slices.Clone(tables)
	for i := range tables {
		tables[i].Knots = slices.Clone(tables[i].Knots)
	}
	return tables
}

// Equal reports whether two tables read a cell alike.
func Equal(a, b Table) bool { return a.Of == b.Of && slices.Equal(a.Knots, b.Knots) }

// Layout visits a feature's tables.
func Layout(c *wire.Codec, tables *[]Table) {
	wire.List(c, tables, 2, func(t *Table) {
		c.Int((*int)(&t.Of))
		c.Floats(&t.Knots)
	})
}

// Unit returns the least power of two of which a 16-bit integer can count up to the
// largest of a neuron's weights.
func Unit(weights []float64) float64 {
	var largest float64
	for _, w := range weights {
		if math.Abs(w) > largest {
			largest = math.Abs(w)
		}
	}
	_, exponent := math.Frexp(largest)
	return math.Ldexp(1, max(exponent-15, -100)) // its multiples are exact in float32
}

// Shorten rounds a neuron's weights to multiples of their unit, so that a file holds each
// in 16 bits. None moves by more than 2⁻¹⁴ of the largest.
func Shorten(weights []float64) {
	unit := Unit(weights)
	for i, w := range weights {
		count := int16(min(max(math.RoundToEven(w/unit), -math.MaxInt16), math.MaxInt16))
		weights[i] = unit * float64(count)
	}
}
