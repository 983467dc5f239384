//go:build !noasm

package lookup

import "github.com/golearnelm/elm/internal/kernel"

func activate(dst *[Width]float64, table []Vector, row []Entry) {
	switch kernel.Active() {
	case kernel.AVX512:
		activateAVX512(dst, table, row)
	case kernel.AVX2:
		activateAVX2(dst, table, row)
	default:
		activateGo(dst, table, row)
	}
}

func forward(hidden, table []Vector, entries []Entry, spans []span) {
	switch kernel.Active() {
	case kernel.AVX512:
		forwardAVX512(hidden, table, entries, spans)
	case kernel.AVX2:
		forwardAVX2(hidden, table, entries, spans)
	default:
		forwardGo(hidden, table, entries, spans)
	}
}

func dots(scores []float64, hidden, outputs []Vector) {
	switch kernel.Active() {
	case kernel.AVX512:
		dotsAVX512(scores, hidden, outputs)
	case kernel.AVX2:
		dotsAVX2(scores, hidden, outputs)
	default:
		dotsGo(scores, hidden, outputs)
	}
}

func backward(dTable, dOutputs []Vector, dScores []float32, hidden, outputs []Vector, entries []Entry, spans []span) {
	switch kernel.Active() {
	case kernel.AVX512:
		backwardAVX512(dTable, dOutputs, dScores, hidden, outputs, entries, spans)
	case kernel.AVX2:
		backwardAVX2(dTable, dOutputs, dScores, hidden, outputs, entries, spans)
	default:
		backwardGo(dTable, dOutputs, dScores, hidden, outputs, entries, spans)
	}
}

func descend(inputs []Input, weights []Weights, dTable []Vector, dBias, dTrend *Vector, step *Step) {
	switch kernel.Active() {
	case kernel.AVX512:
		descendAVX512(inputs, weights, dTable, dBias, dTrend, step)
	case kernel.AVX2:
		descendAVX2(inputs, weights, dTable, dBias, dTrend, step)
	default:
		descendGo(inputs, weights, dTable, dBias, dTrend, step)
	}
}

func tabulate(table []Vector, bias *Vector, inputs []Input, weights []Weights, trend *Vector) {
	switch kernel.Active() {
	case kernel.AVX512:
		tabulateAVX512(table, bias, inputs, weights, trend)
	case kernel.AVX2:
		tabulateAVX2(table, bias, inputs, weights, trend)
	default:
		tabulateGo(table, bias, inputs, weights, trend)
	}
}

func blend(mean, table []Vector, share float32) {
	switch kernel.Active() {
	case kernel.AVX512:
		blendAVX512(mean, table, share)
	case kernel.AVX2:
		blendAVX2(mean, table, share)
	default:
		blendGo(mean, table, share)
	}
}

func count(counts []int32, values, knots []float32, spans []span) {
	switch kernel.Active() {
	case kernel.AVX512:
		countAVX512(counts, values, knots, spans)
	case kernel.AVX2:
		countAVX2(counts, values, knots, spans)
	default:
		countGo(counts, values, knots, spans)
	}
}

//go:noescape
func activateAVX2(dst *[Width]float64, table []Vector, row []Entry)

//go:noescape
func forwardAVX2(hidden, table []Vector, entries []Entry, spans []span)

//go:noescape
func dotsAVX2(scores []float64, hidden, outputs []Vector)

//go:noescape
func backwardAVX2(dTable, dOutputs []Vector, dScores []float32, hidden, outputs []Vector, entries []Entry, spans []span)

//go:noescape
func descendAVX2(inputs []Input, weights []Weights, dTable []Vector, dBias, dTrend *Vector, step *Step)

//go:noescape
func tabulateAVX2(table []Vector, bias *Vector, inputs []Input, weights []Weights, trend *Vector)

//go:noescape
func blendAVX2(mean, table []Vector, share float32)

//go:noescape
func countAVX2(counts []int32, values, knots []float32, spans []span)

//go:noescape
func activateAVX512(dst *[Width]float64, table []Vector, row []Entry)

//go:noescape
func forwardAVX512(hidden, table []Vector, entries []Entry, spans []span)

//go:noescape
func dotsAVX512(scores []float64, hidden, outputs []Vector)

//go:noescape
func backwardAVX512(dTable, dOutputs []Vector, dScores []float32, hidden, outputs []Vector, entries []Entry, spans []span)

//go:noescape
func descendAVX512(inputs []Input, weights []Weights, dTable []Vector, dBias, dTrend *Vector, step *Step)

//go:noescape
func tabulateAVX512(table []Vector, bias *Vector, inputs []Input, weights []Weights, trend *Vector)

//go:noescape
func blendAVX512(mean, table []Vector, share float32)

//go:noescape
func countAVX512(counts []int32, values, knots []float32, spans []span)
