package main

import (
	"fmt"
	"math/rand/v2"

	"gonum.org/v1/gonum/blas"

	"github.com/golearnelm/elm/bench/experiment"
	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/shim/lapack"
)

// A routine is a BLAS or LAPACK call that both sides make.
type routine struct {
	title  string
	flops  float64
	theirs job
	ours   contender
	result dense.Matrix // where ours leaves it
}

// routines returns the calls that dominate a fit of 4n rows to n neurons.
func routines(n int) []routine {
	rng := rand.New(rand.NewPCG(1, 1))
	random := func(rows, cols int) dense.Matrix {
		a := dense.New(rows, cols)
		for i := range a.Data {
			a.Data[i] = rng.Float64()
		}
		return a
	}
	m, cube := 4*n, float64(n)*float64(n)*float64(n)
	a, b := random(m, n), random(n, n)
	gram, product, square := dense.New(n, n), dense.New(m, n), dense.New(n, n)
	dense.TMul(gram, a, a)
	return []routine{{
		title:  fmt.Sprintf("SYRK, %d×%d", m, n),
		flops:  4 * cube,
		theirs: job{name: "syrk", arrays: map[string]dense.Matrix{"a": a}},
		ours:   timed(func() error { return lapack.Syrk(blas.Trans, 1, a, 0, dense.Upper(square)) }),
		result: square,
	}, {
		title:  fmt.Sprintf("GEMM, %d×%d by %[2]d×%[2]d", m, n),
		flops:  8 * cube,
		theirs: job{name: "gemm", arrays: map[string]dense.Matrix{"a": a, "b": b}},
		ours:   timed(func() error { return lapack.Gemm(blas.NoTrans, blas.NoTrans, 1, a, b, 0, product) }),
		result: product,
	}, {
		title:  fmt.Sprintf("Cholesky, %d", n),
		flops:  cube / 3,
		theirs: job{name: "cholesky", arrays: map[string]dense.Matrix{"a": gram}},
		ours: func() (float64, error) {
			dense.Copy(square, gram)
			return experiment.Time(func() error {
				_, err := lapack.Potrf(dense.Upper(square))
				return err
			})
		},
		result: square,
	}}
}

func (b *bench) blas() error {
	table, err := b.versus("BLAS and LAPACK",
		"`shim/lapack` against SciPy's wrappers, which copy nothing here. The traces of the results must agree.",
		"Routine | Ours, ms | SciPy, ms | Speed-up | Our GFLOP/s | SciPy's | Our share of peak | SciPy's")
	if err != nil {
		return err
	}
	for _, r := range routines(b.neurons) {
		if _, err := r.ours(); err != nil {
			return err
		}
		var trace float64
		for i := range r.result.Cols {
			trace += dense.Row(r.result, i)[i]
		}
		_, times, err := b.duel(r.theirs, trace, 1e-10*trace, r.ours)
		if err != nil {
			return err
		}
		theirs, ours := times[0], times[1]
		table.Row("%s | %s | %s | **%.2f** | %.0f | %.0f | %.0f%% | %.0f%%", r.title, ms(ours), ms(theirs), theirs/ours,
			r.flops/ours/1e9, r.flops/theirs/1e9, b.share(r.flops, ours), b.share(r.flops, theirs))
	}
	return nil
}
