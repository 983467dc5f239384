package words

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// totals adds up a number of each row, for each lane and each input of a term of values.
func (f *fit) totals(t *term, of func(row int) float32) ([]lanes, error) {
	totals := make([]lanes, len(t.Keys))
	for i, k := range t.inputs {
		if k < 0 {
			continue
		}
		v := of(i)
		for lane, trains := range &f.trains[f.Folds[i]] {
			totals[k][lane] += trains * v
		}
	}
	return totals, sumLanes(f.Pool, totals)
}

// sumBy returns the sum of a term of values, given that of each input in each lane.
func (f *fit) sumBy(t *term, of func(input int32, lane int) float32) *sum {
	s := &sum{make([]float32, len(t.inputs)), make([]float32, len(t.Keys))}
	for i, k := range t.inputs {
		if k >= 0 {
			s.held[i] = of(k, f.Folds[i])
		}
	}
	for k := range s.weights {
		s.weights[k] = of(int32(k), allRows)
	}
	return s
}

// count returns the logarithm of one more than the number of other rows that have each value.
// Those of a row's own fold count unless they are related to it.
func (f *fit) count(t *term) (*sum, error) {
	rows, err := f.totals(t, func(int) float32 { return 1 })
	return f.sumBy(t, func(k int32, lane int) float32 {
		others := rows[k][lane]
		if !f.Related && lane != allRows {
			others = rows[k][allRows] - 1
		}
		return float32(math.Log1p(float64(others)))
	}), err
}

// mean returns each value's mean target, drawn towards zero by as many rows as suits those
// that are held out.
func (f *fit) mean(t *term, targets []float32) (*sum, error) {
	weights, err := f.totals(t, func(i int) float32 { return f.shares[i] })
	if err != nil {
		return nil, err
	}
	totals, err := f.totals(t, func(i int) float32 { return f.shares[i] * targets[i] })
	if err != nil {
		return nil, err
	}
	priors := []float32{0.1, 0.3, 1, 3, 10, 30, 100}
	losses := make([]float64, len(priors))
	for i, k := range t.inputs {
		for n := 0; k >= 0 && n < len(priors); n++ {
			miss := targets[i] - totals[k][f.Folds[i]]/(weights[k][f.Folds[i]]+priors[n])
			losses[n] += float64(f.shares[i] * miss * miss)
		}
	}
	err = f.Sum(losses)
	prior := priors[floats.MinIdx(losses)]
	return f.sumBy(t, func(k int32, lane int) float32 { return totals[k][lane] / (weights[k][lane] + prior) }), err
}
