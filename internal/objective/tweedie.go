package objective

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/kernel"
	"github.com/golearnelm/elm/internal/survey"
)

// Tweedie is half the deviance of targets that are never negative, and whose variance grows as
// a power of their mean (Jørgensen, "Exponential dispersion models"). A score is the logarithm
// of its prediction.
type Tweedie struct {
	// Power is at least 1, which is Poisson's and suits counts, and below 2. Those between
	// suit sums of amounts, of which many are zero.
	Power float64
}

// reach bounds a score in training, so that the gradients are finite in float32. Predictions may
// be millions of times below or above the mean.
const reach = 16

// Start gives the targets a mean of 1.
func (l Tweedie) Start(p *survey.Pool) (*Scaled, error) {
	centres, err := p.Means(func(_ int, y float64) float64 { return y })
	if err != nil {
		return nil, err
	}
	outputs := make([]Output, len(centres))
	for k, mean := range centres {
		mean = max(mean, leastMean)
		outputs[k] = Output{Target: Units{Scale: mean}, Score: Units{math.Log(mean), 1}}
	}
	s := &Scaled{Objective: l, Outputs: outputs, ScoreSize: 1, Logarithmic: true, KeepsTotals: true, Erratic: true}
	s.Dilution, err = dilution(p, outputs)
	return s, err
}

// leastMean stands in for the mean of a target that is always zero.
const leastMean = 1e-100

// Link implements Objective.
func (Tweedie) Link(scores []float64) {
	for i, z := range scores {
		scores[i] = max(z, -reach) - reach
	}
	kernel.Apply(kernel.Decay, scores)
	floats.Scale(highest, scores)
}

var highest = math.Exp(reach)

// tilt returns x to the power 1 − Power.
func (l Tweedie) tilt(x float64) float64 {
	switch l.Power {
	case 1:
		return 1
	case 1.5:
		return 1 / math.Sqrt(x)
	}
	return math.Exp((1 - l.Power) * math.Log(x))
}

// Value implements Objective. The predictions must be positive.
func (l Tweedie) Value(predictions, targets []float64) (sum float64) {
	for k, p := range predictions {
		switch y := targets[k]; {
		case y == 0:
			sum += p * l.tilt(p) / (2 - l.Power)
		case l.Power == 1:
			sum += y*math.Log(y/p) - y + p
		default:
			sum += l.tilt(p)*(p/(2-l.Power)+y/(l.Power-1)) - y*l.tilt(y)/((l.Power-1)*(2-l.Power))
		}
	}
	return 2 * sum
}

// Gradient implements Objective.
func (l Tweedie) Gradient(dst, predictions, targets []float64) {
	for i, p := range predictions {
		dst[i] = l.tilt(p) * (p - targets[i])
	}
}

// Curvature implements Objective.
func (l Tweedie) Curvature(predictions, targets []float64) (sum float64) {
	if targets == nil {
		targets = predictions
	}
	for k, p := range predictions {
		sum += l.tilt(p) * ((2-l.Power)*p + (l.Power-1)*targets[k])
	}
	return sum
}

// dilution returns the number of rows that tell as much as one of an ordinary table. Where most
// targets are near zero, a few rows have all that there is to learn from. (Σy)²/Σy² counts
// those, and each is worth four rows, as a row of a rare class is against one of two even ones.
func dilution(p *survey.Pool, outputs []Output) (float64, error) {
	sums := make([]float64, 2*len(outputs))
	for i := range p.Sample.Len() {
		for k, o := range outputs {
			part := p.RowShare(i) * o.Encode(p.Sample.T.Data[i*p.Sample.T.Stride+k])
			sums[2*k] += part
			sums[2*k+1] += part * part
		}
	}
	err := p.Sum(sums)
	var telling float64
	for k := range outputs {
		if sums[2*k+1] > 0 {
			telling += 4 * sums[2*k] * sums[2*k] / sums[2*k+1]
		}
	}
	return max(float64(p.Sampled)/max(telling, 1), 1), err
}
