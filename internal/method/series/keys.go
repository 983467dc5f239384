package series

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/golearnelm/elm/internal/data/cell"
	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/network/level"
	"github.com/golearnelm/elm/parallel"
)

// A panel has at most one row for each key and time. Columns that merely have many values give
// that too, so the test is whether rows of one time share their key far less often than rows of
// different times do. Gaps, and a sample in place of all rows, change both alike.

const (
	// mostCandidates bounds the columns whose combinations are tried.
	mostCandidates = 10
	// The test is on about latestRows rows, of at least latestTimes times, but no more than mostRows.
	latestRows, latestTimes, mostRows = 2048, 3, 1 << 15
	// repeatShare is the share of rows that may repeat a key and a time, by mistake.
	repeatShare = 0.02
)

// panelKeys returns the fewest columns that make the latest rows a panel, from the coarsest, and
// whether there are any. A single series needs none.
func (s Search) panelKeys(times []float64) (keys []int, isPanel bool, err error) {
	candidates, err := s.candidates()
	if err != nil {
		return nil, false, err
	}
	rows, err := s.latest(times, candidates)
	if err != nil {
		return nil, false, err
	}
	sameTime, otherTime := countPairs(rows, nil, math.Inf(1))
	if sameTime <= repeatShare*float64(rows.Rows) {
		return nil, true, nil
	}
	// Chance spares a combination all of its expected repeats once in e to their number.
	evidence := 6.0
	for size := 1; size <= min(level.MaxKeys, len(candidates)) && keys == nil; size++ {
		combinations := combin.Combinations(len(candidates), size)
		most := evidence + math.Log(float64(len(combinations)))
		repeats, others := make([]float64, len(combinations)), make([]float64, len(combinations))
		parallel.For(len(combinations), func(n int) {
			repeats[n], others[n] = countPairs(rows, combinations[n], repeatShare*float64(rows.Rows))
		})
		for n, combination := range combinations {
			if expected := sameTime * others[n] / otherTime; expected > most && repeats[n] <= expected/20 {
				keys, most = combination, expected
			}
		}
	}
	alike := func(k int) float64 {
		_, pairs := countPairs(rows, []int{k}, math.Inf(1))
		return pairs
	}
	slices.SortStableFunc(keys, func(a, b int) int { return cmp.Compare(alike(b), alike(a)) })
	return dense.Pick(candidates, keys), len(keys) > 0, nil
}

// candidates lists the columns that may be keys: categories, and then whole numbers.
func (s Search) candidates() ([]int, error) {
	unfit := make([]float64, len(s.Columns))
	for j, c := range s.Columns {
		for i := 0; i < s.Sample.Len() && len(c.Categories) == 0 && unfit[j] == 0; i++ {
			if v := dense.Row(s.Sample.X, i)[j]; !level.IsKey(v) && !math.IsNaN(v) {
				unfit[j] = 1
			}
		}
	}
	err := s.Sum(unfit)
	var categories, numbers []int
	for j, c := range s.Columns {
		switch {
		case j == s.Time || c.Date || c.Direction != 0 || unfit[j] > 0 || s.Keyless:
		case len(c.Categories) > 0:
			categories = append(categories, j)
		default:
			numbers = append(numbers, j)
		}
	}
	all := slices.Concat(categories, numbers)
	return all[:min(len(all), mostCandidates)], err
}

// latest returns the listed cells as keys, and then the time of the latest rows of all ranks, in order of
// time. times are the pooled ones, in ascending order.
func (s Search) latest(times []float64, columns []int) (dense.Matrix, error) {
	times = withoutStrays(times)
	perTime := float64(s.Sampled) / float64(len(times))
	distinct := slices.Compact(slices.Clone(times))
	from := min(times[max(len(times)-1-int(latestRows/perTime), 0)], distinct[max(len(distinct)-latestTimes, 0)])
	first, _ := slices.BinarySearch(times, from)
	parts := 1 + int(float64(len(times)-first)*perTime/mostRows)

	var own, blanks []float64
	for _, j := range columns {
		blanks = append(blanks, float64(cell.MissingIndex(s.Columns[j].Categories)))
	}
	for i, index := range s.Sample.Index {
		row := dense.Row(s.Sample.X, i)
		if row[s.Time] >= from && row[s.Time] <= times[len(times)-1] && parallel.Shard(index, parts, s.Seed) == 0 {
			for k, j := range columns {
				own = append(own, keyOf(row[j]))
				if row[j] == blanks[k] {
					own[len(own)-1] = noKey
				}
			}
			own = append(own, row[s.Time])
		}
	}
	all, err := gather(s.Pool, own)
	rows := slices.Collect(slices.Chunk(all, len(columns)+1))
	slices.SortStableFunc(rows, func(a, b []float64) int { return cmp.Compare(a[len(columns)], b[len(columns)]) })
	return dense.Over(slices.Concat(rows...), len(rows), len(columns)+1), err
}

// countPairs counts the pairs of rows that agree in some columns: those of the same time, and the
// others. Rows that lack a key are in no pair. It stops, and finds no others, once the first are
// over a limit.
func countPairs(rows dense.Matrix, columns []int, limit float64) (sameTime, otherTime float64) {
	type seen struct{ rows, time, atTime float64 }
	counts := map[uint64]seen{}
	for i := range rows.Rows {
		row, hash := dense.Row(rows, i), uint64(0)
		if slices.ContainsFunc(columns, func(j int) bool { return row[j] == noKey }) {
			continue
		}
		for _, j := range columns {
			hash = (hash ^ hash>>29 ^ uint64(row[j]+1)) * 0x9e3779b97f4a7c15
		}
		c, time := counts[hash], row[len(row)-1]
		if c.time != time {
			c.time, c.atTime = time, 0
		}
		sameTime, otherTime = sameTime+c.atTime, otherTime+c.rows-c.atTime
		if sameTime > limit {
			return sameTime, 0
		}
		counts[hash] = seen{c.rows + 1, time, c.atTime + 1}
	}
	return sameTime, otherTime
}

// noKey stands for a cell that is no key, such as a missing one.
const noKey = -1

func keyOf(cell float64) float64 {
	if !level.IsKey(cell) {
		return noKey
	}
	return cell
}
