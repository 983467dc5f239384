package series

import (
	"maps"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/network/level"
	"github.com/golearnelm/elm/internal/survey"
)

// A key has a series' cells of the key columns, and zeros after them.
type key [level.MaxKeys]float64

func keyIn(row []float64, columns []int) (k key) {
	for n, j := range columns {
		k[n] = keyOf(row[j])
	}
	return k
}

func compareKeys(a, b key) int { return slices.Compare(a[:], b[:]) }

// sums are all that levels are made of. For each series they have a row of bins with the number
// of its rows, one with their weight, and one for each target with its weighted total.
type sums struct {
	keys   []key // in ascending order
	series []dense.Matrix
}

const rowsRow, weightRow, firstTotal = 0, 1, 2

// mostCells bounds the sums, at 256 MB.
const mostCells = 1 << 25

// sum adds up the rows of all ranks' sets by series and bin. It returns nil if the series are too
// many to keep.
func (s Search) sum(set *survey.Set, f frame, columns []int) (*sums, error) {
	const blockRows = 4096
	height := firstTotal + len(s.Relative)
	most := min(mostCells/(height*f.bins), level.MaxSeries/level.MaxKeys)
	own := map[key]dense.Matrix{}
	for b, err := range set.Blocks(s.Context(), "summing series", blockRows) {
		if err != nil {
			return nil, err
		}
		for i, w := range b.W {
			row := dense.Row(b.X, i)
			k, bin := keyIn(row, columns), f.bin(row[s.Time])
			m, seen := own[k]
			if bin < 0 || !seen && len(own) > most {
				continue
			}
			if !seen {
				m = dense.New(height, f.bins)
				own[k] = m
			}
			m.Data[rowsRow*f.bins+bin]++
			m.Data[weightRow*f.bins+bin] += w
			for t, y := range dense.Row(b.T, i) {
				m.Data[(firstTotal+t)*f.bins+bin] += w * y
			}
		}
	}
	keys, err := allKeys(s.Pool, own)
	if err != nil || len(keys) > most {
		return nil, err
	}
	if s.Afford != nil {
		const bytesPerCell = 3 * 8 // a rank's own sums, the pooled ones, and their totals in the tree
		if err := s.Afford(bytesPerCell * float64(len(keys)*height*f.bins)); err != nil {
			return nil, err
		}
	}
	all, pooled := dense.New(len(keys)*height, f.bins), &sums{keys: keys}
	for n, k := range keys {
		pooled.series = append(pooled.series, dense.Rows(all, n*height, (n+1)*height))
		copy(pooled.series[n].Data, own[k].Data)
	}
	return pooled, s.Sum(all.Data)
}

// allKeys returns the keys of all ranks, in ascending order.
func allKeys(p *survey.Pool, own map[key]dense.Matrix) ([]key, error) {
	var cells []float64
	for k := range maps.Keys(own) {
		cells = append(cells, k[:]...)
	}
	cells, err := gather(p, cells)
	var keys []key
	for k := range slices.Chunk(cells, level.MaxKeys) {
		keys = append(keys, key(k))
	}
	slices.SortFunc(keys, compareKeys)
	return slices.Compact(keys), err
}

// gather returns the numbers of each rank in turn.
func gather(p *survey.Pool, own []float64) ([]float64, error) {
	counts := make([]float64, p.Group.Size())
	counts[p.Group.Rank()] = float64(len(own))
	if err := p.Sum(counts); err != nil {
		return nil, err
	}
	all := make([]float64, int(floats.Sum(counts)))
	copy(all[int(floats.Sum(counts[:p.Group.Rank()])):], own)
	return all, p.Sum(all)
}

// LeastRows is the fewest rows of a series that a model lists, and of any mean in its level. So no
// level is the target of one row.
const LeastRows = 3

// listed returns the sums of the first so many bins, for the series that have enough rows in them.
func (s *sums) listed(bins int) *sums {
	kept := &sums{}
	for n, m := range s.series {
		if floats.Sum(dense.Row(m, rowsRow)[:bins]) >= LeastRows {
			kept.keys, kept.series = append(kept.keys, s.keys[n]), append(kept.series, dense.Columns(m, 0, bins))
		}
	}
	return kept
}

// tree returns the series of a model, without their values, and the sums of each. A parent has the
// rows of all its children. depth is the number of keys.
func (s *sums) tree(depth int) (tree []level.Series, totals []dense.Matrix) {
	add := func(parent int, key float64) int {
		tree, totals = append(tree, level.Series{Parent: parent, Key: key}), append(totals, dense.New(s.series[0].Rows, s.series[0].Cols))
		return len(tree) - 1
	}
	path := []int{add(0, 0)} // from the root to the last series
	for n, k := range s.keys {
		for d := range depth {
			if d+1 < len(path) && tree[path[d+1]].Key == k[d] {
				continue
			}
			path = path[:d+1]
			if k[d] == noKey {
				break
			}
			path = append(path, add(path[d], k[d]))
		}
		for _, node := range path {
			for i := range totals[node].Rows {
				floats.Add(dense.Row(totals[node], i), dense.Row(s.series[n], i))
			}
		}
	}
	return tree, totals
}
