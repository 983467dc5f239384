package encode

// Bulk returns the median of a column of so many rows, and the range of all but its outer
// hundredths. That leaves out at least one row at each end, and is at least ten times as wide as a
// typical distance from the median, so it also tells the size of a column that is nearly all zeros.
func (s *Summary) Bulk(rows int) (median, low, high float64) {
	if s.histogram.used == 0 {
		return s.Mean, s.Min, s.Max
	}
	d, outer := s.histogram.distribution(), min(max(0.01, 1.5/float64(rows)), 0.5)
	median, typical := d.spread()
	return median, min(d.quantile(outer), median-5*typical), max(d.quantile(1-outer), median+5*typical)
}

// ZeroShare returns the share of the weight that has the value 0.
func (s *Summary) ZeroShare() float64 {
	if buckets := s.histogram.buckets(); len(buckets) > 0 && buckets[0].bits == 0 {
		return buckets[0].weight / s.Weight
	}
	return 0
}
