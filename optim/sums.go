package optim

import (
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/golearnelm/elm/internal/data/dense"
)

// FromSums returns the problem whose rows are known only through
//
//	sums = Σᵢ wᵢ aᵢᵀaᵢ,  aᵢ = [hᵢ 1 tᵢ],
//
// which has order neurons + 1 + m. Such sums add over rows, so they serve
// streams, shards and folds.
func FromSums(sums *mat.SymDense, neurons int, intercept bool) (*Problem, error) {
	if sums == nil || neurons < 1 || neurons > sums.SymmetricDim()-2 {
		return nil, fmt.Errorf("optim: the sums must cover the %d neurons, a column of ones and at least one target", neurons)
	}
	s := sums.RawSymmetric()
	if err := checkSums(s); err != nil {
		return nil, err
	}
	l, m := neurons, s.N-neurons-1
	base := Problem{neurons: l, outputs: m, intercept: intercept, weight: sums.At(l, l), sum: make([]float64, l+m)}
	for j := range l {
		base.sum[j] = sums.At(j, l)
	}
	for k := range m {
		base.sum[l+k] = sums.At(l, l+1+k)
	}
	base.about = func(centre []float64) *Problem {
		p := base
		p.centre = centre
		p.setSums(s)
		return &p
	}
	return base.about(base.mean(base.sum, base.weight)), nil
}

func checkSums(s blas64.Symmetric) error {
	for i := range s.N {
		row := s.Data[i*s.Stride:][i:s.N]
		if !nonNegative(math.Abs(floats.Sum(row))) {
			return errNotFinite
		}
		if row[0] < 0 {
			return errors.New("optim: the sums hold a negative sum of squares")
		}
	}
	return nil
}

func (p *Problem) setSums(s blas64.Symmetric) {
	l := p.neurons
	// Centring takes cᵢsⱼ + (sᵢ − W·cᵢ)cⱼ from element (i, j).
	c, sum := p.centre, p.sum
	rest := floats.AddScaledTo(make([]float64, len(c)), sum, -p.weight, c)
	norm := func(i int) float64 { return math.Sqrt(s.Data[i*s.Stride+i]) }
	p.r = dense.New(p.outputs, l)
	for k := range p.outputs {
		j := l + k
		for i := range l {
			// A constant neuron or target leaves only the rounding error of long sums,
			// which must not pass for a correlation.
			if r := s.Data[i*s.Stride+j+1] - c[i]*sum[j] - rest[i]*c[j]; math.Abs(r) > 512*epsilon*norm(i)*norm(j+1) {
				p.r.Data[k*l+i] = r
			}
		}
		p.tt += max(0, s.Data[(j+1)*s.Stride+j+1]-c[j]*sum[j]-rest[j]*c[j])
	}
	g := newTall(l, func(dst []float64, i int) {
		copy(dst, s.Data[i*s.Stride+i:])
		if p.intercept {
			floats.AddScaled(dst, -c[i], sum[i:i+len(dst)])
			floats.AddScaled(dst, -rest[i], c[i:i+len(dst)])
		}
	})
	// Single products read the sums in place, since a copy would be as large.
	g.times = func(dst, b dense.Matrix) {
		dense.MulUpper(dst, b, dense.Matrix{Rows: l, Cols: l, Stride: s.Stride, Data: s.Data})
		for k := 0; k < b.Rows && p.intercept; k++ {
			floats.AddScaled(dense.Row(dst, k), -floats.Dot(dense.Row(b, k), c[:l]), sum[:l])
			floats.AddScaled(dense.Row(dst, k), -floats.Dot(dense.Row(b, k), rest[:l]), c[:l])
		}
	}
	p.gram = g
}
