package survey

import (
	"context"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/data/blur"
	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/data/table"
	"github.com/golearnelm/elm/parallel"
)

// A Pool is the samples of all ranks together, which stand for all of their rows. Its methods
// are reductions, which every rank must call in the same order.
type Pool struct {
	*Set
	// Weight is that of this rank's sample, and Share the rank's part of the weight of all rows.
	Weight, Share float64

	ctx context.Context
	// pooled lists the rows that quota last chose, from so many.
	pooled     []int
	pooledFrom int
}

// Pool returns the pool of the ranks' sets, for work under ctx.
func (s *Set) Pool(ctx context.Context) (*Pool, error) {
	p := &Pool{Set: s, Weight: floats.Sum(s.Sample.W), ctx: ctx}
	own := p.Weight * float64(s.Rows) / float64(s.Sample.Len())
	all := []float64{own}
	err := p.Sum(all)
	p.Share = own / all[0]
	return p, err
}

// Context returns that of the pool's work.
func (p *Pool) Context() context.Context { return p.ctx }

// Sum adds up v over the ranks.
func (p *Pool) Sum(v []float64) error {
	if p.Group.Size() == 1 {
		return p.ctx.Err()
	}
	return p.Group.AllReduce(p.ctx, v)
}

// RowShare returns the part of the weight of all ranks' rows that row i of the sample stands for.
func (p *Pool) RowShare(i int) float64 { return p.Sample.W[i] / p.Weight * p.Share }

// Means returns, for each target k, the weighted mean of a function of its values.
func (p *Pool) Means(of func(k int, y float64) float64) ([]float64, error) {
	sums := make([]float64, p.Sample.T.Cols)
	for i := range p.Sample.Len() {
		share := p.RowShare(i)
		for k, y := range dense.Row(p.Sample.T, i) {
			sums[k] += share * of(k, y)
		}
	}
	return sums, p.Sum(sums)
}

// pooledRows is the number of rows from which quantiles are taken. It leaves over a
// hundred between any two knots.
const pooledRows = 1 << 15

// SortedFloats returns the memory that Sorted takes for so many rows and columns.
func SortedFloats(rows, columns float64) float64 { return 2 * min(rows, pooledRows) * columns }

// Sorted returns, for each column of some of the sample's numbers, the known values
// of a random part of all ranks' rows, in ascending order. A rank sorts each column
// before it shares it, so no row leaves its rank whole.
func (p *Pool) Sorted(m dense.Matrix) ([][]float64, error) { return p.sortColumns(p.quota(m)) }

// quota returns this rank's part of the pooled rows.
func (p *Pool) quota(m dense.Matrix) dense.Matrix {
	quota := int(math.Ceil(pooledRows * float64(p.Rows) / float64(p.Total)))
	if quota >= m.Rows {
		return m
	}
	if len(p.pooled) != quota || p.pooledFrom != m.Rows {
		p.pooled, p.pooledFrom = slices.Clone(Random(p.Seed, forPooling|Purpose(p.Group.Rank())<<24).Perm(m.Rows)[:quota]), m.Rows
	}
	return dense.PickRows(m, p.pooled)
}

// sortColumns returns the known values of each column of all ranks' rows.
func (p *Pool) sortColumns(m dense.Matrix) ([][]float64, error) {
	quota := m.Rows
	quotas := make([]float64, p.Group.Size())
	quotas[p.Group.Rank()] = float64(quota)
	if err := p.Sum(quotas); err != nil {
		return nil, err
	}
	var start, total int
	for rank, n := range quotas {
		if rank == p.Group.Rank() {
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
		dense.Sort(own)
	})
	if err := p.Sum(all.Data); err != nil {
		return nil, err
	}
	columns := make([][]float64, m.Cols)
	parallel.For(m.Cols, func(j int) {
		columns[j] = slices.DeleteFunc(dense.Row(all, j), math.IsNaN)
		if quota < total {
			dense.Sort(columns[j])
		}
	})
	return columns, nil
}

// A Distribution is what the pooled rows hold in one column of cells.
type Distribution struct {
	// Sorted has a numeric column's values, as [Pool.Sorted] gives them.
	Sorted []float64
	// Counts has the rows of each category, and Missing those without a value.
	Counts  []float64
	Missing float64
}

// Typical returns the commonest category, or the median. It is 0 for a column without values.
func (d Distribution) Typical() float64 {
	switch {
	case len(d.Counts) > 0:
		return float64(floats.MaxIdx(d.Counts))
	case len(d.Sorted) > 0:
		return blur.Median(d.Sorted)
	}
	return 0
}

// Distributions describes each column of a set of cells, given its number of categories, or 0.
func (p *Pool) Distributions(categories []int) ([]Distribution, error) {
	var numeric []int
	size := 0
	for j, n := range categories {
		size += n
		if n == 0 {
			numeric = append(numeric, j)
		}
	}
	sorted, err := p.sortColumns(dense.PickColumns(p.quota(p.Sample.X), numeric))
	if err != nil {
		return nil, err
	}
	list, counts := make([]Distribution, len(categories)), make([]float64, len(categories)+size)
	missing, rest := counts[:len(categories)], counts[len(categories):]
	for j, n := range categories {
		list[j].Counts, rest = rest[:n], rest[n:]
	}
	p.count(counts, categories)
	err = p.Sum(counts)
	for j := range list {
		list[j].Missing = missing[j]
	}
	for k, j := range numeric {
		list[j].Sorted = sorted[k]
	}
	return list, err
}

// count adds to counts the sample's missing cells in each column, and then the rows of each category.
// They are whole numbers, so the order of the parts does not change their sums.
func (p *Pool) count(counts []float64, categories []int) {
	const parts, leastRows = 16, 8192
	var mu sync.Mutex
	_ = table.Chunks(p.Sample.Len(), max(p.Sample.Len()/parts+1, leastRows), func(_, lo, hi int) error {
		own := make([]float64, len(counts))
		for i := lo; i < hi; i++ {
			first := len(categories) // the place of the column's first category
			for j, v := range dense.Row(p.Sample.X, i) {
				switch {
				case math.IsNaN(v):
					own[j]++
				case categories[j] > 0:
					own[first+int(v)]++
				}
				first += categories[j]
			}
		}
		mu.Lock()
		defer mu.Unlock()
		floats.Add(counts, own)
		return nil
	})
}
