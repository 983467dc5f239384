package refine

import (
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/data/calendar"
	"github.com/golearnelm/elm/internal/data/cell"
	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/kernel/lookup"
	"github.com/golearnelm/elm/internal/network/tabled"
)

// A layout is the inputs that a member trains, each of which has a row in the member's
// table. Input 0 is the bias.
//
// A category, or being missing, is a flag. A numeric column is a trend, and a ramp
// across each gap between its knots. The ramps lead away from the knot at the median,
// in two chains. That knot's own row is zero and needs no look-up, which saves most
// of the work for a column that is mostly one value.
type layout struct {
	encoder *tabled.Encoder
	inputs  []lookup.Input
	runs    []run
	// variance is the sum of the variances of the flags and the trends.
	variance float64

	// rowOf has the member's row for each of the encoder's, or 0 if it has none.
	// undated is the same for a date that lies outside the training rows' time, and is
	// nil if that makes no difference.
	rowOf, undated []uint32
	// unseen lists the encoder's rows for missing categories that no training row took.
	unseen []unseen

	typical []float64
}

// A run is inputs lo to hi-1: either flags, or a trend and its ramps.
type run struct {
	lo, hi int
	ramps  bool
}

// An unseen row is the mean of the rows just before it, which have these shares.
type unseen struct {
	row    int
	shares []float64
}

const (
	// flagScale and rampScale are the sizes of those inputs against a trend's variance
	// of 1. rampScale is for 32 ramps; more of them are each smaller.
	flagScale = 1
	rampScale = 0.41
	// rampGain is a ramp's first gain. Other inputs start at 1.
	rampGain = 0.8
	// binsPerRoot times the root of the rows is the number of a column's ramps.
	binsPerRoot = 0.65
	// Few columns can afford more, up to fewRamps together.
	fewRamps = 48
	// leastMissing is the number of rows from which being missing is an input.
	leastMissing = 3
	// A step costs in proportion to the inputs, so these bound the ramps of one column
	// and of all together, and the flags of one.
	mostBins       = 128
	mostRamps      = 4096
	mostCategories = 1024
)

// bins returns the number of ramps for each of so many numeric columns. It grows as
// the root of the rows, and so do the rows between two knots.
func bins(rows, columns int) int {
	columns = max(columns, 1)
	wanted := max(int(binsPerRoot*math.Sqrt(float64(rows))), min(fewRamps/columns, rows/4))
	return max(min(wanted, mostBins, mostRamps/columns), 2)
}

// newLayout places the knots, from the samples of all ranks.
func (f *fit) newLayout() (*layout, error) {
	var numeric []int
	for j, c := range f.Columns {
		if len(c.Categories) == 0 {
			numeric = append(numeric, j)
		}
	}
	values, err := f.pooled(dense.PickColumns(f.Sample.Cells, numeric))
	if err != nil {
		return nil, err
	}
	counts, err := f.counts()
	if err != nil {
		return nil, err
	}

	b := builder{layout: &layout{inputs: []lookup.Input{{Scale: 1, Gain: 1}}, rowOf: []uint32{0}}, rows: float64(f.sampled), bins: bins(f.total, len(numeric))}
	features := make([]tabled.Feature, len(f.Columns))
	b.typical = make([]float64, len(f.Columns))
	for j, c := range f.Columns {
		features[j] = tabled.Feature{Name: c.Name, Categories: len(c.Categories)}
		known, missing := counts[j][:len(c.Categories)], counts[j][len(c.Categories)]
		typical := &b.typical[j]
		if len(c.Categories) > 0 {
			features[j].Tables = []tabled.Table{b.addCategories(known, missing, cell.MissingIndex(c.Categories))}
			*typical = float64(floats.MaxIdx(known))
		} else {
			sorted := values[0]
			values = values[1:]
			features[j].Tables = b.addColumn(sorted, missing, c.Date)
			if len(sorted) > 0 {
				*typical = sorted[len(sorted)/2]
			}
		}
	}
	b.finishDates()
	b.encoder, err = tabled.NewEncoder(features)
	return b.layout, err
}

// A builder adds tables to a layout, in the encoder's order.
type builder struct {
	*layout
	rows float64
	bins int
	// timelines has the first and the last of the encoder's rows for each table of dates
	// that holds only within the training rows' time.
	timelines [][2]int
}

