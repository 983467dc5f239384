// Package drift compares later rows with those of training, by their counts in a few bins.
package drift

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/data/blur"
	"github.com/golearnelm/elm/internal/data/cell"
	"github.com/golearnelm/elm/internal/data/dense"
)

const (
	// Step is the multiple to which the counts of training are rounded, as statistical offices
	// round theirs, so that one or two rows leave no trace. It is also the fewest rows of a bin.
	Step = 5
	// numberBins are enough to see a shift by a third of a standard deviation.
	numberBins = 10
	// categoryBins bounds the categories that have a bin of their own.
	categoryBins = 20
)

// Bins count the cells of one column.
type Bins struct {
	// Categories is the number that the model has for the column, or 0 for numbers.
	Categories int
	// BlankCategory is the one that stands for a missing cell, or −1.
	BlankCategory int
	// Cuts divide numbers, and ascend. Listed has the categories with a bin of their own; the
	// others share the last.
	Cuts   []float64
	Listed []int
	// Counts has the rows of each bin, and Blank and Unseen those that are in none.
	Counts        []float64
	Blank, Unseen float64
}

// ForNumbers returns empty bins for some cells in a random order. Bins hold about equally many,
// except that a very common value has its own. No cut is the value of a row.
func ForNumbers(cells []float64) Bins {
	sorted := enoughForCuts(cells)
	if len(sorted) < Step {
		return Bins{BlankCategory: -1, Counts: make([]float64, 1)}
	}
	dense.Sort(sorted)
	values, counts := runs(sorted)
	// A value is common if it would fill a bin. The commonest does not count towards that, so
	// that the others are told apart in a column that is mostly zeros.
	common, spread := max((len(sorted)-slices.Max(counts))/numberBins, Step), 0
	for _, n := range counts {
		if n < common {
			spread += n
		}
	}
	var cuts []float64
	grid, size, filled, left := blur.For(sorted), max(spread/numberBins, Step), 0, len(sorted)
	cutBetween := func(low, high float64) { cuts = append(cuts, grid.Near(low/2+high/2, high/4-low/4)) }
	// Past a common value at either end comes an empty bin, for values in another unit.
	last := len(values) - 1
	reach := func(end, next int) float64 {
		return cmp.Or(math.Abs(values[end]-values[next]), math.Abs(values[end])/4, 1)
	}
	if counts[0] >= common {
		cutBetween(values[0]-reach(0, min(1, last)), values[0])
	}
	for i, n := range counts[:last] {
		filled, left = filled+n, left-n
		if n >= common || counts[i+1] >= common || filled >= size && left >= max(size/2, Step) {
			cutBetween(values[i], values[i+1])
			filled = 0
		}
	}
	if counts[last] >= common {
		cutBetween(values[last], values[last]+reach(last, max(last-1, 0)))
	}
	cuts = slices.Compact(slices.DeleteFunc(cuts, func(c float64) bool { return math.IsInf(c, 0) || math.IsNaN(c) }))
	return Bins{BlankCategory: -1, Cuts: cuts, Counts: make([]float64, len(cuts)+1)}
}

// enoughForCuts copies as many of the first numbers as it takes to place the cuts. A column that is
// mostly one value takes more.
func enoughForCuts(cells []float64) []float64 {
	const enoughChanges = 25 * numberBins
	first, changes := make([]float64, 0, 2*enoughChanges), 0
	for _, v := range cells {
		if math.IsNaN(v) {
			continue
		}
		if len(first) > 0 && v != first[len(first)-1] {
			changes++
		}
		first = append(first, v)
		if changes == enoughChanges {
			break
		}
	}
	return first
}

// runs returns the distinct values of a sorted list, and how often each comes.
func runs(sorted []float64) (values []float64, counts []int) {
	for i, v := range sorted {
		if i == 0 || v != sorted[i-1] {
			values, counts = append(values, v), append(counts, 0)
		}
		counts[len(counts)-1]++
	}
	return values, counts
}

