package sparsemodel

import (
	"cmp"
	"slices"

	"github.com/james-bowman/sparse"

	"github.com/golearnelm/elm/internal/data/dense"
)

// sortedCSR returns a copy of b with the columns of each row in ascending order,
// which package sparse does not promise. A malformed b is left for checkCSR.
func sortedCSR(b *sparse.CSR) *sparse.CSR {
	if b == nil {
		return nil
	}
	raw := b.RawMatrix()
	starts, n := raw.Indptr, len(raw.Ind)
	if len(starts) == 0 || starts[0] != 0 || !slices.IsSorted(starts) || starts[len(starts)-1] != n || len(raw.Data) != n {
		return b
	}
	order := dense.Indexes(n)
	for i := range len(starts) - 1 {
		slices.SortFunc(order[starts[i]:starts[i+1]], func(k, l int) int { return cmp.Compare(raw.Ind[k], raw.Ind[l]) })
	}
	columns, values := make([]int, n), make([]float64, n)
	for k, from := range order {
		columns[k], values[k] = raw.Ind[from], raw.Data[from]
	}
	return sparse.NewCSR(raw.I, raw.J, starts, columns, values)
}
