package hidden

import (
	"cmp"
	"math"
	"sync"

	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/kernel"
)

const (
	// productRows is the most rows whose products are summed in float32: 1024 in
	// each half of kernel.Gram.
	productRows = 2048
	// centreRows is the number of rows whose mean serves as a centre. Its error adds
	// 1/32 to the variance of a column, and so to the rounding error.
	centreRows = 32
	// largestInput leaves room in float32 for sums of the squares of unbounded neurons.
	largestInput = 1e15
)

// centred evaluates a layer in float32. HᵀH in plain float32 is often not positive
// definite, since its rounding error goes with the square of H's entries, which is
// mostly their mean's. So this multiplies a = [h extra] less a centre c, and puts
// the centre back in float64:
//
//	Σ w aᵀa = Σ w (a − c)ᵀ(a − c) + cᵀu + uᵀc,  u = Σ w (a − c/2).
type centred struct {
	*packed[float32]
	wider func() Evaluator // for rows that could overflow
}

func newCentred(l Layer) centred {
	l.Precision = Double
	return centred{pack[float32](l), sync.OnceValue(l.Pack)}
}

// tooLarge reports whether the norm of some rows is beyond largestInput.
func tooLarge(x blas64.General) bool {
	rows := kernel.ViewOf(x)
	if x.Stride == x.Cols {
		rows = kernel.Dense(1, x.Rows*x.Cols, x.Data)
	}
	for i := range rows.Rows {
		if squaredNorm(rows.Row(i)) > largestInput*largestInput {
			return true
		}
	}
	return false
}

func (p centred) Forward(h, x blas64.General) {
	if tooLarge(x) {
		p.wider().Forward(h, x)
		return
	}
	p.packed.Forward(h, x)
}

func (p centred) Accumulate(gram blas64.Symmetric, x, extra blas64.General, scale []float64) {
	if x.Rows == 0 || gram.N == 0 {
		return
	}
	if tooLarge(x) {
		p.wider().Accumulate(gram, x, extra, scale)
		return
	}
	size := kernel.BlockSize(x.Rows, productRows, 1)
	for i := 0; i < x.Rows; i += size {
		part := kernel.ViewOf(x).RowRange(i, size)
		var roots []float64
		if scale != nil {
			roots = scale[i:][:part.Rows]
		}
		p.add(square(gram), part, kernel.ViewOf(extra).Sub(i, 0, part.Rows, extra.Cols), roots)
	}
}

// add is Accumulate for at most productRows rows.
func (p centred) add(gram, x, extra kernel.View[float64], scale []float64) {
	n, neurons := gram.Rows, p.neurons()
	s := summary{centre: p.centre(x, extra), u: make([]float64, n), weightUnit: 1}
	if len(scale) > 0 {
		largest := cmp.Or(floats.Norm(scale, math.Inf(1)), 1)
		s.weightUnit, scale = largest*largest, floats.ScaleTo(make([]float64, len(scale)), 1/largest, scale)
	}
	tailData, productData := kernel.Borrow[float32](x.Rows*(extra.Cols+1)), kernel.Borrow[float32]((n+1)*(n+1))
	defer tailData.Release()
	defer productData.Release()
	tail, offset := kernel.Dense(x.Rows, extra.Cols+1, tailData.Data), make([]float32, neurons)
	weight := s.round(tail, extra, scale)
	kernel.ConvertRow(offset, s.centre)
	s.products = kernel.Dense(n+1, n+1, productData.Data)
	p.products(s.products, 0, x, tail, offset, scale)

	for j := range neurons {
		s.u[j] = float64(*s.products.At(j, n))
	}
	kernel.AddScaled(s.u, weight/2, s.centre)
	s.addTo(gram)
}

// A summary has the terms of the formula for some rows. Weights and extra columns may
// be beyond the range of float32, so they are in units of their largest.
type summary struct {
	products   kernel.View[float32]
	centre, u  []float64
	weightUnit float64
	extraUnits []float64
}

// round sets tail to the extra columns less their centre, and then a column of ones,
// whose products are the sums of H. It adds the extra columns' own sums to u, exactly,
// and returns the sum of the weights.
func (s *summary) round(tail kernel.View[float32], extra kernel.View[float64], scale []float64) (weight float64) {
	first := len(s.centre) - extra.Cols
	centre, u := s.centre[first:], s.u[first:]
	s.extraUnits = make([]float64, extra.Cols)
	for i := range extra.Rows {
		for k, v := range extra.Row(i) {
			s.extraUnits[k] = max(s.extraUnits[k], math.Abs(v-centre[k]))
		}
	}
	for k, unit := range s.extraUnits {
		s.extraUnits[k] = cmp.Or(unit, 1)
	}
	for i := range tail.Rows {
		w, row := 1.0, tail.Row(i)
		if len(scale) > 0 {
			w = scale[i] * scale[i]
		}
		for k, v := range extra.Row(i) {
			row[k] = float32((v - centre[k]) / s.extraUnits[k])
			u[k] += w * (v - centre[k])
		}
		row[extra.Cols] = 1
		weight += w
	}
	return weight
}

// centre returns the mean of [H extra] over some evenly spaced rows. The part for H
// is exact in float32.
func (p centred) centre(x, extra kernel.View[float64]) []float64 {
	gap := kernel.Blocks(x.Rows, centreRows)
	rows, neurons := kernel.Blocks(x.Rows, gap), p.neurons()
	x.Rows, x.RowStep = rows, gap*x.RowStep
	scratch := kernel.Borrow[float64](rows * neurons)
	defer scratch.Release()
	h := kernel.Dense(rows, neurons, scratch.Data)
	p.forward(h, x)

	centre := make([]float64, neurons+extra.Cols)
	for i := range rows {
		kernel.AddScaled(centre[:neurons], 1, h.Row(i))
		kernel.AddScaled(centre[neurons:], 1, extra.Row(i*gap))
	}
	for j := range centre {
		centre[j] /= float64(rows)
		if j < neurons {
			centre[j] = float64(float32(centre[j]))
		}
	}
	return centre
}

// addTo adds products + cᵀu + uᵀc, in the caller's units, to the upper triangle of gram.
func (s *summary) addTo(gram kernel.View[float64]) {
	const strip = 64
	n := gram.Rows
	neurons := n - len(s.extraUnits)
	kernel.For(kernel.Blocks(n, strip), 4*float64(n)*float64(n), func(task int) {
		scratch := kernel.Borrow[float64](3 * n)
		defer scratch.Release()
		terms := kernel.Dense(3, n, scratch.Data)
		copy(terms.Row(1), s.u)
		copy(terms.Row(2), s.centre)
		for i := task * strip; i < min((task+1)*strip, n); i++ {
			kernel.ConvertRow(terms.Row(0)[i:], s.products.Row(i)[i:])
			from, factors := max(i, neurons), []float64{1, s.centre[i], s.u[i]}
			floats.Mul(terms.Row(0)[from:], s.extraUnits[from-neurons:])
			if i >= neurons {
				factors[0] = s.extraUnits[i-neurons]
			}
			sum := kernel.Product[float64]{K: 3, Alpha: s.weightUnit, Beta: 1, A: factors, ACol: 1}
			sum.SetB(terms.ColRange(i, n))
			sum.Update(gram.Sub(i, i, 1, n-i))
			squares := *gram.At(i, i)
			sum.Run()
			// The squares of a neuron that is all but zero underflow in float32, which leaves
			// only the terms of its centre. Those must not lower the sum.
			*gram.At(i, i) = max(*gram.At(i, i), squares)
		}
	})
}