// addFlag adds an input that is 1 in a share of the rows, and returns its row.
func (b *builder) addFlag(share float64) uint32 {
	row := len(b.inputs)
	b.inputs = append(b.inputs, lookup.Input{Scale: flagScale, Mean: float32(share), Gain: 1})
	b.variance += flagScale * flagScale * share * (1 - share)
	if last := len(b.runs) - 1; last >= 0 && !b.runs[last].ramps {
		b.runs[last].hi++
	} else {
		b.runs = append(b.runs, run{lo: row, hi: row + 1})
	}
	return uint32(row)
}

// addMissing adds the last row of a table, and reports whether it is an input.
func (b *builder) addMissing(count float64) bool {
	var row uint32
	if count >= leastMissing && count < b.rows {
		row = b.addFlag(count / b.rows)
	}
	b.rowOf = append(b.rowOf, row)
	return row != 0
}

// addCategories adds the table of a categorical column. If blank is not −1, it is the
// category that stands for a missing value.
func (b *builder) addCategories(counts []float64, missing float64, blank int) tabled.Table {
	if blank >= 0 {
		counts[blank], missing = counts[blank]+missing, 0
	}
	first, knots := len(b.rowOf), commonest(counts, mostCategories)
	shares := make([]float64, len(knots))
	for k, category := range knots {
		shares[k] = counts[int(category)] / b.rows
		var row uint32
		if implied := len(counts) <= 2 && int(category) == floats.MaxIdx(counts); !implied {
			row = b.addFlag(shares[k])
		}
		b.rowOf = append(b.rowOf, row)
	}
	switch k := slices.Index(knots, float64(blank)); {
	case k >= 0:
		b.rowOf = append(b.rowOf, b.rowOf[first+k])
	case !b.addMissing(missing) && blank < 0:
		b.unseen = append(b.unseen, unseen{len(b.rowOf) - 1, shares})
	}
	return tabled.Table{Knots: knots}
}

// addColumn adds the tables of a numeric column, given its values in ascending order.
func (b *builder) addColumn(sorted []float64, missing float64, date bool) []tabled.Table {
	var cycles []calendar.Aspect
	if date {
		cycles = calendar.Cycles(sorted)
	}
	if len(cycles) > 0 {
		return b.addDates(sorted, missing, cycles)
	}
	knots := chooseKnots(sorted, b.bins)
	b.addKnots(sorted, knots, missing)
	b.addMissing(missing)
	return []tabled.Table{{Knots: knots}}
}

// addKnots adds the rows for the knots of some values in ascending order.
func (b *builder) addKnots(sorted, knots []float64, missing float64) {
	first := len(b.rowOf)
	b.rowOf = append(b.rowOf, make([]uint32, len(knots))...)
	if len(knots) == 1 {
		return
	}
	rowOf, present := b.rowOf[first:], 1-missing/b.rows
	shares := knotShares(sorted, knots)
	middle := min(sort.SearchFloat64s(knots, sorted[len(sorted)/2]), len(knots)-1)
	if len(knots) == 2 {
		rowOf[1-middle] = b.addFlag(present * shares[1-middle])
		return
	}

	lo, curve := len(b.inputs), trend(sorted, knots, shares)
	b.inputs = append(b.inputs, lookup.Input{Scale: 1, Gain: 1})
	b.variance += present
	scale := float32(rampScale * math.Sqrt(32/float64(len(knots)-1)))
	chain := func(direction int, beyond float64) {
		var chained float32
		for k := middle + direction; k >= 0 && k < len(knots); k += direction {
			rowOf[k] = uint32(len(b.inputs))
			b.inputs = append(b.inputs, lookup.Input{
				Scale: scale, Slope: float32(curve[k] - curve[k-direction]), Mean: float32(present * beyond), Chained: chained, Gain: rampGain,
			})
			beyond, chained = beyond-shares[k], 1
		}
	}
	chain(-1, floats.Sum(shares[:middle]))
	chain(+1, floats.Sum(shares[middle+1:]))
	b.runs = append(b.runs, run{lo: lo, hi: len(b.inputs), ramps: true})
}

// export stores a neuron's weight for each row of the encoder's tables in dst, given
// its member's table and its lane there.
func (l *layout) export(dst []float64, table []lookup.Vector, lane int) {
	for i, row := range l.rowOf[1:] {
		if row != 0 {
			dst[i] = float64(table[row][lane])
		}
	}
	for _, u := range l.unseen {
		before := dst[:u.row-1]
		dst[u.row-1] = float64(float32(floats.Dot(u.shares, before[len(before)-len(u.shares):])))
	}
}
