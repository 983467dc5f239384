package refine

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/kernel"
)

// A Loss says what a network's scores mean, and how training judges them. Its
// methods take the scores of whole rows, one row after another.
type Loss interface {
	// predict replaces scores by the targets' expected values.
	predict(scores []float64)
	// start returns the scores that predict the given means.
	start(means []float64) []float64
	// derive stores the derivatives of the loss by the scores, which it overwrites.
	derive(dst []float32, scores, targets []float64)
	// sensitivity is how much a row's predictions move with its scores.
	sensitivity(predictions []float64) float64
	// gain is the usual size of a score, which scales the output weights.
	gain() float32
}

// Squared is half the squared error of each target. A prediction is its score, or
// the target's floor if that is higher.
type Squared struct {
	// floors has an element for each target, which is −∞ if it has no floor.
	floors []float64
}

func (l Squared) predict(scores []float64) {
	for k, floor := range l.floors {
		for i := k; i < len(scores); i += len(l.floors) {
			scores[i] = max(scores[i], floor)
		}
	}
}

func (Squared) start(means []float64) []float64 { return slices.Clone(means) }

// derive gives the derivative of the squared error continued along its tangent
// below the floor. So a target at the floor is met by any score under it, and a
// higher one still pulls on such a score.
func (l Squared) derive(dst []float32, scores, targets []float64) {
	l.predict(scores)
	for i, p := range scores {
		dst[i] = float32(p - targets[i])
	}
}

func (l Squared) sensitivity(predictions []float64) float64 {
	if slices.Equal(predictions, l.floors) {
		return 0
	}
	return 1
}

func (Squared) gain() float32 { return 1 }

// Logistic is for outputs that are each a yes (1) or a no (0), and whose scores are
// log odds. It is half the Brier score plus a share of the log loss, so it is least
// at the true probabilities. The Brier score is less swayed by wrong labels, and the
// log loss keeps a slope where the scores are far out.
type Logistic struct{}

const logLossShare = 0.04

// leastProbability is added to every probability, to keep the gradients clear of the subnormal
// numbers.
const leastProbability = 1e-12

func (Logistic) predict(scores []float64) {
	kernel.Apply(kernel.Sigmoid, scores)
	floats.AddConst(leastProbability, scores)
}

func (Logistic) start(means []float64) []float64 {
	scores := make([]float64, len(means))
	for k, p := range means {
		scores[k] = math.Log((p + leastShare) / (1 - p + leastShare))
	}
	return scores
}

// leastShare stands in for the share of a class that has no rows.
const leastShare = 1e-9

func (l Logistic) derive(dst []float32, scores, targets []float64) {
	l.predict(scores)
	for i, p := range scores {
		dst[i] = float32(4 * (p - targets[i]) * (logLossShare + p*(1-p)))
	}
}

func (Logistic) sensitivity(predictions []float64) float64 { return 2 * variances(predictions) }

func (Logistic) gain() float32 { return 2 }

// variances returns the sum of p(1 − p).
func variances(probabilities []float64) float64 {
	return floats.Sum(probabilities) - floats.Dot(probabilities, probabilities)
}

// Softmax is the log loss of outputs of which one is 1 and the others are 0.
type Softmax struct{ Classes int }

func (l Softmax) predict(scores []float64) {
	for row := range slices.Chunk(scores, l.Classes) {
		floats.AddConst(-floats.Max(row), row)
	}
	kernel.Apply(kernel.Decay, scores)
	floats.AddConst(leastProbability, scores)
	for row := range slices.Chunk(scores, l.Classes) {
		floats.Scale(1/floats.Sum(row), row)
	}
}

func (Softmax) start(means []float64) []float64 {
	scores := make([]float64, len(means))
	for k, p := range means {
		scores[k] = math.Log(p + leastShare)
	}
	return scores
}

func (l Softmax) derive(dst []float32, scores, targets []float64) {
	l.predict(scores)
	for i, p := range scores {
		dst[i] = float32(p - targets[i])
	}
}

func (Softmax) sensitivity(predictions []float64) float64 { return variances(predictions) }

func (Softmax) gain() float32 { return 1 }
