package words

import (
	"math"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/parallel"
)

// removePlain takes from the residuals what the plain columns explain, each by the means of its
// categories or bins. Otherwise a word would get the credit for all that merely comes with it.
func (f *fit) removePlain() error {
	const sweeps = 2 // the second settles most of what the columns share
	distributions, err := f.Distributions(f.Categories)
	if err != nil {
		return err
	}
	bins, counts := make([][]int32, len(distributions)), make([]int, len(distributions))
	parallel.For(len(bins), func(j int) { bins[j], counts[j] = f.bins(j, distributions[j].Sorted) })
	return f.each(len(f.residuals), func(k int) (err error) {
		for n := 0; n < sweeps*len(bins) && err == nil; n++ {
			err = f.removeMeans(f.residuals[k], bins[n%len(bins)], counts[n%len(bins)])
		}
		return err
	})
}

// bins returns that of each row in a plain column, and their number. The last is for missing cells.
func (f *fit) bins(j int, sorted []float64) (bins []int32, count int) {
	const numberBins = 12
	var edges []float64
	for k := 1; k < numberBins && len(sorted) > 0; k++ {
		edges = append(edges, sorted[k*len(sorted)/numberBins])
	}
	bins, count = make([]int32, f.Sample.Len()), max(f.Categories[j], len(edges)+1)+1
	for i := range bins {
		switch v := dense.Row(f.Sample.X, i)[j]; {
		case math.IsNaN(v):
			bins[i] = int32(count - 1)
		case f.Categories[j] > 0:
			bins[i] = int32(v)
		default:
			bins[i] = int32(dense.CountBelow(edges, v))
		}
	}
	return bins, count
}

// removeMeans takes the mean of each bin from its rows. The means are shrunk in the manner of
// James and Stein, so that many columns of noise take nothing.
func (f *fit) removeMeans(residuals []float32, bins []int32, count int) error {
	all := make([]float64, 2*count+1)
	sums, weights, squares := all[:count], all[count:2*count], 0.0
	for i, bin := range bins {
		w, y := float64(f.shares[i]), float64(residuals[i])
		sums[bin] += w * y
		weights[bin] += w
		squares += w * w * y * y
	}
	all[2*count] = squares
	if err := f.Sum(all); err != nil {
		return err
	}
	var explained, noise float64
	for bin, weight := range weights {
		if weight > 0 {
			explained, noise = explained+sums[bin]*sums[bin]/weight, noise+all[2*count]/float64(f.Sampled)
		}
	}
	if explained <= 2*noise {
		return nil
	}
	means := make([]float32, count)
	for bin := range means {
		means[bin] = float32((1 - 2*noise/explained) * sums[bin] / weights[bin])
	}
	for i, bin := range bins {
		residuals[i] -= means[bin]
	}
	return nil
}
