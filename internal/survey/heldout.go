package survey

import (
	"context"
	"math"
	"slices"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/data/table"
	"github.com/golearnelm/elm/internal/encode"
)

// HeldOut is some of a rank's rows, with the scores of fits that did not see them.
type HeldOut struct {
	Block
	Scores dense.Matrix
}

// Plus returns the targets, weights and scores of the rows of both. h may be nil.
func (h *HeldOut) Plus(o *HeldOut) *HeldOut {
	if h == nil {
		return o
	}
	return &HeldOut{Block{T: stack(h.T, o.T), W: slices.Concat(h.W, o.W)}, stack(h.Scores, o.Scores)}
}

// A Score measures held-out predictions.
type Score struct {
	// Loss is the mean squared error of the encoded targets. Choices are made on
	// it, since it is smoother than an error rate.
	Loss float64
	// Figure is a classifier's accuracy or micro F1, or a regressor's RMSE or own loss, in the units of the data.
	Figure float64
	// Rows is the number of rows behind the score.
	Rows int
}

// Evaluate scores the held-out rows of all ranks.
func (s *Set) Evaluate(ctx context.Context, held *HeldOut) (Score, error) {
	if s.Schema.Task() == table.MultiLabel {
		return s.evaluateLabels(ctx, held)
	}
	classes, outputs := len(s.Schema.Classes), float64(s.Schema.Outputs())
	var loss, figure, weight float64
	for i, w := range held.W {
		t, scores := dense.Row(held.T, i), dense.Row(held.Scores, i)
		for k := range t {
			e := scores[k] - t[k]
			loss += w * e * e / outputs
			if classes == 0 {
				figure += w * e * e * s.Schema.Scale[k] * s.Schema.Scale[k] / outputs
			}
		}
		if classes > 0 && encode.Decide(scores, classes) == encode.Decide(t, classes) {
			figure += w
		}
		weight += w
	}
	sums := []float64{loss, figure, weight, float64(held.Len())}
	if err := s.Group.AllReduce(ctx, sums); err != nil {
		return Score{}, err
	}
	score := Score{Loss: sums[0] / sums[2], Figure: sums[1] / sums[2], Rows: int(sums[3])}
	if classes == 0 {
		score.Figure = math.Sqrt(score.Figure)
	}
	if !(score.Loss <= math.MaxFloat64) {
		score.Loss = math.MaxFloat64
	}
	return score, nil
}
