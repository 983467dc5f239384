package encode

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/data/cell"
	"github.com/golearnelm/elm/internal/data/dense"
)

// A Scaling is a way to scale the inputs. Its values are those of the statistics
// file.
type Scaling int

// The scalings.
const (
	Robust       Scaling = iota // Standardised, but for awkward columns
	Range                       // to [−1, 1]
	Standardised                // to mean 0 and variance 1; two-valued inputs to mean 0 and range 2
	Unscaled
)

// Standard reports whether ordinary inputs get mean 0 and variance 1.
func (s Scaling) Standard() bool { return s == Robust || s == Standardised }

// A Fitting is what fitting an encoder found.
type Fitting struct {
	// Spread is the root mean square of the norm of an encoded row.
	Spread float64
	// Awkward names the features that Robust did not simply standardise.
	Awkward []string
}

// Fit returns the encoder of the summarised columns.
func Fit(columns []Summary, scaling Scaling) (e *Encoder, found Fitting, err error) {
	features, spread := make([]Feature, len(columns)), 0.0
	for j, column := range columns {
		column = column.withoutOnce()
		f, before := &features[j], spread
		f.Name, f.Categories = column.Name, column.Seen()
		for _, m := range column.inputs(f.Categories) {
			offset, scale := scaling.of(m)
			if column.Unused {
				scale = 0
			}
			f.Fill, f.Offset, f.Scale = append(f.Fill, m.Mean), append(f.Offset, offset), append(f.Scale, scale)
			spread += m.MeanSquare(offset) * scale * scale
		}
		if k := cell.MissingIndex(f.Categories); k >= 0 { // NaN means what a blank did.
			clear(f.Fill)
			f.Fill[k] = 1
		}
		if scaling != Robust || len(f.Categories) > 0 {
			continue
		}
		if variance, treated := column.treat(f); treated {
			spread, found.Awkward = before+variance, append(found.Awkward, f.Name)
		}
	}
	found.Spread = math.Sqrt(spread)
	e, err = New(features)
	return e, found, err
}

// inputs returns the moments of each input that a column becomes.
func (s *Summary) inputs(categories []string) []Moments {
	if len(categories) == 0 {
		return []Moments{s.Moments}
	}
	total, inputs := floats.Sum(s.Weights), make([]Moments, len(categories))
	for k, text := range categories {
		p := s.WeightOf(text) / total
		inputs[k] = Moments{Weight: 1, Mean: p, squares: p * (1 - p), Min: math.Floor(p), Max: 1}
	}
	return inputs
}

// of returns the offset and scale for an input. A constant one becomes zero.
func (s Scaling) of(m Moments) (offset, scale float64) {
	offset, scale = (m.Min+m.Max)/2, 2/(m.Max-m.Min)
	switch {
	case s == Unscaled:
		return 0, 1
	case math.IsInf(scale, 0):
		return offset, 0
	case s == Range:
		return offset, scale
	case m.twoValued() || m.variance() == 0: // a rare flag must not become a huge input
		return m.Mean, scale
	}
	return m.Mean, 1 / math.Sqrt(m.variance())
}

// Outgrown names the numeric features that were constant, and now have other values.
// The columns are the encoder's own, in order.
func (e *Encoder) Outgrown(columns []Summary) (names []string) {
	for j, f := range e.features {
		if c := columns[j]; len(f.Scale) > 0 && f.Scale[0] == 0 && c.Weight > 0 && !c.near(f.Offset[0]) {
			names = append(names, f.Name)
		}
	}
	return names
}

// Squeezed names the standardised features whose ordinary values lie close
// together in the encoded rows x, because a few others are far away.
func (e *Encoder) Squeezed(x dense.Matrix) (names []string) {
	const narrow = 0.05 // of a deviation, where normal values would span 3.3
	for k, f := range e.numeric {
		values := dense.Clone(dense.Columns(x, k, k+1)).Data
		slices.Sort(values)
		if n := len(values); values[n/4] < values[n-1-n/4] && values[n-1-n/20]-values[n/20] < narrow {
			names = append(names, e.features[f.column].Name)
		}
	}
	return names
}
