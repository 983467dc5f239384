package refine

import (
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/golearnelm/elm/internal/data/dense"
)

// Nine groups of 100 rows have a mean of 5 ± 0.2, and one is empty. All rows have a variance of 1.
func TestSignificanceIsThatOfChiSquared(t *testing.T) {
	groups := dense.New(10, 3)
	for i := range 9 {
		copy(dense.Row(groups, i), []float64{100 * (5 + 0.2*float64(i%3-1)), 100 * 26, 100})
	}
	want := distuv.UnitNormal.Quantile(distuv.ChiSquared{K: 8}.CDF(6 * 100 * 0.2 * 0.2))
	wantNear(t, "the significance", significance(groups), want, 0.03)
}
