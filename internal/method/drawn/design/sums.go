package design

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"gonum.org/v1/gonum/blas/blas64"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/encode"
	"github.com/golearnelm/elm/internal/network/hidden"
	"github.com/golearnelm/elm/internal/survey"
	"github.com/golearnelm/elm/optim"
	"github.com/golearnelm/elm/parallel"
)

// Sums are Σ w·aᵀa over rows a = [h 1 t]: HᵀH, HᵀT and all else that a squared
// loss needs, from one symmetric product. They add over rows.
type Sums struct {
	neurons int
	a       dense.Matrix // its upper triangle
}

// NewSums returns the sums of no rows.
func NewSums(neurons, outputs int) *Sums {
	n := neurons + 1 + outputs
	return &Sums{neurons, dense.New(n, n)}
}

// sumRows returns how many rows of so many inputs to sum at a time.
func sumRows(inputs int) int {
	const mostFloats = 1 << 22
	inputs = max(inputs, 1)
	return min(max(1<<19/inputs, 256), 4096, max(mostFloats/inputs, 8))
}

func (s *Sums) accumulate(layer hidden.Evaluator, b survey.Block) {
	for lo, size := 0, sumRows(b.X.Cols); lo < b.Len(); lo += size {
		part := b.Slice(lo, min(lo+size, b.Len()))
		extra := dense.New(part.Len(), 1+part.T.Cols)
		floats.AddConst(1, extra.Data)
		dense.Copy(dense.Columns(extra, 1, extra.Cols), part.T)
		var roots []float64
		if slices.ContainsFunc(part.W, func(w float64) bool { return w != 1 }) {
			for _, w := range part.W {
				roots = append(roots, math.Sqrt(w))
			}
		}
		layer.Accumulate(dense.Upper(s.a), part.X, extra, roots)
	}
}

// Known returns a function that gives s, as [Design] does.
func (s *Sums) Known() func() (*Sums, error) { return func() (*Sums, error) { return s, nil } }

// Plus returns the sums of the rows of both.
func (s *Sums) Plus(o *Sums) *Sums {
	sum := &Sums{s.neurons, dense.Clone(s.a)}
	floats.Add(sum.a.Data, o.a.Data)
	return sum
}

// takeFrom replaces s by the sums of the other rows of total. If s is nearly all
// of that, the rest has a rounding error far above what a solver expects of its
// size, so its diagonal is raised to keep it positive semidefinite.
func (s *Sums) takeFrom(total *Sums) {
	floats.SubTo(s.a.Data, total.a.Data, s.a.Data)
	var rest, all float64
	for i := range s.neurons {
		rest, all = rest+dense.Row(s.a, i)[i], all+dense.Row(total.a, i)[i]
	}
	for i := 0; i < s.neurons && rest < all/8; i++ {
		dense.Row(s.a, i)[i] += 1e-15 * all
	}
	// A neuron that fires only in s, as it may in a later period, leaves mere rounding.
	for i := range s.a.Rows {
		dense.Row(s.a, i)[i] = max(dense.Row(s.a, i)[i], 0)
	}
}

// Totals are the sum of the rows' weights, and then the weighted sum of each target.
type Totals []float64

// Totals returns a copy of those of the summed rows.
func (s *Sums) Totals() Totals { return slices.Clone(dense.Row(s.a, s.neurons)[s.neurons:]) }

// Shares returns the weight of each of so many classes.
func (t Totals) Shares(classes int) []float64 {
	shares := make([]float64, classes)
	for k := range shares {
		column, sign := encode.Output(k, classes)
		shares[k] = (t[0] + sign*t[1+column]) / 2
	}
	return shares
}

// Problem returns the problem of the summed rows.
func (s *Sums) Problem(intercept bool) (*optim.Problem, error) {
	return optim.FromSums(mat.NewSymDense(s.a.Rows, s.a.Data), s.neurons, intercept)
}

// Packed returns the upper triangle, row by row.
func (s *Sums) Packed() []float64 { return s.pack(make([]float64, 0, s.a.Rows*(s.a.Rows+1)/2)) }

func (s *Sums) pack(packed []float64) []float64 {
	for i := range s.a.Rows {
		packed = append(packed, dense.Row(s.a, i)[i:]...)
	}
	return packed
}

// Unpack is the inverse of Packed.
func Unpack(packed []float64, neurons, outputs int) *Sums {
	return NewSums(neurons, outputs).unpack(packed)
}

func (s *Sums) unpack(packed []float64) *Sums {
	for i := range s.a.Rows {
		packed = packed[copy(dense.Row(s.a, i)[i:], packed):]
	}
	return s
}

// over replaces s by the sums over all ranks, in one reduction, and returns it.
func (s *Sums) over(ctx context.Context, group parallel.Reducer) (*Sums, error) {
	if group.Size() == 1 {
		return s, nil
	}
	message, release := dense.Borrow(1, s.a.Rows*(s.a.Rows+1)/2)
	defer release()
	err := group.AllReduce(ctx, s.pack(message.Data[:0]))
	return s.unpack(message.Data), err
}

// Recode returns the sums that the same rows would have under a schema with more
// classes. Each target column is then an old one, its opposite, or all −1.
func (s *Sums) Recode(from, to *survey.Schema) *Sums {
	if len(from.Classes) == len(to.Classes) {
		return s
	}
	ones := s.neurons
	r := NewSums(s.neurons, to.Outputs())
	source, sign := make([]int, r.a.Rows), make([]float64, r.a.Rows)
	for i := range ones + 1 {
		source[i], sign[i] = i, 1
	}
	for k, label := range to.Classes {
		column, polarity := encode.Output(k, len(to.Classes))
		j := ones + 1 + column
		source[j], sign[j] = ones, -polarity
		if old := slices.Index(from.Classes, label); old >= 0 {
			oldColumn, oldPolarity := encode.Output(old, len(from.Classes))
			source[j], sign[j] = ones+1+oldColumn, polarity*oldPolarity
		}
	}
	for i, si := range source {
		for j := i; j < len(source); j++ {
			dense.Row(r.a, i)[j] = sign[i] * sign[j] * dense.Row(s.a, min(si, source[j]))[max(si, source[j])]
		}
	}
	return r
}

// Times returns the sums that the rows would have with their weights multiplied.
func (s *Sums) Times(factor float64) *Sums {
	if factor == 1 {
		return s
	}
	scaled := *s
	scaled.a = dense.Clone(s.a)
	floats.Scale(factor, scaled.a.Data)
	return &scaled
}

// Matrix returns the sums, which the caller must not change.
func (s *Sums) Matrix() blas64.Symmetric { return dense.Upper(s.a) }
