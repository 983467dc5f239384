package split

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestGroupsStayWholeInEvenFolds(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	keys, classes := make([]float64, 2000), make([]float64, 2000)
	for i := range keys {
		subject := random.IntN(100)
		keys[i] = float64(subject)
		if subject < 5 { // a rare class, of five subjects
			classes[i] = 1
		}
	}
	assigned, folds := ByGroup(keys, classes, 5, random)
	homes, sizes, rare := make(map[float64]int), make([]int, folds), make([]int, folds)
	for i, fold := range assigned {
		if home, ok := homes[keys[i]]; ok && home != fold {
			t.Fatalf("subject %v is in the folds %d and %d", keys[i], home, fold)
		}
		homes[keys[i]] = fold
		sizes[fold]++
		rare[fold] += int(classes[i])
	}
	if slices.Max(sizes)-slices.Min(sizes) > 30 || slices.Min(rare) == 0 {
		t.Errorf("the folds have %v rows, and %v of the rare class", sizes, rare)
	}
}

func TestFewAndUnknownGroups(t *testing.T) {
	assigned, folds := ByGroup([]float64{7, math.NaN(), 7, math.NaN()}, []float64{0, 1, 0, 2}, 5, rand.New(rand.NewPCG(1, 1)))
	if folds != 3 || assigned[0] != assigned[2] || len(slices.Compact(slices.Sorted(slices.Values(assigned)))) != 3 {
		t.Errorf("got %v, in %d folds", assigned, folds)
	}
}

func TestPeriods(t *testing.T) {
	for _, c := range []struct {
		times   []float64
		periods int
		want    []int
	}{
		{[]float64{6, 5, 4, 3, 2, 1}, 3, []int{2, 2, 1, 1, 0, 0}},
		{[]float64{1, 1, 1, 1, 1, 2, 3, 4, 5}, 3, []int{0, 0, 0, 0, 0, 1, 1, 2, 2}},
		{[]float64{1, 2, 3, 3, 3, 3, 3, 3, 3}, 3, []int{0, 1, 2, 2, 2, 2, 2, 2, 2}},
		{[]float64{2, 1, 2}, 5, []int{1, 0, 1}},
		{[]float64{4, 4}, 2, []int{0, 0}},
	} {
		if got, periods := ByTime(c.times, c.periods); !slices.Equal(got, c.want) || periods != slices.Max(c.want)+1 {
			t.Errorf("%v gives %v in %d periods, want %v", c.times, got, periods, c.want)
		}
	}
}
