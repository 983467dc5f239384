package objective

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/kernel"
	"github.com/golearnelm/elm/internal/survey"
)

// Logistic is for outputs that are each a yes (1) or a no (−1), and whose scores are
// log odds. It is half the Brier score plus a share of the log loss, so it is least
// at the true probabilities. The Brier score is less swayed by wrong labels, and the
// log loss keeps a slope where the scores are far out.
type Logistic struct{}

const (
	logLossShare = 0.04
	// smoothing is the share of each class target that is replaced by the class's mean
	// (Szegedy et al., "Rethinking the Inception architecture for computer vision"). It
	// stops the scores of rows that are plainly right from growing for ever.
	smoothing = 0.003
	// leastProbability is added to every probability, to keep the gradients clear of the
	// subnormal numbers.
	leastProbability = 1e-12
	// leastShare stands in for the share of a class that has no rows.
	leastShare = 1e-9
)

// rare is the share of the rows outside the commonest class below which it is their number that
// limits what can be learnt, and no longer that of all rows.
const rare = 0.025

// probabilities returns outputs that turn targets of ±1 into smoothed probabilities, and start
// at the score for each one's share of the rows. It also returns their dilution.
func probabilities(p *survey.Pool, score func(share float64) float64) ([]Output, float64, error) {
	outputs := slices.Repeat([]Output{{Target: Units{-1, 2}, Score: unchanged}}, p.Sample.T.Cols)
	shares, err := means(p, outputs, 1)
	for k, share := range shares {
		scale := 2 / (1 - smoothing)
		outputs[k].Target, outputs[k].Start = Units{-1 - smoothing*share*scale, scale}, score(share)
	}
	return outputs, rare / max(variances(shares), leastShare), err
}

// Start implements Objective.
func (l Logistic) Start(p *survey.Pool) (*Scaled, error) {
	outputs, dilution, err := probabilities(p, func(share float64) float64 { return math.Log((share + leastShare) / (1 - share + leastShare)) })
	return &Scaled{Objective: l, Outputs: outputs, ScoreSize: 2, Classes: true, Dilution: dilution}, err
}

// Link implements Objective.
func (Logistic) Link(scores []float64) {
	kernel.Apply(kernel.Sigmoid, scores)
	floats.AddConst(leastProbability, scores)
}

// Value is the Brier score alone, which a few confident mistakes do not decide.
func (Logistic) Value(predictions, targets []float64) float64 {
	return squaredDistance(predictions, targets)
}

// Gradient implements Objective.
func (Logistic) Gradient(dst, predictions, targets []float64) {
	for i, p := range predictions {
		dst[i] = 4 * (p - targets[i]) * (logLossShare + p*(1-p))
	}
}

// Curvature is that of the log loss, for the two scores ±s of each output.
func (Logistic) Curvature(predictions, _ []float64) float64 { return 2 * variances(predictions) }

// variances returns the sum of p(1 − p).
func variances(probabilities []float64) float64 {
	return floats.Sum(probabilities) - floats.Dot(probabilities, probabilities)
}
