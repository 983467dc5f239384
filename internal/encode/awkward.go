package encode

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/golearnelm/elm/internal/data/blur"
	"github.com/golearnelm/elm/internal/data/dense"
)

// MaxRobustColumns is the most columns that Robust looks at. Each takes a histogram,
// and among more, one bad column is too small a part of a neuron's inputs to matter.
const MaxRobustColumns = 1000

// treat refits a standardised numeric feature if its column is awkward, and reports
// whether it was. It returns the total variance of the feature's inputs.
func (s *Summary) treat(f *Feature) (variance float64, treated bool) {
	variance = s.MeanSquare(f.Offset[0]) * f.Scale[0] * f.Scale[0]
	switch {
	case s.roundingNoise():
		f.Scale[0], variance, treated = 0, 0, true
	case s.squeezed():
		s.compressTails(f)
		variance, treated = variance+1, true
	}
	if p := s.TellingBlanks; p > 0 { // as for any two-valued input
		f.MarksMissing, f.Fill, f.Offset, f.Scale = true, append(f.Fill, 1), append(f.Offset, p), append(f.Scale, 2)
		variance, treated = variance+4*p*(1-p), true
	}
	return variance, treated
}

// roundingNoise reports whether a column varies only as a constant does after
// arithmetic: within a few dozen units of float64's last place or, if it has a few
// values that are not whole, within two of float32's.
func (s *Summary) roundingNoise() bool {
	share := (s.Max - s.Min) / math.Abs(s.Mean)
	whole := s.Min == math.Trunc(s.Min) && s.Max == math.Trunc(s.Max)
	return share > 0 && !whole && (share <= 0x1p-46 || share <= 0x1p-22 && s.histogram.used > 0 && s.histogram.used <= 4)
}

// near reports whether all values are a constant but for such noise.
func (m Moments) near(constant float64) bool {
	tolerance := 0x1p-22 * math.Abs(constant)
	if constant == math.Trunc(constant) {
		tolerance = 0x1p-46 * math.Abs(constant)
	}
	return max(m.Max-constant, constant-m.Min) <= tolerance
}

// squeezed reports whether a few far values set the column's standard deviation, and
// so would press the others together. That deviation is 1.5 median deviations for
// normal values, and 4 for log-normal ones with σ = 1, which still fit well. A tight
// cluster within a wide one gives up to about 20, but has no value that is far by that
// deviation. Codes such as 99999 give far more, and the more rows have them, the
// less far out they are.
func (s *Summary) squeezed() bool {
	deviation := math.Sqrt(s.variance())
	if s.histogram.used == 0 {
		return false
	}
	_, typical := s.histogram.distribution().spread()
	return typical > 0 && (deviation > 6*typical && s.farthest() > 8 || deviation > 40*typical && s.farthest() > 3 || deviation > 200*typical)
}

// farthest returns the most standard deviations that a value lies from the mean.
func (m Moments) farthest() float64 { return max(m.Max-m.Mean, m.Mean-m.Min) / math.Sqrt(m.variance()) }

// Wild returns the column's extreme value if it is a hundred times as far from the
// median as is typical, and squeezes the others.
func (s *Summary) Wild() (value float64, ok bool) {
	if !(s.farthest() > 3) || !s.squeezed() {
		return 0, false
	}
	median, typical := s.histogram.distribution().spread()
	value = s.Max
	if median-s.Min > s.Max-median {
		value = s.Min
	}
	return value, math.Abs(value-median) > 100*typical
}

// compressTails adds the input asinh((v − centre)/scale), which is Johnson's S_U
// transform, fitted to the quartiles. It is nearly linear over a symmetric bulk, and the
// logarithm of a log-normal one. The plain input stays, since a target may well be in
// proportion to a heavy-tailed value.
func (s *Summary) compressTails(f *Feature) {
	const (
		skewed = 1.5 // the ratio of the quartiles' distances from the median
		linear = 4   // median deviations, which hold 99% of normal values
		fence  = 9   // median deviations, or six standard ones: values beyond become equal
		code   = 200 // median deviations, beyond which a quartile is a code, and no sign of skew
	)
	d := s.histogram.distribution()
	median, typical := d.spread()
	if s.histogram.dropped == 0 { // the values are the rows' own
		grid := blur.Grid{Origin: (d.quantile(0.25) + median + d.quantile(0.75)) / 3, Unit: math.Sqrt(s.variance())}
		for i, v := range d.values {
			d.values[i] = grid.Near(v, typical/16)
		}
		median, typical = d.spread()
	}
	near, far := d.quantile(0.25)-median, d.quantile(0.75)-median
	if -near > far {
		near, far = far, near
	}
	f.TailCentre, f.TailScale = median, linear*typical
	if math.Abs(far) > skewed*math.Abs(near) && math.Abs(far) < code*typical {
		// About this centre, the quartiles are a geometric sequence.
		f.TailCentre = median + near*far/(near+far)
		f.TailScale = max(math.Abs(median+near-f.TailCentre)/4, typical/32)
	}
	for i, v := range d.values {
		d.values[i] = math.Asinh((v - f.TailCentre) / f.TailScale)
	}
	middle, spread := d.spread()
	f.TailLow, f.TailHigh = middle-fence*spread, middle+fence*spread
	for i, v := range d.values {
		d.values[i] = min(max(v, f.TailLow), f.TailHigh)
	}
	mean, deviation := stat.PopMeanStdDev(d.values, d.weights)
	f.Fill, f.Offset, f.Scale = append(f.Fill, median), append(f.Offset, mean), append(f.Scale, 1/deviation)
}

// Awkward reports whether a numeric feature is more than one scaled input.
func (f Feature) Awkward() bool { return f.TailScale != 0 || f.MarksMissing }

// robustNumber is the encoding of an awkward number.
type robustNumber struct{ Feature }

func newRobustNumber(f Feature) (encoding, error) {
	numbers := slices.Concat(f.Fill, f.Offset, f.Scale, []float64{f.TailCentre, f.TailScale, f.TailLow, f.TailHigh})
	if len(f.Categories) > 0 || !dense.Finite(numbers) || f.TailScale < 0 || f.TailLow > f.TailHigh {
		return nil, fmt.Errorf("the tails or the missing mark of feature %q are not valid", f.Name)
	}
	return &robustNumber{f}, nil
}

func (f *robustNumber) encode(inputs []float64, cell float64) error {
	if math.IsInf(cell, 0) {
		return fmt.Errorf("the value is %v, but must be finite", cell)
	}
	values := [3]float64{cell} // the plain input, the compressed one if any, and the mark
	if f.TailScale != 0 {
		values[1] = cell
	}
	if math.IsNaN(cell) {
		copy(values[:], f.Fill)
	}
	if f.TailScale != 0 {
		values[1] = min(max(math.Asinh((values[1]-f.TailCentre)/f.TailScale), f.TailLow), f.TailHigh)
	}
	for k := range inputs {
		inputs[k] = min(max((values[k]-f.Offset[k])*f.Scale[k], -Limit), Limit)
	}
	return nil
}