// ForCategories returns empty bins for the cells of a column with the given categories.
func ForCategories(cells []float64, categories []string) Bins {
	rows, blank := rowsOfCategories(cells, len(categories)), cell.MissingIndex(categories)
	var listed []int
	for k, n := range rows {
		if n >= Step && k != blank {
			listed = append(listed, k)
		}
	}
	slices.SortStableFunc(listed, func(a, b int) int { return cmp.Compare(rows[b], rows[a]) })
	listed = listed[:min(len(listed), categoryBins)]
	slices.Sort(listed)
	return Bins{Categories: len(categories), BlankCategory: blank, Listed: listed, Counts: make([]float64, len(listed)+1)}
}

// LeaveOneOut makes unseen the cells of each category that has only two rows, among all of
// training's. Without either row the model would not know it, and a later row is like one
// that was left out.
func LeaveOneOut(cells []float64, categories []string) {
	rows, blank := rowsOfCategories(cells, len(categories)), cell.MissingIndex(categories)
	for i, v := range cells {
		if v >= 0 && v < float64(len(rows)) && int(v) != blank && rows[int(v)] <= 2 {
			cells[i] = cell.Unseen()
		}
	}
}

func rowsOfCategories(cells []float64, categories int) []int {
	rows := make([]int, categories)
	for _, v := range cells {
		if v >= 0 && v < float64(categories) {
			rows[int(v)]++
		}
	}
	return rows
}

// Cell returns a cell of a model's feature as it is counted.
func Cell(m interface{ Unseen(int, float64) bool }, feature int, v float64) float64 {
	if m.Unseen(feature, v) {
		return cell.Unseen()
	}
	return v
}

// Add counts a cell. NaN is a blank, unless it is [cell.Unseen].
func (b *Bins) Add(v float64) {
	switch {
	case cell.IsUnseen(v):
		b.Unseen++
	case math.IsNaN(v), b.Categories > 0 && v == float64(b.BlankCategory):
		b.Blank++
	case b.Categories == 0:
		b.Counts[dense.CountBelow(b.Cuts, v)]++
	default:
		bin, found := slices.BinarySearch(b.Listed, int(min(v, float64(b.Categories))))
		if !found {
			bin = len(b.Listed)
		}
		b.Counts[bin]++
	}
}

// AddAll counts many cells, in a fraction of the time that Add would take for numbers.
func (b *Bins) AddAll(cells []float64) {
	left := len(cells) // the numbers that are above all the cuts so far
	for _, v := range cells {
		if b.Categories > 0 || math.IsNaN(v) {
			b.Add(v)
			left--
		}
	}
	for bin, cut := range b.Cuts {
		above := countAbove(cells, cut)
		b.Counts[bin], left = b.Counts[bin]+float64(left-above), above
	}
	b.Counts[len(b.Cuts)] += float64(left)
}

func countAbove(cells []float64, cut float64) (n int) {
	for _, v := range cells {
		above := 0
		if v > cut {
			above = 1
		}
		n += above
	}
	return n
}

// Empty returns the same bins without any rows.
func (b Bins) Empty() Bins {
	b.Counts, b.Blank, b.Unseen = make([]float64, len(b.Counts)), 0, 0
	return b
}

// Draw returns a cell of the bin in which the share u of the binned rows is reached.
func (b Bins) Draw(u float64) float64 {
	bin, rest := 0, u*floats.Sum(b.Counts)
	for ; bin < len(b.Counts)-1 && rest >= b.Counts[bin]; bin++ {
		rest -= b.Counts[bin]
	}
	switch {
	case bin < len(b.Listed):
		return float64(b.Listed[bin])
	case len(b.Cuts) == 0:
		return math.NaN()
	}
	return b.Cuts[max(bin-1, 0)]/2 + b.Cuts[min(bin, len(b.Cuts)-1)]/2
}
