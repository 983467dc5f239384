package dense

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestSort(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	values := []float64{0, math.Copysign(0, -1), math.NaN(), -math.NaN(), 5e-324, -1e300, 1e300}
	for range 500 {
		values = append(values, random.NormFloat64(), float64(random.IntN(9)-4))
	}
	want := slices.DeleteFunc(slices.Sorted(slices.Values(values)), math.IsNaN)
	Sort(values)
	if got := slices.DeleteFunc(values, math.IsNaN); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
