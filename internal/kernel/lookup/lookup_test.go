package lookup

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"unsafe"

	"github.com/golearnelm/elm/internal/kernel"
)

func randomVectors(random *rand.Rand, n int) []Vector {
	vectors := Aligned[Vector](n)
	for i := range vectors {
		for j := range Width {
			vectors[i][j] = float32(random.NormFloat64())
		}
	}
	return vectors
}

// randomBatch returns a batch of rows with up to six entries, some of them empty.
func randomBatch(random *rand.Rand, n, tableRows int) (*Batch, [][]Entry) {
	var rows Rows
	for range 20 {
		row := make([]Entry, random.IntN(7))
		for k := range row {
			row[k] = Entry{uint32(random.IntN(tableRows)), random.Float32()}
		}
		rows.Append(row)
	}
	list, picked := make([]int32, n), make([][]Entry, n)
	for i := range list {
		list[i] = int32(random.IntN(rows.Len()))
		picked[i] = rows.Row(int(list[i]))
	}
	b := new(Batch)
	b.Pick(&rows, list)
	return b, picked
}

func wantNear(t *testing.T, what string, got float32, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(float64(got)-want) <= tolerance*(1+math.Abs(want))) {
		t.Fatalf("%v: %s is %v, want %v", kernel.Active(), what, got, want)
	}
}

func wantVectors(t *testing.T, what string, got, want []Vector, tolerance float64) {
	t.Helper()
	for i := range want {
		for j, v := range want[i] {
			wantNear(t, what, got[i][j], float64(v), tolerance)
		}
	}
}

func TestForwardIsTheWeightedSum(t *testing.T) {
	kernel.Each(func(kernel.Set) {
		random := rand.New(rand.NewPCG(1, 2))
		for _, n := range []int{0, 1, 9} {
			table, outputs, hidden := randomVectors(random, 11), randomVectors(random, 3), randomVectors(random, n)
			b, rows := randomBatch(random, n, len(table))
			scores, alone := make([]float64, n*len(outputs)), make([]float64, Width)
			Forward(hidden, table, b)
			Dots(scores, hidden, outputs)
			for i, row := range rows {
				Activate(alone, row, table)
				want := make([]float64, len(outputs))
				for j := range Width {
					z := float64(table[0][j])
					for _, e := range row {
						z += float64(e.Weight) * float64(table[e.Row][j])
					}
					wantNear(t, "a neuron", hidden[i][j], max(z, 0), 1e-6)
					wantNear(t, "a neuron of one row", hidden[i][j], alone[j], 0)
					for k := range want {
						want[k] += max(z, 0) * float64(outputs[k][j])
					}
				}
				for k := range want {
					wantNear(t, "a score", float32(scores[i*len(outputs)+k]), want[k], 1e-5)
				}
			}
		}
	})
}

func TestBackwardMatchesItsTwin(t *testing.T) {
	kernel.Each(func(kernel.Set) {
		random := rand.New(rand.NewPCG(3, 4))
		table, outputs, hidden := randomVectors(random, 11), randomVectors(random, 3), Aligned[Vector](9)
		b, _ := randomBatch(random, len(hidden), len(table))
		Forward(hidden, table, b)
		kept := []int32{0, 2, 3, 7, 8}
		dScores := randomVectors(random, 1)[0][:len(kept)*len(outputs)]
		dTable, dOutputs := randomVectors(random, len(table)), randomVectors(random, len(outputs))
		wantTable, wantOutputs := slices.Clone(dTable), slices.Clone(dOutputs)
		Backward(dTable, dOutputs, dScores, hidden, outputs, b, kept)
		backwardGo(wantTable, wantOutputs, dScores, hidden, outputs, b.rows.entries, b.rows.spans, kept)
		wantVectors(t, "the table's gradient", dTable, wantTable, 1e-5)
		wantVectors(t, "the outputs' gradient", dOutputs, wantOutputs, 1e-5)
	})
}

