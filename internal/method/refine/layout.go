package refine

import (
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/kernel/lookup"
	"github.com/golearnelm/elm/internal/method/trainer"
	"github.com/golearnelm/elm/internal/method/tuning"
	"github.com/golearnelm/elm/internal/network/tabled"
	"github.com/golearnelm/elm/internal/survey"
	"github.com/golearnelm/elm/parallel"
)

// A layout says how cells become the inputs that the members train.
type layout struct {
	*trainer.Layout
	encoder *tabled.Encoder

	// rowOf has the member's row for each of the encoder's, or 0 if it has none.
	// undated is the same for a date that lies outside the training rows' time, and is
	// nil if that makes no difference.
	rowOf, undated []uint32
	// levelled tells that some column is [Column.Levelled].
	levelled bool
	// unseen lists the encoder's rows for missing categories that no training row took.
	unseen   []unseen
	monotone []monotoneTable

	typical   []float64
	linkables []linkable
}

// An unseen row is the mean of the rows just before it, which have these shares.
type unseen struct {
	row    int
	shares []float64
}

// An encoding adds a column's inputs to a layout, and returns its tables. It returns none for a
// column that it does not suit.
type encoding func(*builder, Column, survey.Distribution) []tabled.Table

// encodings are tried in turn. Each has a file of its own.
var encodings = []encoding{(*builder).addNothing, (*builder).addCategories, (*builder).addDates, (*builder).addNumbers}

// newLayout encodes each column as its pooled distribution suggests. Dates have holidays if
// the targets are numbers.
func newLayout(pool *survey.Pool, columns []Column, numericTargets bool, constants tuning.Constants) (*layout, error) {
	categories, numeric := make([]int, len(columns)), 0
	for j, c := range columns {
		categories[j] = len(c.Categories)
		if len(c.Categories) == 0 && !c.idle {
			numeric++
		}
	}
	distributions, err := pool.Distributions(categories)
	if err != nil {
		return nil, err
	}
	b := &builder{
		layout: &layout{Layout: trainer.NewLayout(), rowOf: []uint32{0}},
		rows:   float64(pool.Sampled), bins: bins(pool.Total, numeric, constants.BinsPerRoot), constants: constants, numericTargets: numericTargets,
	}
	b.levelled = slices.ContainsFunc(columns, func(c Column) bool { return c.Levelled })
	plain := make([]knotted, len(columns))
	parallel.For(len(columns), func(j int) {
		c, d := columns[j], &distributions[j]
		if c.Until != nil {
			d.Sorted = d.Sorted[:max(sort.SearchFloat64s(d.Sorted, *c.Until), 1)]
		}
		if !c.idle {
			plain[j] = newKnotted(d.Sorted, chooseKnots(d.Sorted, b.bins))
		}
	})
	features := make([]tabled.Feature, len(columns))
	for j, c := range columns {
		if c.Date && numericTargets {
			c.holidays, err = findHolidays(pool, j, distributions[j].Sorted)
			if err != nil {
				return nil, err
			}
		}
		features[j] = tabled.Feature{Name: c.Name, Categories: len(c.Categories)}
		b.direction, b.plain = c.Direction, plain[j]
		for k := 0; features[j].Tables == nil; k++ {
			features[j].Tables = encodings[k](b, c, distributions[j])
		}
		b.typical = append(b.typical, distributions[j].Typical())
	}
	b.finishDates()
	b.linkables = linkables(columns, distributions, pool.Sampled)
	b.encoder, err = tabled.NewEncoder(features)
	return b.layout, err
}

// A builder adds tables to a layout, in the encoder's order.
type builder struct {
	*layout
	// numericTargets tells that there are no classes.
	numericTargets bool

	rows      float64
	bins      int
	constants tuning.Constants
	// direction and plain, its values with the usual knots, are those of the column that is being added.
	direction trainer.Direction
	plain     knotted
	// timelines has the first and the last of the encoder's rows for each table of dates
	// that holds only within the training rows' time.
	timelines [][2]int
}

// addFlag adds an input that is 1 in a share of the rows, and returns its row.
func (b *builder) addFlag(share float64) uint32 { return b.AddFlag(share, share*(1-share)) }

// leastMissing is the number of rows from which being missing is an input.
const leastMissing = 3

// addMissing adds the last row of a table, and reports whether it is an input.
func (b *builder) addMissing(count float64) bool {
	var row uint32
	if count >= leastMissing && count < b.rows {
		row = b.addFlag(count / b.rows)
	}
	b.rowOf = append(b.rowOf, row)
	return row != 0
}

// export stores a neuron's weight for each row of the encoder's tables in dst, given
// its member's table and its lane there.
func (l *layout) export(dst []float64, table []lookup.Vector, lane int) {
	for i, row := range l.rowOf[1:] {
		if row != 0 {
			dst[i] = float64(table[row][lane])
		}
	}
	for _, t := range l.monotone {
		t.level(dst, lane)
	}
	for _, u := range l.unseen {
		before := dst[:u.row-1]
		dst[u.row-1] = float64(float32(floats.Dot(u.shares, before[len(before)-len(u.shares):])))
	}
}
