package lapack

import (
	"fmt"
	"testing"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/lapack/lapack64"

	"github.com/golearnelm/elm/internal/network/hidden"
)

// A job is a routine on fixed operands.
type job struct {
	name  string
	flops float64
	run   func() error
	gonum func()    // the same by gonum, or nil
	spoil []float64 // input that the routine overwrites
}

// bench times j on every back end, side by side.
func (j job) bench(b *testing.B) {
	input := append([]float64(nil), j.spoil...)
	measure := func(backend string, run func() error) {
		b.Run(j.name+"/"+backend, func(b *testing.B) {
			for b.Loop() {
				must(b, run())
				if len(input) > 0 {
					b.StopTimer()
					copy(j.spoil, input)
					b.StartTimer()
				}
			}
			b.ReportMetric(j.flops*float64(b.N)/b.Elapsed().Seconds()/1e9, "GFLOP/s")
		})
	}
	if j.gonum != nil {
		measure("gonum", func() error { j.gonum(); return nil })
	}
	eachBackend(func() { measure(Backend(), j.run) })
}

func BenchmarkGemm(b *testing.B) {
	const no, yes = blas.NoTrans, blas.Trans
	for _, s := range []struct {
		tA, tB  blas.Transpose
		m, n, k int
	}{
		{no, no, 4000, 1000, 1000}, {yes, no, 1000, 1000, 4000},
		{no, no, 1, 1000, 1000}, {no, no, 12, 1000, 1000},
		{no, yes, 3, 60, 1000}, {no, no, 3, 1000, 60}, {no, yes, 12, 500, 1000}, {no, no, 12, 1000, 500},
	} {
		rng := newRand(1)
		x, y, c := random(rng, s.m, s.k), random(rng, s.k, s.n), random(rng, s.m, s.n)
		if s.tA == yes {
			x = random(rng, s.k, s.m)
		}
		if s.tB == yes {
			y = random(rng, s.n, s.k)
		}
		job{
			name:  fmt.Sprintf("%c%c-%dx%dx%d", s.tA, s.tB, s.m, s.n, s.k),
			flops: 2 * volume(s.m, s.n, s.k),
			run:   func() error { return Gemm(s.tA, s.tB, 1, x, y, 0, c) },
			gonum: func() { blas64.Gemm(s.tA, s.tB, 1, x, y, 0, c) },
		}.bench(b)
	}
}

func BenchmarkSyrk(b *testing.B) {
	for _, rows := range []int{4000, 30, 300, 1000} {
		t, n, k := blas.NoTrans, rows, 1000
		if rows > 1000 {
			t, n, k = blas.Trans, k, n
		}
		a, c := random(newRand(1), rows, 1000), upperOf(random(newRand(1), n, n))
		job{
			name:  fmt.Sprintf("%c-%dx1000", t, rows),
			flops: volume(n, n, k),
			run:   func() error { return Syrk(t, 1, a, 0, c) },
			gonum: func() { blas64.Syrk(t, 1, a, 0, c) },
		}.bench(b)
	}
}

// positiveDefinite returns the upper triangle of a well conditioned matrix.
func positiveDefinite(n int) blas64.Triangular {
	a := random(newRand(1), n, n)
	for i := range n {
		a.Data[i*n+i] += float64(n)
	}
	return storedTriangle(upperOf(a))
}

func BenchmarkCholesky(b *testing.B) {
	for _, n := range []int{30, 300, 1000} {
		u, third := positiveDefinite(n), volume(n, n, n)/3
		for _, j := range []job{
			{"Potrf", third, func() error { return second(Potrf(symmetric(u))) }, func() { lapack64.Potrf(symmetric(u)) }, u.Data},
			{"Trtri", third, func() error { return Trtri(u) }, func() { lapack64.Trtri(u) }, u.Data},
			{"Potri", 2 * third, func() error { return second(Potri(u)) }, func() { lapack64.Potri(u) }, u.Data},
		} {
			j.name = fmt.Sprint(j.name, "-", n)
			j.bench(b)
		}
	}
}

func BenchmarkSolve(b *testing.B) {
	const n = 1000
	u := positiveDefinite(n)
	for _, m := range []int{1, 12} {
		x := random(newRand(1), n, m)
		job{fmt.Sprint("Potrs-", m), 2 * volume(n, n, m), func() error { return Potrs(u, x) }, nil, x.Data}.bench(b)
	}
	for _, m := range []int{500, 4000} {
		x := random(newRand(1), m, n)
		run := func() error { return Trsm(blas.Right, blas.NoTrans, 1, u, x) }
		job{fmt.Sprint("Trsm-", m), volume(n, n, m), run, nil, x.Data}.bench(b)
	}
}

// BenchmarkMinNorm solves for sigmoid features, which have full rank for many
// inputs and not for few.
func BenchmarkMinNorm(b *testing.B) {
	const n, outputs = 1000, 6
	for _, s := range [][2]int{{38, 36}, {528, 10}, {4435, 36}, {4435, 3}, {29768, 8}} {
		rng, m, inputs := newRand(1), s[0], s[1]
		both := random(rng, m, n+outputs)
		h := blas64.General{Rows: m, Cols: n, Stride: both.Stride, Data: both.Data}
		y := blas64.General{Rows: m, Cols: outputs, Stride: both.Stride, Data: both.Data[n:]}
		layer := hidden.Layer{Weights: random(rng, n, inputs), Bias: random(rng, 1, n).Data}
		layer.Pack().Forward(h, random(rng, m, inputs))
		short := min(m, n)
		job{
			name:  fmt.Sprintf("%dx%d-from-%d", m, n, inputs),
			flops: 2*volume(m, n, short) - 2*volume(short, short, short)/3,
			run:   func() error { return minNormError(h, y, 0) },
			spoil: both.Data,
		}.bench(b)
	}
}