func TestStepsMatchTheirTwins(t *testing.T) {
	const n = 7
	const tolerance = 1e-3 // AVX2 has 12 bits of an inverse root
	step := &Step{First: 0.2, Second: 0.05, Size: 0.1, Keep: 0.9, Shrink: 0.05, GainSize: 0.2, GainKeep: 0.8}
	kernel.Each(func(kernel.Set) {
		random := rand.New(rand.NewPCG(5, 6))
		inputs, weights := make([]Input, n), Aligned[Weights](n)
		for i, value := range randomVectors(random, n) {
			inputs[i] = Input{Scale: random.Float32(), Slope: random.Float32(), Mean: random.Float32(), Chained: float32(min(i%4, 1)), Gain: 1}
			weights[i].Value = value
		}
		for range 3 {
			dTable, others := randomVectors(random, n), randomVectors(random, 3)
			wantInputs, wantWeights, wantOthers := slices.Clone(inputs), slices.Clone(weights), slices.Clone(others)
			descendGo(wantInputs, wantWeights, slices.Clone(dTable), &wantOthers[0], &wantOthers[1], step)
			Descend(inputs, weights, dTable, &others[0], &others[1], step)
			wantVectors(t, "the used gradient", dTable, make([]Vector, n), 0)
			for i, w := range weights {
				want := wantWeights[i]
				wantVectors(t, "a weight or its moments", []Vector{w.Value, w.first, w.second}, []Vector{want.Value, want.first, want.second}, tolerance)
				wantNear(t, "a gain", inputs[i].Gain, float64(wantInputs[i].Gain), tolerance)
			}

			table, wantTable := randomVectors(random, n), make([]Vector, n)
			tabulateGo(wantTable, &wantOthers[2], inputs, weights, &others[0])
			Tabulate(table, &others[2], inputs, weights, &others[0])
			wantVectors(t, "the table", table, wantTable, 1e-5)
			wantVectors(t, "the trend's gradient or the bias", others, wantOthers, 1e-5)

			blendGo(wantTable[:3], others, 0.3)
			Blend(table[:3], others, 0.3)
			wantVectors(t, "the running mean", table, wantTable, 1e-5)
		}
	})
}

func TestMomentumMovesNoWeightAgainstItsGradient(t *testing.T) {
	step := &Step{First: 0.9, Second: 0.9, Size: 1, Keep: 1, GainKeep: 1}
	kernel.Each(func(kernel.Set) {
		inputs, weights, zero := []Input{{Scale: 1, Gain: 1}}, Aligned[Weights](1), new(Vector)
		Descend(inputs, weights, []Vector{{1, 1, 1, -1, -1, -1}}, zero, new(Vector), step)
		Descend(inputs, weights, []Vector{{0.3, 0, -0.3, -0.3, 0, 0.3}}, zero, new(Vector), step)
		along, coasting := 1+1.2/math.Sqrt(0.99), 1+math.Sqrt(0.9)
		for j, want := range []float64{-along, -coasting, -1, along, coasting, 1} {
			wantNear(t, "a weight", weights[0].Value[j], want, 1e-3)
		}
	})
}

func TestCount(t *testing.T) {
	kernel.Each(func(kernel.Set) {
		var knots Knots
		var list []float64
		for n := range 40 {
			knots.Append(list)
			list = append(list, float64(n-5))
		}
		for _, v := range []float64{math.Inf(-1), -5.5, -5, 0, 10, 10.5, 33, math.Inf(1), math.NaN()} {
			counts := make([]int32, 38)
			knots.Count(counts, slices.Repeat([]float32{float32(v)}, len(counts)), 2)
			for i, got := range counts {
				if want := slices.DeleteFunc(slices.Clone(list[:2+i]), func(knot float64) bool { return !(knot <= v) }); int(got) != len(want) {
					t.Fatalf("%v: %d of %v are at most %v", kernel.Active(), got, list[:2+i], v)
				}
			}
		}
	})
}

