package words

import (
	"cmp"
	"slices"

	"github.com/golearnelm/elm/internal/encode/lexicon"
	"github.com/golearnelm/elm/internal/survey"
	"github.com/golearnelm/elm/internal/wire"
)

// A Vocabulary is the distinct keys of some tokens, over all ranks.
type Vocabulary struct {
	// Keys ascend, and Rows has the number of rows that have each.
	Keys []uint32
	Rows []float64
}

// tokens are those of each row of the sample.
type tokens struct {
	keys []uint32
	// starts has the first of each row's keys, and their end. It is nil if each row has one.
	starts []int32
}

func (t tokens) span(row int) (lo, hi int) {
	if t.starts == nil {
		return row, row + 1
	}
	return int(t.starts[row]), int(t.starts[row+1])
}

// newVocabulary returns that of the tokens of the ranks' samples.
func newVocabulary(pool *survey.Pool, t tokens) (Vocabulary, error) {
	sent := slices.Clone(slices.Compact(sortKeys(t.keys)))
	all := sent
	err := survey.Exchange(pool.Context(), pool.Group, func(c *wire.Codec) { lexicon.LayoutPacked(c, &sent) }, func() {
		all = slices.Compact(sortKeys(slices.Concat(all, sent)))
	})
	if err != nil {
		return Vocabulary{}, err
	}
	v, index, last := Vocabulary{all, make([]float64, len(all))}, lexicon.NewIndex(all), make([]int32, len(all))
	places := make([]int32, len(t.keys))
	index.FindAll(places, t.keys)
	for i := range pool.Sample.Len() {
		lo, hi := t.span(i)
		for _, k := range places[lo:hi] {
			if last[k] != int32(i+1) {
				last[k] = int32(i + 1)
				v.Rows[k]++
			}
		}
	}
	return v, pool.Sum(v.Rows)
}

// sortKeys returns a sorted copy. A radix sort takes a fifth of the time of the usual one.
func sortKeys(keys []uint32) []uint32 {
	const digit = 11
	from, to := slices.Clone(keys), make([]uint32, len(keys))
	for shift := 0; shift < 32; shift += digit {
		var starts [1<<digit + 1]int
		for _, key := range from {
			starts[key>>shift%(1<<digit)+1]++
		}
		for d := range 1 << digit {
			starts[d+1] += starts[d]
		}
		for _, key := range from {
			d := key >> shift % (1 << digit)
			to[starts[d]] = key
			starts[d]++
		}
		from, to = to, from
	}
	return from
}

// Commonest returns at most so many of the keys, each of which came in at least so many rows.
func (v Vocabulary) Commonest(most int, leastRows float64) Vocabulary {
	var kept []int
	for k, rows := range v.Rows {
		if rows >= leastRows {
			kept = append(kept, k)
		}
	}
	if len(kept) == len(v.Keys) && len(kept) <= most {
		return v
	}
	if len(kept) > most {
		slices.SortFunc(kept, func(a, b int) int { return cmp.Or(cmp.Compare(v.Rows[b], v.Rows[a]), cmp.Compare(a, b)) })
		kept = kept[:most]
		slices.Sort(kept)
	}
	var common Vocabulary
	for _, k := range kept {
		common.Keys, common.Rows = append(common.Keys, v.Keys[k]), append(common.Rows, v.Rows[k])
	}
	return common
}

// RowsOf returns the number of rows that have a key.
func (v Vocabulary) RowsOf(key uint32) float64 {
	k, found := slices.BinarySearch(v.Keys, key)
	if !found {
		return 0
	}
	return v.Rows[k]
}
