//go:build !race

package sparsemodel_test

import (
	"testing"

	"github.com/golearnelm/elm/sparsemodel"
)

func TestARowWithWordsDoesNotAllocate(t *testing.T) {
	m := must(sparsemodel.Load("../testdata/models/v3-lexicon.elm"))
	row, scores := m.TypicalRow(), make([]float64, 1)
	for _, text := range []string{"a superb text of several Words, some new", "東京 été", "NA"} {
		allocations := testing.AllocsPerRun(10, func() {
			must(0, m.SetText(row, 0, text))
			must(0, m.SetText(row, 1, text))
			must(0, m.Scores(scores, row))
		})
		if allocations > 0 {
			t.Errorf("%q takes %v allocations", text, allocations)
		}
	}
}
