package refine

import (
	"math"
	"sort"

	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/kernel/lookup"
	"github.com/golearnelm/elm/internal/method/trainer"
	"github.com/golearnelm/elm/internal/network/tabled"
	"github.com/golearnelm/elm/internal/survey"
)

const (
	// Few columns can afford more ramps than their rows suggest, up to fewRamps together.
	fewRamps = 48
	// A step costs in proportion to the inputs, so these bound the ramps of one column
	// and of all together.
	mostBins, mostRamps = 128, 4096
)

// bins returns the number of ramps for each of so many numeric columns. It grows as
// the root of the rows, and so do the rows between two knots.
func bins(rows, columns int, perRoot float64) int {
	columns = max(columns, 1)
	wanted := max(int(perRoot*math.Sqrt(float64(rows))), min(fewRamps/columns, rows/4))
	return max(min(wanted, mostBins, mostRamps/columns), 2)
}

// addNumbers is the encoding of any numeric column: a trend, and a ramp across each gap between
// its knots. The ramps lead away from the knot at the median, in two chains. That knot's own row
// is zero and needs no look-up, which saves most of the work for a column that is mostly one value.
func (b *builder) addNumbers(_ Column, d survey.Distribution) []tabled.Table {
	knots := b.plain.knots
	if b.direction != trainer.Free {
		b.monotone = append(b.monotone, monotoneTable{len(b.rowOf), len(knots), b.direction})
	}
	b.addKnots(b.plain, d.Missing)
	b.addMissing(d.Missing)
	return []tabled.Table{{Knots: knots}}
}

// knotted values are some in ascending order, with their knots and, if those are two or more,
// the share of each.
type knotted struct{ sorted, knots, shares []float64 }

func newKnotted(sorted, knots []float64) knotted {
	k := knotted{sorted: sorted, knots: knots}
	if len(knots) > 1 {
		k.shares = knotShares(sorted, knots)
	}
	return k
}

// addKnots adds the rows for the knots of some values.
func (b *builder) addKnots(values knotted, missing float64) {
	first, sorted, knots, shares := len(b.rowOf), values.sorted, values.knots, values.shares
	b.rowOf = append(b.rowOf, make([]uint32, len(knots))...)
	if len(knots) == 1 {
		return
	}
	rowOf, present := b.rowOf[first:], 1-missing/b.rows
	middle := min(sort.SearchFloat64s(knots, sorted[len(sorted)/2]), len(knots)-1)
	if len(knots) == 2 {
		rowOf[1-middle] = b.addFlag(present * shares[1-middle])
		b.Constrain(b.direction * trainer.Direction(1-2*middle))
		return
	}

	lo, curve := len(b.Inputs), trend(sorted, knots, shares, b.constants.RankShare)
	b.Inputs = append(b.Inputs, lookup.Input{Scale: 1, Gain: 1})
	b.Constrain(b.direction)
	b.Variance += present
	scale := float32(b.constants.RampScale * math.Sqrt(32/float64(len(knots)-1)))
	chain := func(way int, beyond float64) {
		var chained float32
		for k := middle + way; k >= 0 && k < len(knots); k += way {
			rowOf[k] = uint32(len(b.Inputs))
			b.Inputs = append(b.Inputs, lookup.Input{
				Scale: scale, Slope: float32(curve[k] - curve[k-way]), Mean: float32(present * beyond), Chained: chained, Gain: float32(b.constants.RampGain),
			})
			b.Constrain(b.direction * trainer.Direction(way))
			beyond, chained = beyond-shares[k], 1
		}
	}
	chain(-1, floats.Sum(shares[:middle]))
	chain(+1, floats.Sum(shares[middle+1:]))
	b.Runs = append(b.Runs, trainer.Run{Lo: lo, Hi: len(b.Inputs), Ramps: true})
}
