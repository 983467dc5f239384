package drift

import (
	"maps"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/golearnelm/elm/internal/data/cell"
	"github.com/golearnelm/elm/internal/wire"
)

func counted(b Bins, cells []float64) Bins {
	b = b.Empty()
	for _, v := range cells {
		b.Add(v)
	}
	return b
}

func TestChanceIsNoDriftAndAnotherUnitIs(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	kinds := map[string]func() float64{
		"normal":       rng.NormFloat64,
		"counts":       func() float64 { return float64(rng.IntN(4)) },
		"flags":        func() float64 { return float64(rng.IntN(20) / 19) },
		"constant":     func() float64 { return 7 },
		"mostly zeros": func() float64 { return float64(rng.IntN(10)/9) * rng.ExpFloat64() },
		"huge":         func() float64 { return 1e300 * rng.Float64() },
	}
	for _, name := range slices.Sorted(maps.Keys(kinds)) { // they share the generator
		draw := kinds[name]
		sample := func(n int, unit float64) []float64 {
			cells := make([]float64, n)
			for i := range cells {
				cells[i] = unit * draw()
			}
			return cells
		}
		for trial := range 60 {
			cells := sample([]int{30, 200, 2000}[trial%3], 1)
			trained := counted(ForNumbers(cells), cells)
			for i, n := range trained.Counts {
				trained.Counts[i] = Step * math.Round(n/Step)
			}
			if s := Compare(trained, counted(trained, sample([]int{1, 20, 300, 3000}[trial%4], 1)), 1, Feature); s.Causes != nil {
				t.Errorf("%s, trial %d: %+v", name, trial, s)
			}
			if s := Compare(trained, counted(trained, sample(1000, 10)), 20, Feature); len(cells) == 2000 && !slices.Equal(s.Causes, []string{"distribution"}) {
				t.Errorf("%s in another unit: %+v", name, s)
			}
		}
	}
}

func TestShares(t *testing.T) {
	s := Compare(Bins{Counts: []float64{60, 30}, Blank: 10}, Bins{Counts: []float64{25, 25}, Blank: 30, Unseen: 20}, 1, Feature)
	if math.Abs(s.Distance-1.0/6) > 1e-15 || math.Abs(s.Moved-0.4) > 1e-15 || s.Blank != [2]float64{0.1, 0.3} || s.Unseen != [2]float64{0, 0.2} {
		t.Errorf("got %+v", s)
	}
}

// Bins that pass the check can be used.
func FuzzBaseline(f *testing.F) {
	cells := []float64{0, 0, 0, 0, 0, 1, 1, 1, 1, 1}
	f.Add(wire.Encode((&Baseline{10, []Bins{ForNumbers(cells)}, []Bins{ForCategories(cells, []string{"a", "b", "?"})}}).Layout))
	f.Fuzz(func(t *testing.T, data []byte) {
		var b Baseline
		if wire.Decode(data, b.Layout) != nil || b.Check() != nil {
			return
		}
		for _, bins := range b.Columns() {
			if s := Compare(*bins, counted(*bins, []float64{bins.Draw(0.5), 1e9, -1}), 1, Feature); !(s.Moved >= 0 && s.Moved < 1+1e-9) {
				t.Errorf("got %+v", s)
			}
		}
	})
}

func TestAddAllCountsAsAddDoes(t *testing.T) {
	cells := []float64{0, 1, 1, 2, 2.5, 3, math.NaN(), cell.Unseen(), 7, 1}
	for _, bins := range []Bins{
		{Cuts: []float64{1, 2.75}, Counts: make([]float64, 3)}, {Counts: make([]float64, 1)},
		{Categories: 8, BlankCategory: 3, Listed: []int{1, 2}, Counts: make([]float64, 3)},
	} {
		got, want := bins.Empty(), bins.Empty()
		got.AddAll(cells)
		for _, v := range cells {
			want.Add(v)
		}
		if !reflect.DeepEqual(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}
