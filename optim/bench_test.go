package optim_test

import (
	"fmt"
	"testing"

	"github.com/golearnelm/elm/optim"
)

// BenchmarkGradientDescent times 15000 steps on 100 neurons, once HᵀH is built.
func BenchmarkGradientDescent(b *testing.B) {
	for _, rows := range []int{1000, 100_000} {
		b.Run(fmt.Sprint("rows=", rows), func(b *testing.B) {
			p := sample{sigmoidRows(1, rows, 4, 100, 1), true}.fromRows()
			for b.Loop() {
				if r := must(optim.GradientDescent(b.Context(), outputWeights(p), optim.Descent{})); r.Iterations != 15000 {
					b.Fatalf("it stopped after %d steps", r.Iterations)
				}
			}
		})
	}
}

// BenchmarkAbsolute reports the iterations and the gap, with a fifth of the
// targets far off.
func BenchmarkAbsolute(b *testing.B) {
	for _, size := range [][2]int{{700, 1000}, {3000, 500}} {
		p := sample{sigmoidRows(1, size[0], 8, size[1], 1), true}.spoilt().fromRows()
		for _, penalty := range []optim.Penalty{{Lambda2: 1}, {Lambda1: 1, Lambda2: 0.1}} {
			for _, penalty.C = range []float64{1e-3, 0.1, 10, 1e3, 1e5} {
				b.Run(fmt.Sprintf("%dx%d/lambda1=%g/C=%g", size[0], size[1], penalty.Lambda1, penalty.C), func(b *testing.B) {
					for b.Loop() {
						r := must(optim.Absolute(b.Context(), p, penalty, optim.Settings{}))
						b.ReportMetric(float64(r.Iterations), "iterations")
						b.ReportMetric(r.Gap, "gap")
					}
				})
			}
		}
	}
}
