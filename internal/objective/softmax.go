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
	// Most rows are too short to gain from a call.
	for row := range slices.Chunk(scores, l.classes) {
		highest := slices.Max(row)
		for k := range row {
			row[k] -= highest
		}
	}
	kernel.Apply(kernel.Decay, scores)
	floats.AddConst(leastProbability, scores)
	for row := range slices.Chunk(scores, l.classes) {
		var sum float64
		for _, v := range row {
			sum += v
		}
		inverse := 1 / sum
		for k := range row {
			row[k] *= inverse
		}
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
