// Package objective has the losses that a network is trained on, each in a file of its own.
// The refined layer, direct links, early stopping and pruning know a loss only as an
// [Objective].
package objective

import (
	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/survey"
)

// An Objective says what a network's scores mean, and how far they are from the targets.
type Objective interface {
	// Start returns the objective in the units that suit the pooled targets, with the best
	// constant scores. The other methods work in those units.
	Start(*survey.Pool) (*Scaled, error)
	// Link replaces the scores of any number of whole rows by their predictions.
	Link(scores []float64)
	// Value returns one row's deviance: twice its loss, which is 0 for a perfect prediction.
	// Held-out rows are judged by it.
	Value(predictions, targets []float64) float64
	// Gradient stores the derivatives of the loss by the scores, for any number of whole
	// rows. dst may be predictions.
	Gradient(dst, predictions, targets []float64)
	// Curvature returns the second derivative of one row's loss by its scores, summed over
	// them. If targets is nil, it is that to expect of a row with these predictions.
	Curvature(predictions, targets []float64) float64
}

// A Scaled objective has been fitted to its targets.
type Scaled struct {
	Objective
	Outputs []Output
	// ScoreSize is the usual size of a score, which scales the output weights.
	ScoreSize float32
	// Classes tells that a model keeps the scores as they are, to decide on. Otherwise it
	// gives the predictions.
	Classes bool
	// Relative tells that only the differences among a row's scores matter.
	Relative bool
	// Logarithmic tells that a score is the logarithm of its prediction.
	Logarithmic bool
	// KeepsTotals asks that a trained network be corrected by [Scaled.Balance], and a Level
	// above 0 that it be by [Scaled.Align].
	KeepsTotals bool
	Level       float64
	// Dilution, if above 1, is the number of rows that tell as much as one of an ordinary table.
	Dilution float64
	// Erratic tells that the gradients stay large near the optimum, so that steps must be shorter.
	// Their noise then does part of the work of the weights' decay.
	Erratic bool
}

// An Output is one target, and its score.
type Output struct {
	// Target takes a target or a prediction from the units of training to those of the data,
	// and Score does so for a score.
	Target, Score Units
	// Start is the best constant score.
	Start float64
}

// Units turn a standard value v into Offset + Scale·v.
type Units struct{ Offset, Scale float64 }

func (u Units) restore(v float64) float64 { return v*u.Scale + u.Offset }

var unchanged = Units{Scale: 1}

// Encode returns a target of the data in the units of training.
func (o Output) Encode(y float64) float64 {
	const most = 1e6 // so that a row outside the sample cannot overflow float32
	return min(max((y-o.Target.Offset)/o.Target.Scale, -most), most)
}

// means returns the weighted mean of a power of each encoded target.
func means(p *survey.Pool, outputs []Output, power int) ([]float64, error) {
	return p.Means(func(k int, y float64) float64 {
		encoded, product := outputs[k].Encode(y), 1.0
		for range power {
			product *= encoded
		}
		return product
	})
}

// Restore takes output weights, which have a column for each output, and their intercepts
// to the units of the data.
func (s *Scaled) Restore(b dense.Matrix, intercept []float64) {
	for k, o := range s.Outputs {
		for j := range b.Rows {
			dense.Row(b, j)[k] *= o.Score.Scale
		}
		intercept[k] = o.Score.restore(intercept[k])
	}
}

// Publish replaces scores of training by what the restored model gives for their rows.
func (s *Scaled) Publish(scores dense.Matrix) {
	if s.Classes {
		return
	}
	s.Link(scores.Data)
	for k, o := range s.Outputs {
		units := o.Target
		if o.Score.Scale == 0 { // the target is a constant
			units.Scale = 0
		}
		for i := range scores.Rows {
			dense.Row(scores, i)[k] = units.restore(dense.Row(scores, i)[k])
		}
	}
}

// squaredDistance is the deviance of the squared loss, and for probabilities the Brier score.
func squaredDistance(predictions, targets []float64) (sum float64) {
	for k, p := range predictions {
		sum += (p - targets[k]) * (p - targets[k])
	}
	return sum
}
