package survey

import (
	"cmp"
	"context"
	"slices"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/data/table"
	"github.com/golearnelm/elm/parallel"
)

// CellsOf returns some of the schema's features, and their cells in each of the listed rows of the
// source that the sample holds. If there are more features than asked for, they are those that
// all ranks' rows fill most often.
func (s *Survey) CellsOf(ctx context.Context, group parallel.Reducer, schema *Schema, rows []int, most int) (c Cells, err error) {
	wanted := make(map[int]int, len(rows))
	for place, index := range rows {
		wanted[index] = place
	}
	list := []int{}
	for slot, index := range s.sample.index {
		if place, ok := wanted[index]; ok {
			list, c.Places = append(list, slot), append(c.Places, place)
		}
	}
	columns := schema.featureColumns()
	cells, err := table.SparseRows(s.sampleTable(), columns, list)
	if err != nil {
		return c, err
	}
	filled := make([]float64, len(columns))
	for i := range list {
		for _, j := range cells.Row(i).Columns {
			filled[j]++
		}
	}
	err = group.AllReduce(ctx, filled)
	c.Features = dense.Order(len(columns), func(a, b int) int {
		return cmp.Or(cmp.Compare(filled[b], filled[a]), cmp.Compare(columns[a].Name, columns[b].Name))
	})[:min(most, len(columns))]

	c.Columns = dense.New(len(c.Features), len(list))
	places := slices.Repeat([]int{-1}, len(columns))
	for k, j := range c.Features {
		places[j] = k
	}
	for i := range list {
		row := cells.Row(i)
		for n, j := range row.Columns {
			if places[j] >= 0 {
				dense.Row(c.Columns, places[j])[i] = row.Values[n]
			}
		}
	}
	return c, err
}

// Cells are some features of some rows.
type Cells struct {
	// Places has each row's place among those that were asked for.
	Features, Places []int
	// Columns has a row for each feature.
	Columns dense.Matrix
}
