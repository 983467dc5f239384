package survey

import (
	"cmp"
	"context"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/golearnelm/elm/internal/data/cell"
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
)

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
	name, gap := strings.Join(cell.NameWords(c.Name), " "), (c.Max-c.Min+1)/float64(rows)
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
	n := &numbering{quantities: 1}
	if j := s.featureIndex(c.Name); !s.features[j].Reading.Quantity {
		var err error
		if n, err = s.ownNumbering(j, c); err != nil {
			return nil, err
		}
	}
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

// ownNumbering returns the numbering of this rank's sample by feature j, which c describes for all ranks.
func (s *Survey) ownNumbering(j int, c encode.Summary) (*numbering, error) {
	cells, err := s.sampledColumns([]int{j, len(s.features)}, 1)
	if err != nil {
		return nil, err
	}
	numbers, targets := dense.Row(cells, 0), dense.Row(cells, 1)
	byNumber := slices.DeleteFunc(dense.OrderOf(numbers), func(i int) bool { return math.IsNaN(numbers[i]) })
	n := &numbering{blanks: float64(len(numbers) - len(byNumber))}
	if byNumber, err = s.withoutRepeatedRows(byNumber, numbers, targets); err != nil {
		return nil, err
	}
	for k, i := range byNumber {
		n.quantities += oneIf(numbers[i] != math.Trunc(numbers[i]))
		if place := numbers[i] - c.Min; place < float64(len(n.lowest)) {
			n.lowest[int(place)] = 1
		}
		if k == 0 {
			continue
		}
		before := byNumber[k-1]
		n.steps++
		n.backwards += oneIf(s.sample.index[i] < s.sample.index[before])
		n.rises += oneIf(targets[i] > targets[before])
		n.falls += oneIf(targets[i] < targets[before])
		n.repeats += oneIf(numbers[i] == numbers[before])
	}
	n.chanceRepeats = n.steps * n.steps / 2 / (c.Max - c.Min + 1)
	return n, nil
}

// withoutRepeatedRows takes from a list of sampled rows each that is a copy of the one before it.
// It reads only those whose number and target agree. Sparse rows are never copies.
func (s *Survey) withoutRepeatedRows(rows []int, numbers, targets []float64) ([]int, error) {
	if s.in.Sparse {
		return rows, nil
	}
	t := s.sampleTable()
	width := len(t.Columns())
	read, err := t.Reader(dense.Indexes(width))
	first, second := make([]float64, width), make([]float64, width)
	rows = slices.CompactFunc(rows, func(a, b int) bool {
		if numbers[a] != numbers[b] || targets[a] != targets[b] || err != nil {
			return false
		}
		err = cmp.Or(read(first, a), read(second, b))
		return slices.Compare(first, second) == 0
	})
	return rows, err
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
	name := strings.Join(cell.NameWords(c.Name), " ")
	numbered := n.backwards == 0 || n.chanceRepeats >= beyondChance || strings.HasSuffix(" "+name, " id")
	sorted := min(n.rises, n.falls) <= n.steps/100
	if s.task == table.Classification { // each class is one run of a rank's rows, in any order
		sorted = sorted || n.rises+n.falls < min(float64(classes*ranks), n.steps/4)
	}
	return numbered && (sorted || counterName.MatchString(name)), nil
}
