package experiment

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// A Sample is one or more measurements of a quantity.
type Sample []float64

// Add appends a measurement.
func (s *Sample) Add(v float64) { *s = append(*s, v) }

// Mean returns the arithmetic mean.
func (s Sample) Mean() float64 { return stat.Mean(s, nil) }

// GeometricMean returns the mean that suits ratios.
func (s Sample) GeometricMean() float64 { return stat.GeometricMean(s, nil) }

// Deviation returns the sample standard deviation, or 0 for one measurement.
func (s Sample) Deviation() float64 {
	if len(s) < 2 {
		return 0
	}
	return stat.StdDev(s, nil)
}

// Spread formats the mean and any deviation, with so many decimals.
func (s Sample) Spread(decimals int) string {
	if len(s) == 1 {
		return fmt.Sprintf("%.*f", decimals, s[0])
	}
	return fmt.Sprintf("%.*f ± %.*f", decimals, s.Mean(), decimals, s.Deviation())
}

// Median returns the middle measurement, or the mean of the middle two.
func (s Sample) Median() float64 {
	sorted := slices.Sorted(slices.Values(s))
	return (sorted[(len(s)-1)/2] + sorted[len(s)/2]) / 2
}