func TestOperandsThatDoNotFitPanic(t *testing.T) {
	var rows Rows
	var b Batch
	rows.Append([]Entry{{Row: 2}})
	b.Pick(&rows, []int32{0})
	one, two, three := make([]Vector, 1), make([]Vector, 2), make([]Vector, 3)
	for name, call := range map[string]func(){
		"a row past the table":   func() { Activate(make([]float64, Width), rows.Row(0), two) },
		"a short dst":            func() { Activate(make([]float64, Width-1), rows.Row(0), three) },
		"a batch past it":        func() { Forward(one, two, &b) },
		"too many rows":          func() { Forward(two, three, &b) },
		"too few scores":         func() { Dots(make([]float64, 1), one, two) },
		"a short gradient":       func() { Backward(two, one, make([]float32, 1), one, one, &b, []int32{0}) },
		"a place past the batch": func() { Backward(three, one, make([]float32, 1), two, one, &b, []int32{1}) },
		"too few weights":        func() { Descend(make([]Input, 2), make([]Weights, 1), two, &one[0], &one[0], new(Step)) },
		"a short table":          func() { Tabulate(one, &two[0], make([]Input, 2), make([]Weights, 2), &two[1]) },
		"a short mean":           func() { Blend(one, two, 1) },
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if recover() == nil {
					t.Error("it did not panic")
				}
			}()
			call()
		})
	}
}

func TestAligned(t *testing.T) {
	for n := 1; n < 40; n++ {
		if v := Aligned[Weights](n); len(v) != n || uintptr(unsafe.Pointer(&v[0]))%64 != 0 {
			t.Fatalf("%d values start at %p", len(v), &v[0])
		}
	}
}

// BenchmarkStep times the parts of a step on 256 rows of 12 numbers with 64 knots each,
// and Count and Activate, which predict, on one such row.
func BenchmarkStep(b *testing.B) {
	const columns, knots, n = 12, 64, 256
	random := rand.New(rand.NewPCG(7, 8))
	table, dTable, hidden := randomVectors(random, columns*knots), Aligned[Vector](columns*knots), Aligned[Vector](n)
	inputs, weights := slices.Repeat([]Input{{Scale: 1, Gain: 1}}, len(table)), Aligned[Weights](len(table))
	var rows Rows
	var batch Batch
	list := make([]int32, n)
	for i := range list {
		var row []Entry
		for j := range columns {
			knot := uint32(j*knots + random.IntN(knots-1))
			row = append(row, Entry{knot, 0.5}, Entry{knot + 1, 0.5})
		}
		rows.Append(row)
		list[i] = int32(i)
	}
	batch.Pick(&rows, list)
	dScores, other := make([]float32, n), randomVectors(random, 3)
	scores, counts := make([]float64, n), make([]int32, columns)
	var lists Knots
	for range columns {
		lists.Append(make([]float64, knots))
	}
	for _, part := range []struct {
		name string
		run  func()
	}{
		{"Forward", func() { Forward(hidden, table, &batch) }},
		{"Dots", func() { Dots(scores, hidden, other[:1]) }},
		{"Backward", func() { Backward(dTable, other[:1], dScores, hidden, other[1:2], &batch, list) }},
		{"Descend", func() {
			Descend(inputs, weights, dTable, &other[1], &other[2], &Step{First: 0.1, Second: 0.1, Keep: 1, GainKeep: 1})
		}},
		{"Tabulate", func() { Tabulate(dTable, &other[0], inputs, weights, &other[1]) }},
		{"Blend", func() { Blend(dTable, table, 0.1) }},
		{"Count", func() { lists.Count(counts, dScores[:columns], 0) }},
		{"Activate", func() { Activate(scores, rows.Row(0), table) }},
	} {
		b.Run(part.name, func(b *testing.B) {
			for b.Loop() {
				part.run()
			}
		})
	}
}
