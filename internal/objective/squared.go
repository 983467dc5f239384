package objective

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/survey"
)

// Squared is half the squared error of each target. A prediction is its score, or the
// target's floor if that is higher.
//
// Below the floor the loss continues along its tangent. So a target at the floor is met by
// any score under it, and a higher one still pulls on such a score.
type Squared struct {
	// NonNegative is empty, or tells for each target whether it has a floor at zero.
	NonNegative []bool

	floors []float64 // in the units of training, and −∞ for none
}

// wideSpread is a deviation over the mean that few targets other than claims and sales have.
const wideSpread = 1.5

// Start gives the targets a mean of 0 and a variance of 1.
func (l Squared) Start(p *survey.Pool) (*Scaled, error) {
	values, err := p.Sorted(p.Sample.T)
	if err != nil {
		return nil, err
	}
	outputs := make([]Output, len(values))
	for k, sorted := range values {
		// These first units keep the squares of very small or large values within float64.
		first := Units{sorted[len(sorted)/2], cmp.Or(sorted[len(sorted)-1]-sorted[0], 1)}
		outputs[k] = Output{Target: first}
	}
	centres, err := means(p, outputs, 1)
	if err != nil {
		return nil, err
	}
	for k, centre := range centres {
		outputs[k].Target.Offset = outputs[k].Target.restore(centre)
	}
	variances, err := means(p, outputs, 2)
	if err != nil {
		return nil, err
	}
	for k, variance := range variances {
		o := &outputs[k]
		o.Score = Units{o.Target.Offset, o.Target.Scale * math.Sqrt(variance)}
		o.Target.Scale = cmp.Or(o.Score.Scale, o.Target.Scale)
	}
	l.floors = nil
	for k, nonNegative := range l.NonNegative {
		l.floors = append(l.floors, math.Inf(-1))
		if nonNegative {
			l.floors[k] = -outputs[k].Target.Offset / outputs[k].Target.Scale
		}
	}
	s := &Scaled{Objective: l, Outputs: outputs, ScoreSize: 1}
	// The floor turns the noise of training into a bias, where rows lie on it or a few have most of the total.
	s.KeepsTotals = !slices.Contains(l.NonNegative, false)
	for k, o := range outputs {
		least, wide := values[k][0], o.Score.Scale > wideSpread*o.Score.Offset
		s.KeepsTotals = s.KeepsTotals && (least == 0 || least > 0 && wide)
	}
	return s, nil
}

// Link implements Objective.
func (l Squared) Link(scores []float64) {
	for k, floor := range l.floors {
		for i := k; i < len(scores); i += len(l.floors) {
			scores[i] = max(scores[i], floor)
		}
	}
}

// Value implements Objective.
func (Squared) Value(predictions, targets []float64) float64 {
	return squaredDistance(predictions, targets)
}

// Gradient implements Objective.
func (Squared) Gradient(dst, predictions, targets []float64) { floats.SubTo(dst, predictions, targets) }

// Curvature is the mean over the outputs, and 0 if all are at their floors.
func (l Squared) Curvature(predictions, _ []float64) float64 {
	if slices.Equal(predictions, l.floors) {
		return 0
	}
	return 1
}
