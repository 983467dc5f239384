// Package series finds out whether dated rows form series, and learns the level of each.
//
//	times → bins → keys → sums by series and bin → seasons, lines and slopes → levels
//
// A level is a line through a series' means over whole cycles of the calendar. Past the last date
// it follows a blend of damped trends, weighted by how well each would have forecast the latest
// bins. Seasons are estimated only to find the level under them: a network learns the calendar.
//
// Everything is one rank's program. Ranks share the times and possible keys of their latest rows,
// and otherwise only sums.
package series

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/method/refine"
	"github.com/golearnelm/elm/internal/network/level"
	"github.com/golearnelm/elm/internal/survey"
	"github.com/golearnelm/elm/parallel"
)

// A Search looks for series in rows with numeric targets.
type Search struct {
	// Pool has a cell for each of Columns, of which Time is the one that orders the rows.
	*survey.Pool
	Columns []refine.Column
	Time    int
	// Relative tells for each target whether it is never negative, and so a multiple of its level.
	Relative []bool
	// OnlyPanels refuses rows that repeat a key and a time, and Keyless allows only one series.
	OnlyPanels, Keyless bool
	// Afford, if not nil, may refuse the bytes that the series' sums will take.
	Afford func(bytes float64) error
}

// Found are rows that may be series. They are the same on every rank.
type Found struct {
	Span
	// IsPanel tells that each series has one row at a time.
	IsPanel bool
	// Keys name columns.
	Keys []string

	keyCells []int
	relative []bool
	sums     *sums
}

// Find returns nil unless the rows are a panel of several series, or their level moves. Until that
// is known it reads only the sample.
func (s Search) Find() (*Found, error) {
	span, times, err := s.span()
	if span == nil {
		return nil, err
	}
	f := span.frame
	keys, isPanel, err := s.panelKeys(times)
	if err != nil || s.OnlyPanels && !isPanel {
		return nil, err
	}
	if len(keys) == 0 {
		s.Keyless = s.Keyless || isPanel && f.regular // one row at each step is one series
		var moves bool
		keys, moves, err = s.movingKeys(f)
		if err != nil || !moves {
			return nil, err
		}
		isPanel = isPanel && f.regular
	}
	sums, err := s.sum(s.Set, f, keys)
	if sums == nil || err != nil || len(sums.listed(f.bins-f.horizon).keys) == 0 {
		return nil, err
	}
	found := &Found{Span: *span, IsPanel: isPanel, keyCells: keys, relative: s.Relative, sums: sums}
	for _, j := range keys {
		found.Keys = append(found.Keys, s.Columns[j].Name)
	}
	return found, nil
}

// leastGain is the share of the targets' variance that a forecast of the level must explain beyond
// a constant one, to be worth the networks that try it. A key must explain as much again.
const leastGain = 0.02

// A series with at most fewPerBin rows in a bin need only save fewGain of a constant level's error.
const fewPerBin, fewGain = 5, 0.1

// movingKeys returns the categories, if any, whose levels gain most over constant ones, and
// whether that is enough. It tries no key, each alone, and all together.
func (s Search) movingKeys(f frame) (keys []int, moves bool, err error) {
	variances, err := s.variances()
	if err != nil {
		return nil, false, err
	}
	choices, all := [][]int{nil}, []int(nil)
	for j, c := range s.Columns {
		if n := len(c.Categories); n > 1 && n*f.bins <= s.Sampled && len(choices) <= mostCandidates && !s.Keyless {
			choices, all = append(choices, []int{j}), append(all, j)
		}
	}
	if len(all) > 1 && len(all) <= level.MaxKeys {
		choices = append(choices, all)
	}
	needed := leastGain
	for _, choice := range choices {
		sums, err := s.sum(s.Samples(), f, choice)
		if err != nil {
			return nil, false, err
		}
		if sums == nil {
			continue
		}
		var gain float64
		for t, relative := range s.Relative {
			errs, weight := backtest(f, sums.histories(t), relative, usualRules, false)
			gain += s.gain(f, errs, weight*variances[t]) / float64(len(variances))
		}
		if gain > needed {
			keys, moves, needed = choice, true, gain*1.1+leastGain
		}
	}
	return keys, moves, nil
}

