package golearnelm_test

import (
	"math/rand/v2"
	"runtime"
	"runtime/metrics"
	"testing"
	"time"

	"gonum.org/v1/gonum/mat"

	"github.com/golearnelm/elm/golearnelm"
)

// paper has the published settings of GR-ELM for satimage.
var paper = fields{"WeightScale": 1, "C": 10, "Lambda1?": 0.163}

func BenchmarkFit(b *testing.B) {
	g := load(b, "satimage.train.csv")
	for _, k := range []kind{
		of("ELM/fixed", golearnelm.NewELM, paper), of("ELM/default", golearnelm.NewELM, nil),
		of("GRELM/fixed", golearnelm.NewGRELM, paper), of("GRELM/default", golearnelm.NewGRELM, nil),
		of("DGRELM/fixed", golearnelm.NewDGRELM, paper), of("DGRELM/default", golearnelm.NewDGRELM, nil),
	} {
		b.Run(k.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				fit(b, set(k.bare(), k.settings), g)
			}
		})
	}
}

// BenchmarkFewRows fits iris, which has far fewer rows than neurons.
func BenchmarkFewRows(b *testing.B) {
	g := load(b, "iris.csv")
	for _, k := range []kind{of("GRELM", golearnelm.NewGRELM, nil), of("DGRELM", golearnelm.NewDGRELM, nil)} {
		b.Run(k.name, func(b *testing.B) {
			for b.Loop() {
				fit(b, k.bare(), g)
			}
		})
	}
}

func BenchmarkPredict(b *testing.B) {
	e, g := fit(b, set(golearnelm.NewELM(), paper), load(b, "satimage.train.csv")), load(b, "satimage.test.csv")
	for b.Loop() {
		predict(b, e, g)
	}
}

// peakHeap returns the most megabytes that the heap holds, garbage included, beyond
// what it held before a call of f.
func peakHeap(f func()) float64 {
	heap := func() float64 {
		sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
		metrics.Read(sample)
		return float64(sample[0].Value.Uint64()) / 1e6
	}
	runtime.GC()
	runtime.GC() // the second empties the pools
	before, done := heap(), make(chan struct{})
	go func() {
		defer close(done)
		f()
	}()
	for peak, tick := before, time.Tick(time.Millisecond); ; peak = max(peak, heap()) {
		select {
		case <-tick:
		case <-done:
			return max(peak, heap()) - before
		}
	}
}

// BenchmarkMemory fits 1000 neurons to 300,000 rows of 20 features.
func BenchmarkMemory(b *testing.B) {
	x, y := normal(300_000, 20, 1), mat.NewDense(300_000, 1, nil)
	for i := range 300_000 {
		if x.At(i, 0)*x.At(i, 1) > x.At(i, 2) {
			y.Set(i, 0, 1)
		}
	}
	for _, k := range []kind{
		of("ELM/fixed", golearnelm.NewELM, paper), of("GRELM/fixed", golearnelm.NewGRELM, paper),
		of("DGRELM/fixed", golearnelm.NewDGRELM, paper),
		of("DGRELM/exact", golearnelm.NewDGRELM, fields{"WeightScale": 1, "C": 10, "Lambda1": 0.163, "Exact": true}),
		of("ELM/default", golearnelm.NewELM, nil), of("GRELM/default", golearnelm.NewGRELM, nil),
		of("DGRELM/default", golearnelm.NewDGRELM, nil),
	} {
		b.Run(k.name, func(b *testing.B) {
			for b.Loop() {
				b.ReportMetric(peakHeap(func() {
					if err := set(k.bare(), k.settings).FitContext(b.Context(), golearnelm.FromMatrix(x, y)); err != nil {
						b.Error(err)
					}
				}), "peak-MB")
			}
		})
	}
}

// BenchmarkRowByRow feeds satimage to a model one row at a time, in random order. It
// reports the accuracy in percent, beside that of one fit on all rows.
func BenchmarkRowByRow(b *testing.B) {
	g, test := load(b, "satimage.train.csv"), load(b, "satimage.test.csv")
	f := frameOf(g)
	for name, blank := range map[string]func() estimator{
		"ELM":   func() estimator { return golearnelm.NewELM() },
		"GRELM": func() estimator { return set(golearnelm.NewGRELM(), fields{"Neurons": 300}) },
	} {
		b.Run(name, func(b *testing.B) {
			var seed uint64
			var online, whole float64
			for b.Loop() {
				seed++
				e := set(blank(), fields{"Seed": seed})
				for _, i := range rand.New(rand.NewPCG(seed, 1)).Perm(f.rows()) {
					update(b, e, f.pick([]int{i}))
				}
				online, whole = online+quality(b, e, test), whole+quality(b, fit(b, set(blank(), fields{"Seed": seed}), g), test)
			}
			b.ReportMetric(100*online/float64(seed), "%online")
			b.ReportMetric(100*whole/float64(seed), "%whole")
		})
	}
}
