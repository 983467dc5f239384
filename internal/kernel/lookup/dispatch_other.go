//go:build !(amd64 || arm64) || noasm

package lookup

func activate(dst *[Width]float64, table []Vector, row []Entry) {
	activateGo(dst, table, row)
}

func forward(hidden, table []Vector, entries []Entry, spans []span) {
	forwardGo(hidden, table, entries, spans)
}

func dots(scores []float64, hidden, outputs []Vector) {
	dotsGo(scores, hidden, outputs)
}

func backward(dTable, dOutputs []Vector, dScores []float32, hidden, outputs []Vector, entries []Entry, spans []span, kept []int32) {
	backwardGo(dTable, dOutputs, dScores, hidden, outputs, entries, spans, kept)
}

func descend(inputs []Input, weights []Weights, dTable []Vector, dBias, dTrend *Vector, step *Step) {
	descendGo(inputs, weights, dTable, dBias, dTrend, step)
}

func tabulate(table []Vector, bias *Vector, inputs []Input, weights []Weights, trend *Vector) {
	tabulateGo(table, bias, inputs, weights, trend)
}

func blend(mean, table []Vector, share float32) {
	blendGo(mean, table, share)
}

func count(counts []int32, values, knots []float32, spans []span) {
	countGo(counts, values, knots, spans)
}
