package objective

import (
	"cmp"
	"math"

	"github.com/golearnelm/elm/internal/survey"
)

// Quantile is the pinball loss, which is least where the share Level of the targets lies below
// the prediction (Koenker and Bassett, "Regression quantiles"). At a level of ½ it is half the
// absolute error.
type Quantile struct {
	Level float64
	// Rounding, if not 0, is the width of a parabola that replaces the kink, in the units of
	// training. Newton's method needs one.
	Rounding float64

	zeros []float64 // of each target that is never negative, in the units of training; or else NaN
}

// Start takes from each target its quantile, and divides it by its mean distance from that.
func (l Quantile) Start(p *survey.Pool) (*Scaled, error) {
	centres, err := p.Quantiles(p.Sample.T, p.Sample.W, l.Level)
	if err != nil {
		return nil, err
	}
	distances, err := p.Means(func(k int, y float64) float64 { return math.Abs(y - centres[k]) })
	if err != nil {
		return nil, err
	}
	negative, err := p.Means(func(_ int, y float64) float64 { return max(-y, 0) })
	outputs := make([]Output, len(centres))
	l.zeros = nil
	for k, centre := range centres {
		outputs[k] = Output{Target: Units{centre, cmp.Or(distances[k], 1)}, Score: Units{centre, distances[k]}}
		l.zeros = append(l.zeros, math.NaN())
		if negative[k] == 0 && l.Rounding == 0 {
			l.zeros[k] = outputs[k].Encode(0)
		}
	}
	return &Scaled{Objective: l, Outputs: outputs, ScoreSize: 1, Level: l.Level, Erratic: true}, err
}

// Link leaves the scores as they are.
func (Quantile) Link([]float64) {}

// slope returns the derivative of the loss by the excess of a prediction over its target.
func (l Quantile) slope(excess float64) float64 {
	switch {
	case l.Rounding > 0:
		return min(max(excess/l.Rounding, -l.Level), 1-l.Level)
	case excess == 0:
		return 0
	}
	return float64(1-math.Float64bits(excess)>>63) - l.Level // a branch on the sign could not be predicted
}

// Value implements Objective.
func (l Quantile) Value(predictions, targets []float64) (sum float64) {
	for k, p := range predictions {
		if k < len(l.zeros) && p < l.zeros[k] {
			p = l.zeros[k]
		}
		excess := p - targets[k]
		slope := l.slope(excess)
		sum += slope * (2*excess - slope*l.Rounding)
	}
	return sum
}

// sunk is how far below zero a score aims for a target at that floor. A quantile that is zero is
// then predicted as exactly that, and no other changes, since the targets keep their order.
const sunk = 0.1

// Gradient implements Objective.
func (l Quantile) Gradient(dst, predictions, targets []float64) {
	for k, zero := range l.zeros {
		for i := k; i < len(predictions); i += len(l.zeros) {
			excess := predictions[i] - targets[i]
			if targets[i] == zero {
				excess += sunk
			}
			dst[i] = l.slope(excess)
		}
	}
}

// Curvature is, for given targets, that of the parabola which has its vertex at the target and
// the loss's slope at the prediction. That to expect is not known, and is taken as 1.
func (l Quantile) Curvature(predictions, targets []float64) (sum float64) {
	if targets == nil {
		return 1
	}
	for k, p := range predictions {
		if excess := p - targets[k]; excess != 0 {
			sum += l.slope(excess) / excess
		} else {
			sum += 1 / l.Rounding
		}
	}
	return sum
}

// sink lowers the targets that are at their floor.
func (l Quantile) sink(targets []float64) {
	for i, y := range targets {
		if y == l.zeros[i%len(l.zeros)] {
			targets[i] -= sunk
		}
	}
}