// gain returns the share of the targets' spread that levels explain, from the errors of the usual rules.
func (s Search) gain(f frame, errs []float64, spread float64) float64 {
	trend, flat, constant := errs[0], errs[1], errs[len(usualRules)]
	switch {
	case !f.regular || !s.Keyless: // a network alone would carry the last level on
		return ratio(min(constant, flat)-trend, spread)
	case s.Sampled <= fewPerBin*f.bins: // a bin's error is nearly a row's, without the season
		spread = min(spread, constant/fewGain*leastGain)
	}
	return ratio(constant-min(trend, flat), spread)
}

// variances returns that of each target, with the outer hundredths drawn in.
func (s Search) variances() ([]float64, error) {
	targets, err := s.Sorted(s.Sample.T)
	variances := make([]float64, len(targets))
	for t, sorted := range targets {
		outer := (len(sorted) + 79) / 100
		variances[t] = stat.PopVariance(sorted[outer:len(sorted)-outer], nil)
	}
	return variances, err
}

func (s *sums) histories(target int) []history {
	histories := make([]history, len(s.series))
	for n, m := range s.series {
		histories[n] = historyOf(m, target)
	}
	return histories
}

// Count returns the number of series.
func (f *Found) Count() int { return len(f.sums.listed(f.frame.bins).keys) }

// IsYoung reports whether the rows before the cut are too few cycles to show any growth.
func (f *Found) IsYoung() bool {
	return f.frame.cycle > 1 && !f.frame.showsGrowth(f.frame.bins-f.frame.horizon)
}

// Forecastable lists those of some rows that levels from before the cut can be judged by: the
// rows whose series had begun by then, and whose time is no stray.
func (f *Found) Forecastable(cells dense.Matrix) (rows []int) {
	begun := f.sums.listed(f.frame.bins - f.frame.horizon).keys
	for i := range cells.Rows {
		row := dense.Row(cells, i)
		_, known := slices.BinarySearchFunc(begun, keyIn(row, f.keyCells), compareKeys)
		if known && f.holds(row) {
			rows = append(rows, i)
		}
	}
	return rows
}

// Levels returns the levels of all rows, or of those before the cut.
func (f *Found) Levels(beforeCut bool) *level.Levels {
	frame := f.frame
	if beforeCut {
		frame = frame.past(frame.bins - frame.horizon)
	}
	knots, sums := frame.knots(), f.sums.listed(frame.bins)
	tree, totals := sums.tree(len(f.Keys))
	l := &level.Levels{Date: f.Time, Keys: f.Keys, Relative: f.relative, Last: frame.end, Series: tree}
	for _, position := range knots {
		l.Knots = append(l.Knots, frame.time(position))
	}
	for n := range tree {
		tree[n].Values = make([]float64, len(knots)*len(f.relative))
	}
	for t, relative := range f.relative {
		histories := sums.histories(t)
		s, _ := newSmoother(frame, histories, relative)
		rules, shares := blend(frame, histories, relative)
		size := cmp.Or(historyOf(totals[0], t).mean(), 1)
		parallel.For(len(tree), func(n int) {
			for k, v := range s.curve(historyOf(totals[n], t), rules, shares, knots, size) {
				tree[n].Values[k*len(f.relative)+t] = v
			}
		})
	}
	return l
}

// curve returns a series' levels at the knots. size is the mean of all series.
func (s *smoother) curve(h history, rules []rule, shares, knots []float64, size float64) []float64 {
	st := s.stateOf(h)
	forecast := func(position float64) (level float64) {
		for k, r := range rules {
			level += shares[k] * s.forecast(&st, r, position)
		}
		return level
	}
	first, last := float64(st.first)-0.5, float64(st.last)
	past := slices.DeleteFunc(slices.Clone(st.line), func(p point) bool { return p.position >= last })
	start := st.line.at(first)
	if s.season.relative {
		start = max(start, st.line[0].level/4)
	}
	past = slices.Concat(line{{first, start}}, past, line{{last, forecast(last)}})

	levels := make([]float64, len(knots))
	for k, position := range knots {
		if position <= last {
			levels[k] = past.at(max(position, first))
		} else {
			levels[k] = forecast(position)
		}
	}
	if s.season.relative { // targets are divided by them
		least := max(1e-3*floats.Max(levels[:len(levels)-len(futureKnots)]), 1e-9*size)
		for k := range levels {
			levels[k] = max(levels[k], least)
		}
	}
	return levels
}
