package blur

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestKnotsHideLoneValuesInAnyUnit(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		values := make([]float64, 2+r.IntN(30))
		for i := range values {
			values[i] = math.Round(math.Exp(3 * r.NormFloat64()))
		}
		slices.Sort(values)
		knots := slices.Compact(slices.Clone(values))
		if len(knots) == 1 {
			continue
		}
		moved := Knots(knots, values)
		for k, knot := range moved {
			if shared := !isLone(knots[k], values); slices.Contains(values, knot) != shared || k > 0 && knot <= moved[k-1] {
				t.Fatalf("the knots of %v are %v", values, moved)
			}
		}
		if moved[0] > values[0] || moved[len(moved)-1] < values[len(values)-1] || isLone(Median(values), values) {
			t.Fatalf("the knots of %v are %v, and the median is %v", values, moved, Median(values))
		}

		convert := func(celsius []float64) (fahrenheit []float64) {
			for _, v := range celsius {
				fahrenheit = append(fahrenheit, 1.8*v+32)
			}
			return fahrenheit
		}
		got, want := Knots(convert(knots), convert(values)), convert(moved)
		if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) < 1e-9*math.Abs(b) }) {
			t.Fatalf("in another unit the knots are %v, want %v", got, want)
		}
	}
}
