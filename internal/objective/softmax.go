package objective

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/kernel"
	"github.com/golearnelm/elm/internal/survey"
)

// Softmax is the log loss of outputs of which one is 1 and the others are −1.
type Softmax struct{ classes int }

// Start implements Objective.
func (Softmax) Start(p *survey.Pool) (*Scaled, error) {
	outputs, dilution, err := probabilities(p, func(share float64) float64 { return math.Log(share + leastShare) })
	return &Scaled{Objective: Softmax{len(outputs)}, Outputs: outputs, ScoreSize: 1, Classes: true, Relative: true, Dilution: dilution}, err
}

// Link implements Objective.
func (l Softmax) Link(scores []float64) {
	for row := range slices.Chunk(scores, l.classes) {
		floats.AddConst(-floats.Max(row), row)
	}
	kernel.Apply(kernel.Decay, scores)
	floats.AddConst(leastProbability, scores)
	for row := range slices.Chunk(scores, l.classes) {
		floats.Scale(1/floats.Sum(row), row)
	}
}

// Value is the Brier score, which a few confident mistakes do not decide.
func (Softmax) Value(predictions, targets []float64) float64 {
	return squaredDistance(predictions, targets)
}

// Gradient implements Objective.
func (Softmax) Gradient(dst, predictions, targets []float64) { floats.SubTo(dst, predictions, targets) }

// Curvature implements Objective.
func (Softmax) Curvature(predictions, _ []float64) float64 { return variances(predictions) }
