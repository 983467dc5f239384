//go:build (amd64 || arm64) && !noasm

package lookup

import "github.com/golearnelm/elm/internal/kernel"

// Each kernel has one twin in assembly. On amd64 that has code for AVX2 and for
// AVX-512, and its last argument chooses between them.
func portable() bool { return kernel.Active() == kernel.Portable }
func avx512() bool   { return kernel.Active() == kernel.AVX512 }

var stepConstants = [...]float32{epsilon, trace} //nolint:unused // read by descendVector on arm64

func activate(dst *[Width]float64, table []Vector, row []Entry) {
	if portable() {
		activateGo(dst, table, row)
	} else {
		activateVector(dst, table, row, avx512())
	}
}

func forward(hidden, table []Vector, entries []Entry, spans []span) {
	if portable() {
		forwardGo(hidden, table, entries, spans)
	} else {
		forwardVector(hidden, table, entries, spans, avx512())
	}
}

func dots(scores []float64, hidden, outputs []Vector) {
	if portable() {
		dotsGo(scores, hidden, outputs)
	} else {
		dotsVector(scores, hidden, outputs, avx512())
	}
}

func backward(dTable, dOutputs []Vector, dScores []float32, hidden, outputs []Vector, entries []Entry, spans []span, kept []int32) {
	if portable() {
		backwardGo(dTable, dOutputs, dScores, hidden, outputs, entries, spans, kept)
	} else {
		backwardVector(dTable, dOutputs, dScores, hidden, outputs, entries, spans, kept, avx512())
	}
}

func descend(inputs []Input, weights []Weights, dTable []Vector, dBias, dTrend *Vector, step *Step) {
	if portable() {
		descendGo(inputs, weights, dTable, dBias, dTrend, step)
	} else {
		descendVector(inputs, weights, dTable, dBias, dTrend, step, avx512())
	}
}

func tabulate(table []Vector, bias *Vector, inputs []Input, weights []Weights, trend *Vector) {
	if portable() {
		tabulateGo(table, bias, inputs, weights, trend)
	} else {
		tabulateVector(table, bias, inputs, weights, trend, avx512())
	}
}

func blend(mean, table []Vector, share float32) {
	if portable() {
		blendGo(mean, table, share)
	} else {
		blendVector(mean, table, share, avx512())
	}
}

func count(counts []int32, values, knots []float32, spans []span) {
	if portable() {
		countGo(counts, values, knots, spans)
	} else {
		countVector(counts, values, knots, spans, avx512())
	}
}

//go:noescape
func activateVector(dst *[Width]float64, table []Vector, row []Entry, avx512 bool)

//go:noescape
func forwardVector(hidden, table []Vector, entries []Entry, spans []span, avx512 bool)

//go:noescape
func dotsVector(scores []float64, hidden, outputs []Vector, avx512 bool)

//go:noescape
func backwardVector(dTable, dOutputs []Vector, dScores []float32, hidden, outputs []Vector, entries []Entry, spans []span, kept []int32, avx512 bool)

//go:noescape
func descendVector(inputs []Input, weights []Weights, dTable []Vector, dBias, dTrend *Vector, step *Step, avx512 bool)

//go:noescape
func tabulateVector(table []Vector, bias *Vector, inputs []Input, weights []Weights, trend *Vector, avx512 bool)

//go:noescape
func blendVector(mean, table []Vector, share float32, avx512 bool)

//go:noescape
func countVector(counts []int32, values, knots []float32, spans []span, avx512 bool)
