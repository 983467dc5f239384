package metric

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/golearnelm/elm/internal/data/csr"
	"github.com/golearnelm/elm/internal/data/dense"
)

// shuffleLinear measures the exact model of y = 3x₂ + x₇ on standard normal features, and
// counts the cells that it is asked to predict from.
func shuffleLinear(t *testing.T, rows, features int) (all []Importance, cells int) {
	t.Helper()
	random := rand.New(rand.NewPCG(1, 2))
	target := func(r csr.Row) float64 { return 3*r.At(2) + r.At(7) }
	set, truth := NewTestSet(features, random), Truth{Numbers: dense.New(1, 1), Weights: []float64{1}}
	for i := range rows {
		if err := set.Add(truth, i, func(dst *csr.Matrix, _ int) error {
			for j := range features {
				dst.Add(j, random.NormFloat64())
			}
			dst.EndRow()
			truth.Numbers.Data[0] = target(dst.Row(0))
			return nil
		}); err != nil {
			t.Fatal(err)
		}
	}
	s := Shuffler{Next: func(int, int) error { return nil }, Predict: func(x *csr.Matrix) (dense.Matrix, error) {
		predicted := dense.New(x.Rows(), 1)
		for i := range predicted.Data {
			predicted.Data[i] = target(x.Row(i))
		}
		cells += x.Filled()
		return predicted, nil
	}}
	unshuffled, all, err := s.Importances(set)
	if err != nil || unshuffled != 0 {
		t.Fatalf("the error is %v: %v", unshuffled, err)
	}
	return all, cells
}

func TestImportanceWorksInProportionToTheColumns(t *testing.T) {
	_, narrow := shuffleLinear(t, 300, 25)
	all, wide := shuffleLinear(t, 300, 250)
	if wide > 11*narrow {
		t.Errorf("ten times the columns take %d cells for %d", wide, narrow)
	}
	// Shuffling a term adds twice its variance to the squared error.
	if a, b := all[0], all[1]; a.Column != 2 || b.Column != 7 || math.Abs(a.Growth/3/math.Sqrt2-1) > 0.1 || math.Abs(b.Growth/math.Sqrt2-1) > 0.1 || all[2].Growth != 0 {
		t.Errorf("the first columns are %+v", all[:3])
	}
}

func TestATestSetIsBoundedAndUnbiased(t *testing.T) {
	const rows = 3 * enoughRows
	set, truth := NewTestSet(1, rand.New(rand.NewPCG(1, 1))), Truth{Numbers: dense.New(rows, 1)}
	var want float64
	for i := range rows {
		weight := 1 + float64(i%3)
		if i == 5 {
			weight = rows
		}
		truth.Numbers.Data[i], truth.Weights, want = float64(i), append(truth.Weights, weight), want+weight*float64(i)
	}
	if err := set.Add(truth, 0, func(dst *csr.Matrix, _ int) error { dst.EndRow(); return nil }); err != nil {
		t.Fatal(err)
	}
	x, kept := set.take()
	var sum, heaviest float64
	for i, weight := range kept.Weights {
		sum, heaviest = sum+weight*kept.Numbers.Data[i], max(heaviest, weight)
	}
	if len(x) != enoughRows || heaviest != rows || math.Abs(sum/want-1) > 0.02 {
		t.Errorf("%d rows, the heaviest of %v, give the sum %v for %v", len(x), heaviest, sum, want)
	}
}
