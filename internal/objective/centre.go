package objective

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/survey"
)

// Regularised and averaged networks miss the two things that a user checks first: that means add
// up to the real total, and that the stated share of new rows lies below a quantile. So a
// trained network is corrected for those.

// Totals have, for each output in turn, the weighted sums of some rows' targets and of their
// predictions, in the units of the data, and the weight of those above zero. Those of several
// ranks add up.
type Totals []float64

// NewTotals returns the totals of no rows.
func (s *Scaled) NewTotals() Totals { return make(Totals, 3*len(s.Outputs)) }

// Count adds a row, whose predictions and targets are in the units of training.
func (s *Scaled) Count(t Totals, predictions, targets []float64, weight float64) {
	for k, o := range s.Outputs {
		t[3*k] += weight * o.Target.restore(targets[k])
		if p := o.Target.restore(predictions[k]); p > 1e-12*o.Target.Offset { // the model has a floor
			t[3*k+1] += weight * p
			t[3*k+2] += weight
		}
	}
}

// Balance multiplies a network's predictions, so that their totals are those of the targets. Its
// output weights and intercepts are in the units of training. A network that gives only a part of
// each score is shifted instead.
func (s *Scaled) Balance(b dense.Matrix, intercept []float64, t Totals, partial bool) {
	for k, o := range s.Outputs {
		actual, predicted, weight := t[3*k], t[3*k+1], t[3*k+2]
		switch factor := actual / predicted; {
		case !(factor > 0 && factor <= math.MaxFloat64):
		case s.Logarithmic:
			intercept[k] += math.Log(factor)
		case partial:
			intercept[k] += (actual - predicted) / weight / o.Target.Scale
		default:
			for j := range b.Rows {
				dense.Row(b, j)[k] *= factor
			}
			intercept[k] = factor*intercept[k] + (factor-1)*o.Target.Offset/o.Target.Scale
		}
	}
}

// Align shifts the intercepts of a quantile and its held-out scores, so that the share Level of
// the held-out targets lies below those, or goes a part of the way. All are in the units of training.
func (s *Scaled) Align(p *survey.Pool, part float64, intercept []float64, scores, targets dense.Matrix, weights []float64) error {
	residuals := dense.Clone(targets)
	if q, ok := s.Objective.(Quantile); ok {
		q.sink(residuals.Data)
	}
	floats.Sub(residuals.Data, scores.Data)
	shifts, err := p.Quantiles(residuals, weights, s.Level)
	if err != nil {
		return err
	}
	floats.Scale(part, shifts)
	floats.Add(intercept, shifts)
	for i := range scores.Rows {
		floats.Add(dense.Row(scores, i), shifts)
	}
	return nil
}

// Noise returns the squared change of a score that would double a mean value of the objective.
// It is that value itself, if Curvature is known. For a quantile it follows from the density of
// Laplace's asymmetric distribution.
func (s *Scaled) Noise(value float64) float64 {
	if s.Level > 0 {
		return value * value / (2 * s.Level * (1 - s.Level))
	}
	return value / max(s.Dilution, 1)
}
