package refine

import (
	"math"
	"slices"

	"github.com/golearnelm/elm/internal/data/blur"
	"github.com/golearnelm/elm/internal/data/calendar"
	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/network/tabled"
	"github.com/golearnelm/elm/internal/survey"
)

// A date has a table for each cycle of the calendar, some for its holidays, and two of the time itself.
//
// The timeline has as many knots as any number, so it can learn a heatwave or a sale.
// But a network that leans on it would carry its last days into all of the future. So
// outside the training rows' time it gives the row for a missing value, and a share
// of the training steps see the rows that way. The other table has few knots and
// always holds, so the future keeps the level of the last year or so.
//
// Where the targets have levels, those follow the years, and the slow table is left to learn how the
// seasons change. Such a model is mostly asked about later dates, so it trains mostly without the
// timeline, and its scouts are judged without it.

const (
	// These shares of a row's weight train without the timelines. Under a level, a smaller one
	// costs the forecast up to 4%.
	usualUndated, levelledUndated = 0.15, 0.8
	// A year has a knot about every three weeks: with more, it would learn the weather of
	// single days.
	yearBins      = 18
	shortestMonth = 28
	// levelBins is the number of slow ramps for dates that do not show the whole year.
	levelBins = 3
	// Under a level, the slow ramps are so many years long.
	levelledYears = 4
	// Dates of over so many years repeat enough of one to have a mean for the last.
	leastSlowYears = 1.2
	// dateTables is the most tables of a date.
	dateTables = 7
)

// addDates is the encoding of a column of dates that shows a cycle of the calendar.
func (b *builder) addDates(c Column, d survey.Distribution) []tabled.Table {
	if !c.Date {
		return nil
	}
	sorted, missing, cycles := d.Sorted, d.Missing, calendar.Cycles(d.Sorted)
	if len(cycles) == 0 {
		return nil
	}
	var tables []tabled.Table
	add := func(of calendar.Aspect, values, knots []float64) {
		b.addKnots(newKnotted(values, knots), missing)
		b.addMissing(missing)
		tables = append(tables, tabled.Table{Of: of, Knots: knots})
	}
	for _, aspect := range cycles {
		if aspect == calendar.TimeOfYear && calendar.Resolution(sorted) >= shortestMonth {
			aspect = calendar.DayOfYear // so that a month has one value in every year
		}
		values := make([]float64, len(sorted))
		for i, date := range sorted {
			values[i] = aspect.Of(date)
		}
		dense.Sort(values)
		bins := max(b.bins, 12) // twice that, or every hour, may have a knot
		if aspect >= calendar.TimeOfYear {
			bins = yearBins
		}
		add(aspect, values, chooseKnots(values, bins))
	}

	first, last := sorted[0], sorted[len(sorted)-1]
	slow := levelBins
	if slices.Contains(cycles, calendar.TimeOfYear) {
		slow = min(int(math.Round((last-first)/calendar.Year)), b.bins)
	}
	if c.Levelled {
		slow = max(int(math.Round(float64(slow)/levelledYears)), 1)
	}
	knots := quantiles(sorted, slow)
	if b.numericTargets && !c.Levelled && slices.Contains(cycles, calendar.TimeOfYear) && last-first > leastSlowYears*calendar.Year {
		// A ramp that ran on to the last date would carry that season's luck into the future.
		for i := range knots {
			knots[i] = min(knots[i], last-calendar.Year/2)
		}
	}
	add(calendar.Value, sorted, blur.Knots(slices.Compact(knots), sorted))
	tables = append(tables, b.addHolidays(c.holidays)...)
	if c.Levelled && c.Until != nil { // a backtest has no use for a timeline
		return tables
	}
	return append(tables, b.addTimeline(missing))
}

// addTimeline adds a table that has a further knot at each end, with the row for a
// missing value.
func (b *builder) addTimeline(missing float64) tabled.Table {
	knots := b.plain.knots
	gap := (knots[len(knots)-1] - knots[0]) / float64(len(knots))
	first := len(b.rowOf)
	b.rowOf = append(b.rowOf, 0)
	missing += b.undatedShare() * (b.rows - missing)
	b.addKnots(b.plain, missing)
	outside := b.addFlag(missing / b.rows)
	b.rowOf[first] = outside
	b.rowOf = append(b.rowOf, outside, outside)
	b.timelines = append(b.timelines, [2]int{first, len(b.rowOf) - 1})
	before, after := math.Nextafter(knots[0]-gap, math.Inf(-1)), math.Nextafter(knots[len(knots)-1]+gap, math.Inf(1))
	return tabled.Table{Knots: slices.Concat([]float64{before}, knots, []float64{after})}
}

// undatedShare returns the share of a row's weight that trains without the timelines.
func (l *layout) undatedShare() float64 {
	if l.levelled {
		return levelledUndated
	}
	return usualUndated
}

// finishDates says which rows a date takes without the timelines.
func (b *builder) finishDates() {
	if len(b.timelines) == 0 {
		return
	}
	b.undated = slices.Clone(b.rowOf)
	for _, rows := range b.timelines {
		for i := rows[0]; i <= rows[1]; i++ {
			b.undated[i] = b.rowOf[rows[1]]
		}
	}
}
