package lookup

// Activate stores in dst the outputs of the neurons of each table in turn, for one row:
// the positive parts of its pre-activations. They have the same values as [Forward] gives.
func Activate(dst []float64, row []Entry, tables ...[]Vector) {
	var last uint32
	for _, e := range row {
		last = max(last, e.Row)
	}
	for k, table := range tables {
		require(uint64(last) < uint64(len(table)))
		activate((*[Width]float64)(dst[k*Width:]), table, row)
	}
}

// Forward stores in hidden[i] the outputs of the neurons for row i of the batch.
func Forward(hidden, table []Vector, b *Batch) {
	require(len(hidden) == b.count && uint64(b.rows.last) < uint64(len(table)))
	forward(hidden, table, b.rows.entries, b.rows.spans)
}

// Dots sets scores[i·len(outputs)+k] to the product of hidden[i] and outputs[k].
func Dots(scores []float64, hidden, outputs []Vector) {
	require(len(outputs) > 0 && len(scores) == len(hidden)*len(outputs))
	dots(scores, hidden, outputs)
}

// Backward takes the derivatives of a loss by the scores of [Dots], for the rows at the kept places
// of the batch and of the hidden outputs that [Forward] gave. It adds the derivatives by the table to
// dTable, and those by the outputs to dOutputs.
func Backward(dTable, dOutputs []Vector, dScores []float32, hidden, outputs []Vector, b *Batch, kept []int32) {
	require(len(hidden) >= b.count && uint64(b.rows.last) < uint64(len(dTable)))
	require(len(outputs) > 0 && len(dOutputs) == len(outputs) && len(dScores) == len(kept)*len(outputs))
	for _, place := range kept {
		require(uint(place) < uint(b.count))
	}
	backward(dTable, dOutputs, dScores, hidden, outputs, b.rows.entries, b.rows.spans, kept)
}

// gather returns the outputs of the neurons for one row.
func gather(table []Vector, row []Entry) Vector {
	z := table[0]
	for _, e := range row {
		z.addScaled(e.Weight, &table[e.Row])
	}
	for j, v := range &z {
		z[j] = max(v, 0)
	}
	return z
}

// addScaled adds a·x to v.
func (v *Vector) addScaled(a float32, x *Vector) {
	for j := 0; j < Width; j += 4 {
		v[j] += a * x[j]
		v[j+1] += a * x[j+1]
		v[j+2] += a * x[j+2]
		v[j+3] += a * x[j+3]
	}
}

func activateGo(dst *[Width]float64, table []Vector, row []Entry) {
	for j, h := range gather(table, row) {
		dst[j] = float64(h)
	}
}

func forwardGo(hidden, table []Vector, entries []Entry, spans []span) {
	for i := range hidden {
		hidden[i] = gather(table, entries[spans[i].start:spans[i].end])
	}
}

func dotsGo(scores []float64, hidden, outputs []Vector) {
	for i := range hidden {
		for k := range outputs {
			h, v := &hidden[i], &outputs[k]
			var even, odd float32
			for j := 0; j < Width; j += 2 {
				even += h[j] * v[j]
				odd += h[j+1] * v[j+1]
			}
			scores[i*len(outputs)+k] = float64(even + odd)
		}
	}
}

func backwardGo(dTable, dOutputs []Vector, dScores []float32, hidden, outputs []Vector, entries []Entry, spans []span, kept []int32) {
	for n, i := range kept {
		var dz Vector
		for k := range outputs {
			d := dScores[n*len(outputs)+k]
			dz.addScaled(d, &outputs[k])
			dOutputs[k].addScaled(d, &hidden[i])
		}
		for j, h := range &hidden[i] {
			if h == 0 {
				dz[j] = 0
			}
		}
		dTable[0].addScaled(1, &dz)
		for _, e := range entries[spans[i].start:spans[i].end] {
			dTable[e.Row].addScaled(e.Weight, &dz)
		}
	}
}
