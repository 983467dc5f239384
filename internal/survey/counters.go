package survey

import (
	"cmp"
	"context"
	"math"
	"regexp"
	"slices"
	"strings"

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

const (
	leastCounterRows = 20
	// slipShare is the share of a counter's cells that may be blank, or repeat another's number.
	slipShare = 0.01
)

// mayCount reports whether what all ranks know of a feature allows it to be a counter.
func (s *Survey) mayCount(c encode.Summary, rows int) bool {
	const mostGap = 4 // between numbers, on average: a part of the rows may have been split off
	if c.Categorical || c.IsDate() || rows < leastCounterRows || c.Name == s.in.Split.Time || c.Min != math.Trunc(c.Min) || c.Max != math.Trunc(c.Max) {
		return false
	}
	name, gap := plainWords(c.Name), (c.Max-c.Min+1)/float64(rows)
	switch {
	case axisName.MatchString(name):
		return false
	case counterName.MatchString(name): // it may count in tens, or have been copied with its rows
		return gap >= 1.0/mostCopies
	}
	return gap >= 1-slipShare && gap <= mostGap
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

// A numbering describes the steps from each sampled row to the one with the next higher number.
type numbering struct {
	steps float64
	// backwards counts the steps to an earlier row, and rises and falls those to another target.
	backwards, rises, falls float64
	// repeats counts the steps to a different row of the same number. Numbers that were drawn at
	// random from the same range would have about chanceRepeats.
	repeats, chanceRepeats float64
	// blanks and quantities count the cells that are missing, and those that cannot be a counter's.
	blanks, quantities float64
	// lowest counts the ranks that have each of the lowest numbers.
	lowest [1024]float64
}

// numberingOf returns the numbering by a feature, added up over the ranks' samples.
func (s *Survey) numberingOf(ctx context.Context, c encode.Summary) (*numbering, error) {
	read, err := table.Select(s.sampleTable(), []table.Column{{Name: c.Name}, s.targets[0].Column})
	cells := dense.New(len(s.sample.index), 2)
	for i := 0; i < cells.Rows && err == nil; i++ {
		err = read(dense.Row(cells, i), i)
	}
	if err != nil {
		return nil, err
	}
	number, target := func(i int) float64 { return dense.Row(cells, i)[0] }, func(i int) float64 { return dense.Row(cells, i)[1] }
	byNumber := dense.Order(cells.Rows, func(a, b int) int { return cmp.Compare(number(a), number(b)) })
	byNumber = slices.DeleteFunc(byNumber, func(i int) bool { return math.IsNaN(number(i)) })
	n := &numbering{blanks: float64(cells.Rows - len(byNumber))}
	byNumber = slices.CompactFunc(byNumber, s.sample.areCopies)

	named := slices.ContainsFunc(s.features, func(own encode.Summary) bool { return own.Name == c.Name && own.Reading.Quantity })
	for k, i := range byNumber {
		n.quantities += oneIf(named || number(i) != math.Trunc(number(i)))
		if place := number(i) - c.Min; place < float64(len(n.lowest)) {
			n.lowest[int(place)] = 1
		}
		if k == 0 {
			continue
		}
		before := byNumber[k-1]
		n.steps++
		n.backwards += oneIf(s.sample.index[i] < s.sample.index[before])
		n.rises += oneIf(target(i) > target(before))
		n.falls += oneIf(target(i) < target(before))
		n.repeats += oneIf(number(i) == number(before))
	}
	n.chanceRepeats = n.steps * n.steps / 2 / (c.Max - c.Min + 1)

	counts := []*float64{&n.steps, &n.backwards, &n.rises, &n.falls, &n.repeats, &n.chanceRepeats, &n.blanks, &n.quantities}
	sums := make([]float64, len(counts))
	for k, count := range counts {
		sums[k] = *count
	}
	if err := s.in.Group.AllReduce(ctx, sums); err != nil {
		return nil, err
	}
	for k, count := range counts {
		*count = sums[k]
	}
	return n, s.in.Group.AllReduce(ctx, n.lowest[:])
}

func oneIf(b bool) float64 {
	if b {
		return 1
	}
	return 0
}

// isCounter judges a feature by the ranks' samples.
func (s *Survey) isCounter(ctx context.Context, c encode.Summary, classes int) (bool, error) {
	n, err := s.numberingOf(ctx, c)
	if err != nil {
		return false, err
	}
	ranks := s.in.Group.Size()
	for _, sharing := range n.lowest {
		n.repeats += max(sharing-1, 0)
	}
	const beyondChance = 10 // times fewer repeats than chance gives
	slips := slipShare * n.steps
	if n.steps < float64(max(leastCounterRows-ranks, 1)) || n.quantities > 0 || n.blanks > slips || n.repeats > min(slips, n.chanceRepeats/beyondChance) {
		return false, nil
	}
	name := plainWords(c.Name)
	numbered := n.backwards == 0 || n.chanceRepeats >= beyondChance || strings.HasSuffix(" "+name, " id")
	sorted := min(n.rises, n.falls) <= n.steps/100
	if s.task == table.Classification { // each class is one run of a rank's rows, in any order
		sorted = sorted || n.rises+n.falls < min(float64(classes*ranks), n.steps/4)
	}
	return numbered && (sorted || counterName.MatchString(name)), nil
}
