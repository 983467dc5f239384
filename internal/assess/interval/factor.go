package interval

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/data/dense"
)

// A Factor multiplies the width of an interval, by one cell of its row or by its prediction.
// sparsemodel.Factor, which is this type, documents the fields.
type Factor struct {
	Feature       int
	Categorical   bool
	Knots, Scales []float64
	Other         float64
}

// ByPrediction stands for the prediction in place of a feature.
const ByPrediction = -1

// At returns the factor for a value.
func (f Factor) At(v float64) float64 {
	if !f.Categorical && !math.IsNaN(v) {
		return interpolate(f.Knots, f.Scales, v)
	}
	if k, found := slices.BinarySearch(f.Knots, v); found {
		return f.Scales[k]
	}
	return f.Other
}

// A Column is the held-out rows' values of something that their errors may depend on.
type Column struct {
	Feature int
	// Categories is 0 for numbers.
	Categories int
	Values     []float64
}

const (
	// leastBinRows is enough to tell a bin's errors to a fifth, and that its knot is no row's value.
	leastBinRows = 20
	// A number is halved so often, and of a category's values so many are told apart.
	halvings, mostCategories = 4, 32
	// Further rounds would hardly move the few factors that stand out from chance.
	mostRounds = 12
)

// A binned column has a bin for each knot of its factor, and a last one for other values.
type binned struct {
	Factor
	values []float64
	bins   []uint8
	chosen bool
}

// A sum adds up a vector over the ranks.
type sum func([]float64) error

// newBinned places a column's knots, alike on all ranks.
func newBinned(c Column, all sum) (b *binned, err error) {
	b = &binned{Factor: Factor{Feature: c.Feature, Categorical: c.Categories > 0, Other: 1}, values: c.Values, bins: make([]uint8, len(c.Values))}
	var edges []float64
	if b.Categorical {
		b.Knots, err = commonest(c, all)
		edges = b.Knots
	} else {
		edges, b.Knots, err = cut(c.Values, all)
	}
	for i, v := range c.Values {
		bin := dense.CountBelow(edges, v)
		if math.IsNaN(v) || b.Categorical && (bin == len(edges) || edges[bin] != v) {
			bin = len(b.Knots)
		}
		b.bins[i] = uint8(bin)
	}
	b.Scales = slices.Repeat([]float64{1}, len(b.Knots))
	return b, err
}

// commonest lists the categories that have enough rows, in ascending order.
func commonest(c Column, all sum) (kept []float64, err error) {
	counts := make([]float64, c.Categories)
	for _, v := range c.Values {
		if !math.IsNaN(v) {
			counts[int(v)]++
		}
	}
	err = all(counts)
	for category, count := range counts {
		if count >= leastBinRows {
			kept = append(kept, float64(category))
		}
	}
	slices.SortStableFunc(kept, func(a, b float64) int { return cmp.Compare(counts[int(b)], counts[int(a)]) })
	return slices.Sorted(slices.Values(kept[:min(len(kept), mostCategories)])), err
}

// cut splits numbers at their mean, and each part at its own, which needs only sums and follows
// a long tail. It returns the upper ends of all bins but the last, and the mean of each.
func cut(values []float64, all sum) (edges, means []float64, err error) {
	for halving := 0; ; halving++ {
		sums := make([]float64, 2*(len(edges)+1)) // the rows of each bin, and their values
		for _, v := range values {
			if bin := dense.CountBelow(edges, v); !math.IsNaN(v) {
				sums[2*bin]++
				sums[2*bin+1] += v
			}
		}
		if err := all(sums); err != nil {
			return nil, nil, err
		}
		edges, means = merge(edges, sums)
		if halving == halvings {
			return edges, means, nil
		}
		edges = slices.Sorted(slices.Values(slices.Concat(edges, means)))
	}
}

// merge joins each bin that has too few rows to the next, or the last to the one before.
func merge(edges, sums []float64) (kept, means []float64) {
	var later float64
	for bin := 0; bin < len(sums); bin += 2 {
		later += sums[bin]
	}
	var rows, total float64
	for bin := range len(edges) + 1 {
		rows, total, later = rows+sums[2*bin], total+sums[2*bin+1], later-sums[2*bin]
		if rows >= leastBinRows && later >= leastBinRows {
			kept, means, rows, total = append(kept, edges[bin]), append(means, total/rows), 0, 0
		}
	}
	if rows >= leastBinRows {
		means = append(means, total/rows)
	}
	slices.Sort(means) // against rounding
	return kept, means
}

