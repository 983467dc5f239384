package refine

import (
	"math"
	"slices"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/parallel"
)

// pooledRows is the number of rows from which quantiles are taken. It leaves over a
// hundred between any two knots.
const pooledRows = 1 << 15

// pooled returns, for each column of some of the sample's numbers, the known values
// of a random part of all ranks' rows, in ascending order. A rank sorts each column
// before it shares it, so no row leaves its rank whole.
func (f *fit) pooled(m dense.Matrix) ([][]float64, error) {
	quota := min(m.Rows, int(math.Ceil(pooledRows*float64(f.Rows)/float64(f.total))))
	if quota < m.Rows {
		m = dense.PickRows(m, f.random(forPooling, 0).Perm(m.Rows)[:quota])
	}
	quotas := make([]float64, f.Group.Size())
	quotas[f.Group.Rank()] = float64(quota)
	if err := f.Group.AllReduce(f.ctx, quotas); err != nil {
		return nil, err
	}
	var start, total int
	for rank, n := range quotas {
		if rank == f.Group.Rank() {
			start = total
		}
		total += int(n)
	}

	all := dense.New(m.Cols, total)
	parallel.For(m.Cols, func(j int) {
		own := dense.Row(all, j)[start:][:quota]
		for i := range own {
			own[i] = m.Data[i*m.Stride+j]
		}
		sortNumbers(own)
	})
	if err := f.Group.AllReduce(f.ctx, all.Data); err != nil {
		return nil, err
	}
	columns := make([][]float64, m.Cols)
	parallel.For(m.Cols, func(j int) {
		columns[j] = slices.DeleteFunc(dense.Row(all, j), math.IsNaN)
		if quota < total {
			sortNumbers(columns[j])
		}
	})
	return columns, nil
}

// sortNumbers sorts by radix, which for thousands of values is several times as fast
// as comparing them. It leaves NaN at either end.
func sortNumbers(values []float64) {
	const signBit = 1 << 63
	keys, spare := make([]uint64, len(values)), make([]uint64, len(values))
	var varying uint64
	for i, v := range values {
		// The keys are in the order of the values, with −0 as 0.
		bits := math.Float64bits(v + 0)
		keys[i] = bits ^ (uint64(int64(bits)>>63) | signBit)
		varying |= keys[i] ^ keys[0]
	}
	for shift := 0; shift < 64; shift += 8 {
		if uint8(varying>>shift) == 0 {
			continue
		}
		var places [256]int
		for _, key := range keys {
			places[uint8(key>>shift)]++
		}
		next := 0
		for digit, count := range places {
			places[digit], next = next, next+count
		}
		for _, key := range keys {
			spare[places[uint8(key>>shift)]] = key
			places[uint8(key>>shift)]++
		}
		keys, spare = spare, keys
	}
	for i, key := range keys {
		values[i] = math.Float64frombits(key ^ (uint64(int64(^key)>>63) | signBit))
	}
}

// counts returns, for each column, how many sampled rows of all ranks have each
// category, and last how many have no value.
func (f *fit) counts() ([][]float64, error) {
	size := len(f.Columns)
	for _, c := range f.Columns {
		size += len(c.Categories)
	}
	all := make([]float64, size)
	counts, rest := make([][]float64, len(f.Columns)), all
	for j, c := range f.Columns {
		counts[j], rest = rest[:len(c.Categories)+1], rest[len(c.Categories)+1:]
	}
	for i := range f.Sample.Cells.Rows {
		for j, v := range dense.Row(f.Sample.Cells, i) {
			switch count := counts[j]; {
			case math.IsNaN(v):
				count[len(count)-1]++
			case len(count) > 1:
				count[int(v)]++
			}
		}
	}
	return counts, f.Group.AllReduce(f.ctx, all)
}
