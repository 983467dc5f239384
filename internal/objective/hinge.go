package objective

import (
	"math"
	"slices"

	"github.com/golearnelm/elm/internal/survey"
)

// Hinge is half the squared error of targets of ±1, but a score beyond its target is no
// error: the squared hinge loss. Each output stands alone, so direct links solve for one at a time.
type Hinge struct{}

// Start leaves the targets as they are.
func (l Hinge) Start(p *survey.Pool) (*Scaled, error) {
	outputs := slices.Repeat([]Output{{Target: unchanged, Score: unchanged}}, p.Sample.T.Cols)
	centres, err := means(p, outputs, 1)
	for k, centre := range centres {
		outputs[k].Start = centre
	}
	return &Scaled{Objective: l, Outputs: outputs, ScoreSize: 1, Classes: true}, err
}

// Link leaves the scores as they are.
func (Hinge) Link([]float64) {}

func shortfall(score, target float64) float64 {
	if score*target >= 1 {
		return 0
	}
	return score - target
}

// Value implements Objective.
func (Hinge) Value(predictions, targets []float64) (sum float64) {
	for k, p := range predictions {
		r := shortfall(p, targets[k])
		sum += r * r
	}
	return sum
}

// Gradient implements Objective.
func (Hinge) Gradient(dst, predictions, targets []float64) {
	for i, p := range predictions {
		dst[i] = shortfall(p, targets[i])
	}
}

// Curvature counts the scores that fall short of their targets, or else of both.
func (Hinge) Curvature(predictions, targets []float64) (sum float64) {
	for k, p := range predictions {
		if targets == nil && math.Abs(p) < 1 || targets != nil && p*targets[k] < 1 {
			sum++
		}
	}
	return sum
}
