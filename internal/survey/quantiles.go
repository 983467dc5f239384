package survey

import (
	"math"
	"slices"

	"github.com/golearnelm/elm/internal/data/dense"
)

// Quantiles returns, for each column of some of the sample's numbers, the least value that the
// given share of all ranks' weight does not exceed. The weights are in the units of the sample's.
//
// It bisects the floats in their order, so that ranks exchange only sums. A rank drops the rows
// that a step has settled, so that most steps have few to look at.
func (p *Pool) Quantiles(m dense.Matrix, weights []float64, level float64) ([]float64, error) {
	type row struct {
		key   uint64
		share float64
	}
	quantiles := make([]float64, m.Cols)
	for k := range quantiles {
		open, total := make([]row, m.Rows), []float64{0}
		for i, w := range weights {
			open[i] = row{orderKey(dense.Row(m, i)[k]), w / p.Weight * p.Share}
			total[0] += open[i].share
		}
		if err := p.Sum(total); err != nil {
			return nil, err
		}
		var key uint64
		wanted := level * total[0] * (1 - 1e-12) // less the rounding of the sums
		for bit := uint64(1) << 63; bit > 0; bit >>= 1 {
			lower := []float64{0}
			for _, r := range open {
				if r.key&bit == 0 {
					lower[0] += r.share
				}
			}
			if err := p.Sum(lower); err != nil {
				return nil, err
			}
			if lower[0] < wanted {
				key, wanted = key|bit, wanted-lower[0]
			}
			open = slices.DeleteFunc(open, func(r row) bool { return (r.key^key)&bit != 0 })
		}
		quantiles[k] = fromOrderKey(key)
	}
	return quantiles, nil
}

// orderKey returns an integer that has the order of the float.
func orderKey(v float64) uint64 {
	if v < 0 {
		return ^math.Float64bits(v)
	}
	return math.Float64bits(v) | 1<<63
}

func fromOrderKey(key uint64) float64 {
	if key>>63 == 0 {
		return math.Float64frombits(^key)
	}
	return math.Float64frombits(key &^ (1 << 63))
}
