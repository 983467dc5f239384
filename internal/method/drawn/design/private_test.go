package design

import (
	"testing"

	"github.com/golearnelm/elm/internal/data/dense"
)

func TestEachRotationHasItsOwnNumbers(t *testing.T) {
	first := func(rank, total int, cell float64) uint64 {
		return privateRandom(rank, total, dense.Over([]float64{1, cell}, 1, 2)).Uint64()
	}
	usual := first(0, 30, 2)
	if first(0, 30, 2) != usual {
		t.Error("another run has other numbers")
	}
	for change, got := range map[string]uint64{"rank": first(1, 30, 2), "total": first(0, 20, 2), "row": first(0, 30, 3)} {
		if got == usual {
			t.Errorf("another %s has the same numbers", change)
		}
	}
}
