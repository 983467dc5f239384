package dense

import (
	"cmp"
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

func TestOrderOfAndCountBelow(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for n := range 70 {
		values := make([]float64, n)
		for i := range values {
			values[i] = math.Round(random.NormFloat64()*3) * math.Pow(1.5, float64(random.IntN(1+n%3)))
		}
		want := Order(n, func(i, j int) int { return cmp.Compare(values[i], values[j]) })
		if got := OrderOf(values); !slices.Equal(got, want) {
			t.Fatalf("the order of %v is %v, want %v", values, got, want)
		}
		sorted := Pick(values, want)
		for v := -25.0; v < 25; v += 0.5 {
			if want, _ := slices.BinarySearch(sorted, v); CountBelow(sorted, v) != want {
				t.Fatalf("%d of %v are below %v, want %d", CountBelow(sorted, v), sorted, v, want)
			}
		}
	}
}