// fitFactors returns the factors that the errors depend on beyond chance, and each row's product
// of them. It fits one at a time to what the others leave.
func fitFactors(rows []Row, columns []Column, all sum) (factors []Factor, scales []float64, err error) {
	var candidates []*binned
	for _, c := range columns {
		b, err := newBinned(c, all)
		if err != nil {
			return nil, nil, err
		}
		if len(b.Knots) > 0 {
			candidates = append(candidates, b)
		}
	}
	scales, squares := slices.Repeat([]float64{1}, len(rows)), make([]float64, len(rows))
	for range mostRounds {
		if err := clippedSquares(squares, rows, scales, all); err != nil {
			return nil, nil, err
		}
		best, changes, err := mostTelling(candidates, rows, squares, all)
		if err != nil {
			return nil, nil, err
		}
		if best == nil {
			break
		}
		floats.Mul(best.Scales, changes[:len(best.Knots)])
		best.Other, best.chosen = best.Other*changes[len(best.Knots)], true
		for i := range scales {
			scales[i] = 1
			for _, b := range candidates {
				if b.chosen {
					scales[i] *= b.At(b.values[i])
				}
			}
		}
	}
	for _, b := range candidates {
		if b.chosen {
			factors = append(factors, b.Factor)
		}
	}
	return factors, scales, nil
}

// clippedSquares stores the squares of the scaled errors, in units of their mean size. Squares
// follow the tails, where an interval ends, and clipping keeps a few rows from deciding their means.
func clippedSquares(dst []float64, rows []Row, scales []float64, all sum) error {
	const most = 4 // about three deviations of normal errors
	sums := []float64{0, 0}
	for i, r := range rows {
		dst[i] = math.Abs(r.miss()) / scales[i]
		sums[0], sums[1] = sums[0]+r.Weight, sums[1]+r.Weight*dst[i]
	}
	err := all(sums)
	for i, size := range dst {
		size = min(size/cmp.Or(sums[1]/sums[0], 1), most)
		dst[i] = size * size
	}
	return err
}

// mostTelling returns the column among whose bins the squares differ most, and the change that
// evens out each bin. It returns nil if chance could give such differences.
func mostTelling(candidates []*binned, rows []Row, squares []float64, all sum) (best *binned, changes []float64, err error) {
	const priorRows = 5 // that every bin is taken to have at the mean of all
	moments := make([]float64, 3)
	for i, r := range rows {
		square := r.Weight * squares[i]
		moments[0], moments[1], moments[2] = moments[0]+r.Weight, moments[1]+square, moments[2]+square*squares[i]
	}
	if err := all(moments); err != nil {
		return nil, nil, err
	}
	mean := moments[1] / moments[0]
	variance := moments[2]/moments[0] - mean*mean
	if !(variance > 1e-9*mean*mean) {
		return nil, nil, nil
	}
	most := 0.0
	for _, b := range candidates {
		sums := dense.New(len(b.Knots)+1, 3) // of w, w² and w·square
		for i, r := range rows {
			bin := dense.Row(sums, int(b.bins[i]))
			bin[0], bin[1], bin[2] = bin[0]+r.Weight, bin[1]+r.Weight*r.Weight, bin[2]+r.Weight*squares[i]
		}
		if err := all(sums.Data); err != nil {
			return nil, nil, err
		}
		own, statistic, freedom := slices.Repeat([]float64{1}, sums.Rows), 0.0, -1.0
		for k := range own {
			if bin := dense.Row(sums, k); bin[1] > 0 {
				n, shift := bin[0]*bin[0]/bin[1], bin[2]/bin[0]-mean
				own[k] = math.Sqrt(1 + shift/mean*n/(n+priorRows))
				statistic, freedom = statistic+n*shift*shift/variance, freedom+1
			}
		}
		// A χ² passes this bound with a chance under exp(−rarity) (Laurent and Massart, "Adaptive
		// estimation of a quadratic functional by model selection").
		rarity := 2.0
		if !b.chosen {
			rarity += math.Log(float64(len(candidates)))
		}
		if excess := statistic - (freedom + 2*math.Sqrt(freedom*rarity) + 2*rarity); excess > most {
			best, changes, most = b, own, excess
		}
	}
	return best, changes, nil
}
