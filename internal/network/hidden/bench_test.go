package hidden

import (
	"fmt"
	"testing"

	"github.com/golearnelm/elm/internal/kernel"
)

// bench times what prepare returns on every kernel set and precision. The rate
// counts the layer's product and the given number of other operations.
func bench(b *testing.B, s shape, otherFlops int64, prepare func(p problem) func()) {
	flops := float64(2*int64(s.rows*s.inputs)*int64(s.neurons) + otherFlops)
	kernel.Each(func(set kernel.Set) {
		for precision, name := range []string{Double: "double", Single: "single"} {
			b.Run(fmt.Sprintf("%dx%d-%d-%d/%v/%s", s.rows, s.inputs, s.neurons, s.outputs, set, name), func(b *testing.B) {
				run := prepare(newProblem(Precision(precision), Sigmoid, s))
				for b.Loop() {
					run()
				}
				b.ReportMetric(flops*float64(b.N)/b.Elapsed().Seconds()/1e9, "GFLOP/s")
			})
		}
	})
}

func BenchmarkAccumulate(b *testing.B) {
	for _, s := range []shape{{4096, 8, 1000, 2}, {4096, 36, 1000, 7}, {4096, 256, 1000, 11}} {
		n := s.neurons + s.outputs
		bench(b, s, int64(s.rows)*int64(n*n), func(p problem) func() {
			packed, gram, extra := p.Pack(), upper(random(p.rng, n, n)), random(p.rng, s.rows, s.outputs)
			return func() { packed.Accumulate(gram, p.x, extra, nil) }
		})
	}
}

func BenchmarkScores(b *testing.B) {
	for _, s := range []shape{
		{256, 8, 1000, 1}, {256, 36, 1000, 6}, {256, 36, 100, 6}, {256, 256, 1000, 10}, {1, 36, 100, 6},
	} {
		bench(b, s, int64(2*s.rows*s.neurons*s.outputs), func(p problem) func() {
			network, scores := p.Network(p.b, p.intercept), random(p.rng, s.rows, s.outputs)
			if s.rows == 1 {
				return func() { network.Score(row(scores, 0), row(p.x, 0)) }
			}
			return func() { network.Scores(scores, p.x) }
		})
	}
}
