package grid

import (
	"slices"
	"testing"

	"github.com/sjwhitworth/golearn/base"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/data/table"
)

func TestWrittenGridsReadBack(t *testing.T) {
	numbers := Numbers([]string{"a", "b"}, dense.Over([]float64{1, 2, 3, 4}, 2, 2))
	for name, c := range map[string]struct {
		grid base.FixedDataGrid
		want []float64
	}{
		"numbers": {numbers, []float64{1, 2, 3, 4}},
		"a view":  {base.NewInstancesViewFromVisible(numbers, []int{1}, numbers.AllAttributes()), []float64{3, 4}},
		"classes": {Classes("y", []string{"5", "7"}, true, nil, 2, func(i int) int { return 1 - i }), []float64{7, 5}},
	} {
		g, err := New(c.grid)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := table.Copy(g); err != nil || !slices.Equal(got.Cells.Data, c.want) {
			t.Errorf("%s: got %v (%v), want %v", name, got.Cells.Data, err, c.want)
		}
	}
}
