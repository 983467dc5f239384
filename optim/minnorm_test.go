package optim_test

import (
	"iter"
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/golearnelm/elm/optim"
)

// blocks yields the rows of s, so many at a time.
func blocks(s sample, size int) iter.Seq2[optim.Rows, error] {
	return func(yield func(optim.Rows, error) bool) {
		for lo := 0; lo < s.H.RawMatrix().Rows; lo += size {
			if !yield(s.where(func(i int) bool { return i >= lo && i < lo+size }).Rows, nil) {
				return
			}
		}
	}
}

// pseudoinverse solves by a singular value decomposition of the centred rows.
func (s sample) pseudoinverse() *optim.Result {
	centre := func(a *mat.Dense) (centred, mean *mat.Dense) {
		rows, cols := a.Dims()
		mean = mat.NewDense(1, cols, nil)
		for j := 0; s.intercept && j < cols; j++ {
			mean.Set(0, j, stat.Mean(mat.Col(nil, j, a), s.Weights))
		}
		return generate(rows, cols, func(i, j int) float64 { return math.Sqrt(s.weight(i)) * (a.At(i, j) - mean.At(0, j)) }), mean
	}
	h, meanH := centre(s.H)
	t, meanT := centre(s.T)
	var svd mat.SVD
	var b mat.Dense
	svd.Factorize(h, mat.SVDThin)
	svd.SolveTo(&b, t, svd.Rank(1e-11))
	meanT.Sub(meanT, product(meanH, &b))
	return &optim.Result{B: &b, Intercept: meanT.RawRowView(0)}
}

func TestMinNormEqualsTheSVDInBlocksOfAnySize(t *testing.T) {
	eachSample(t, func(t *testing.T, s sample) {
		if mat.Cond(s.H, 2) > 1e6 && s.H.At(0, 5) != 0 { // an inexact rank would be a matter of opinion
			s = s.on(upTo(6))
		}
		want := s.pseudoinverse()
		for _, size := range []int{1, 7, 1000} {
			r := must(optim.MinNorm(blocks(s, size), s.intercept))
			sameWeights(t, r, want, 1e-7)
			near(t, "the objective plus one", 1+r.Objective, 1+s.loss(want, square)/2, 1e-8)
		}
	})
}

// Going through HᵀH would lose every digit here.
func TestMinNormKeepsTheConditionNumber(t *testing.T) {
	h := generate(60, 13, func(i, j int) float64 { return math.Pow(float64(i)/59, float64(j)) })
	want := generate(13, 1, func(i, _ int) float64 { return float64(i%3) - 1 })
	same(t, "B", must(optim.MinNorm(blocks(sample{Rows: optim.Rows{H: h, T: product(h, want)}}, 20), false)).B, want, 1e-5)
}

// Centring leaves rounding errors in proportion to the means, which are no signal.
func TestMinNormIgnoresTheRoundingOfTheMeans(t *testing.T) {
	s := sample{sigmoidRows(1, 30, 4, 3, 1), true}
	varying := s.H
	for _, spread := range []float64{0, 1e-4} {
		s.H = generate(30, 3, func(i, j int) float64 { return 0.7*float64(j+1) + spread*varying.At(i, 0) })
		r := must(optim.MinNorm(blocks(s, 8), true))
		want := mat.NewDense(3, 1, nil)
		if spread > 0 {
			share := s.on([]int{0}).pseudoinverse().B.At(0, 0) / 3
			want = vector([]float64{share, share, share})
		}
		same(t, "B", r.B, want, 1e-6)
	}
}
