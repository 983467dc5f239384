package survey

import (
	"cmp"
	"context"
	"math"
	"regexp"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/data/table"
	"github.com/golearnelm/elm/internal/encode"
)

// A counter is a column that only numbers the rows. In a file that is sorted by its target it
// gives the answer away, and it makes copies of a row look different. But a designed experiment
// or a series may number its rows too, so whole, distinct, close values do not settle it. The
// name must say so, or else the targets must be in their order.

var (
	counterName = regexp.MustCompile(`^$|^(unnamed|column \d+$)|(^| )(id|idx|index|key|row|rowid|rownum|rownames|record|obs|case|serial|seq|n|no|nr|num|number)$`)
	axisName    = regexp.MustCompile(`(^| )(x ?\d*|t|time|step|epoch|period|second|minute|hour|day|week|month|quarter|year|age)s?( |$)`)
	wordBreak   = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)
	separators  = regexp.MustCompile(`[^\pL\pN]+`)
)

// plainWords returns a name as lower-case words with one space between them.
func plainWords(name string) string {
	return strings.TrimSpace(strings.ToLower(separators.ReplaceAllString(wordBreak.ReplaceAllString(name, "$1 $2"), " ")))
}

// mayCount reports whether what all ranks know of a feature allows it to be a counter.
func (s *Survey) mayCount(c encode.Summary, rows int) bool {
	const (
		leastRows = 20
		mostGap   = 4 // between numbers, on average: a part of the rows may have been split off
	)
	if c.Categorical || c.IsDate() || rows < leastRows || c.Name == s.in.Split.Time {
		return false
	}
	if c.Min != math.Trunc(c.Min) || c.Max != math.Trunc(c.Max) || c.Max-c.Min+1 < float64(rows) {
		return false
	}
	name := plainWords(c.Name)
	return !axisName.MatchString(name) && (c.Max-c.Min < mostGap*float64(rows) || strings.HasSuffix(" "+name, " id"))
}

// leaveOutCounters marks as unused the features of all ranks that only number the rows, and returns
// their names. They are never all the features.
func (s *Survey) leaveOutCounters(ctx context.Context, all findings, spared []string) (names []string, err error) {
	var found []int
	for j, c := range all.features {
		if !s.mayCount(c, all.rows) || slices.Contains(spared, c.Name) {
			continue
		}
		counts, err := s.isCounter(ctx, c, len(all.classes.Categories))
		if err != nil {
			return nil, err
		}
		if counts {
			found = append(found, j)
		}
	}
	if len(found) == len(all.features) {
		return nil, nil
	}
	for _, j := range found {
		all.features[j] = encode.Summary{Column: all.features[j].Column, Unused: true}
		names = append(names, all.features[j].Name)
	}
	return names, nil
}

// isCounter judges a feature by the ranks' samples.
func (s *Survey) isCounter(ctx context.Context, c encode.Summary, classes int) (bool, error) {
	read, err := table.Select(s.sampleTable(), []table.Column{{Name: c.Name}, s.targets[0].Column})
	cells := dense.New(len(s.sample.index), 2)
	for i := 0; i < cells.Rows && err == nil; i++ {
		err = read(dense.Row(cells, i), i)
	}
	if err != nil {
		return false, err
	}
	byValue := order(cells.Rows, func(a, b int) int { return cmp.Compare(dense.Row(cells, a)[0], dense.Row(cells, b)[0]) })
	var misfits, steps, rises, falls, backwards float64
	for k := 1; k < len(byValue); k++ {
		before, row := dense.Row(cells, byValue[k-1]), dense.Row(cells, byValue[k])
		steps++
		if !(row[0] > before[0]) || row[0] != math.Trunc(row[0]) {
			misfits++
		}
		if s.sample.index[byValue[k]] < s.sample.index[byValue[k-1]] {
			backwards++
		}
		switch {
		case row[1] > before[1]:
			rises++
		case row[1] < before[1]:
			falls++
		}
	}
	if slices.ContainsFunc(s.features, func(own encode.Summary) bool { return own.Name == c.Name && own.Reading.Quantity }) {
		misfits++
	}
	// Numbers that are drawn at random from the same range would repeat about so often.
	repeats := steps * steps / 2 / (c.Max - c.Min + 1)
	sums := []float64{misfits, steps, rises, falls, backwards, repeats}
	lowest := make([]float64, 1024) // the rows of each of the lowest numbers, which two ranks must not share
	for i := range cells.Rows {
		if place := dense.Row(cells, i)[0] - c.Min; place < float64(len(lowest)) {
			lowest[int(place)]++
		}
	}
	sums = append(sums, lowest...)
	if err := s.in.Group.AllReduce(ctx, sums); err != nil {
		return false, err
	}
	misfits, steps, rises, falls, backwards, repeats = sums[0], sums[1], sums[2], sums[3], sums[4], sums[5]
	if misfits > 0 || steps == 0 || floats.Max(sums[6:]) > 1 {
		return false, nil
	}
	name := plainWords(c.Name)
	const beyondChance = 10 // repeats
	numbered := backwards == 0 || repeats >= beyondChance || strings.HasSuffix(" "+name, " id")
	sorted := min(rises, falls) <= steps/100
	if s.task == table.Classification { // each class is one run of a rank's rows, in any order
		sorted = sorted || rises+falls < min(float64(classes*s.in.Group.Size()), steps/4)
	}
	return numbered && (sorted || counterName.MatchString(name)), nil
}
