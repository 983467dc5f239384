package survey

import (
	"context"
	"fmt"
	"math"

	"github.com/golearnelm/elm/internal/data/advice"
	"github.com/golearnelm/elm/internal/data/cell"
	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/data/table"
)

// A classifier with several class columns has a label in each, which a row has or not.
// The pipeline takes those as unscaled numeric targets of ±1, with an intercept.

// takeLabels finds the labels' words, and returns the targets as they are then read.
func (in *Input) takeLabels(targets []table.Column) ([]table.Column, error) {
	if len(targets) > MaxClasses {
		return nil, fmt.Errorf("there are %d class columns, over the limit of %d", len(targets), MaxClasses)
	}
	if in.YesNo != nil && len(in.YesNo) != len(targets) {
		return nil, fmt.Errorf("there are %d class columns, but %d labels are known", len(targets), len(in.YesNo))
	}
	signs, words := make([]table.Column, len(targets)), make([]cell.YesNo, len(targets))
	for k, c := range targets {
		signs[k], words[k] = table.Column{Name: c.Name, Target: true}, cell.YesNoOf(c.Categories)
	}
	if in.YesNo == nil {
		in.YesNo = words
	}
	return signs, nil
}

// forLabels completes the schema of several labels.
func (s *Schema) forLabels(words []cell.YesNo, rules Rules) error {
	if rules.Balanced || len(rules.ClassWeights) > 0 {
		return advice.Errorf("%v and %v are for one class column, but a row with several labels has no one class; weigh the rows instead",
			advice.Setting("ClassWeights"), advice.Setting("Balanced"))
	}
	s.YesNo, s.Intercept = words, true
	return nil
}

// evaluateLabels is [Set.Evaluate] for several labels. The figure is the micro F1.
func (s *Set) evaluateLabels(ctx context.Context, held *HeldOut) (Score, error) {
	var loss, right, either, weight float64
	for i, w := range held.W {
		scores := dense.Row(held.Scores, i)
		for k, t := range dense.Row(held.T, i) {
			loss += w * (scores[k] - t) * (scores[k] - t) / float64(len(scores))
			actual := w * (t + 1) / 2
			either += actual
			if scores[k] > 0 {
				right, either = right+actual, either+w
			}
		}
		weight += w
	}
	sums := []float64{loss, right, either, weight, float64(held.Len())}
	if err := s.Group.AllReduce(ctx, sums); err != nil {
		return Score{}, err
	}
	score := Score{Loss: sums[0] / sums[3], Rows: int(sums[4])}
	if sums[2] > 0 {
		score.Figure = 2 * sums[1] / sums[2]
	}
	if !(score.Loss <= math.MaxFloat64) {
		score.Loss = math.MaxFloat64
	}
	return score, nil
}
