package sparsemodel_test

import (
	"fmt"
	"testing"
)

// eachSize runs a benchmark on a classifier of satimage's shape, with all of its
// 1000 sigmoid neurons and with 100 survivors.
func eachSize(b *testing.B, run func(b *testing.B, s shape)) {
	for _, neurons := range []int{1000, 100} {
		b.Run(fmt.Sprint("neurons=", neurons), func(b *testing.B) {
			b.ReportAllocs()
			run(b, shape{categories: make([]int, 36), neurons: neurons, classes: 6})
		})
	}
}

func BenchmarkLabel(b *testing.B) {
	eachSize(b, func(b *testing.B, s shape) {
		m, row := s.model(), s.rows(1, 0).RawRowView(0)
		for b.Loop() {
			must(m.Label(row))
		}
	})
}

func BenchmarkBatchScores(b *testing.B) {
	const rows = 2000
	eachSize(b, func(b *testing.B, s shape) {
		m, x := s.model(), s.rows(rows, 0)
		for b.Loop() {
			must(m.BatchScores(x))
		}
		b.ReportMetric(float64(b.Elapsed())/float64(b.N)/rows, "ns/row")
	})
}
