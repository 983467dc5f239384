package refine

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/method/trainer"
)

// scoutScores returns the mean scores of a trial's scouts for the listed rows.
func (f *fit) scoutScores(t *trainer.Trial, list []int32) dense.Matrix {
	scores := t.Scouts[0].Scores(f.Data, list)
	floats.Add(scores.Data, t.Scouts[1].Scores(f.Data, list).Data)
	floats.Scale(0.5, scores.Data)
	return scores
}

// heldLosses returns the weighted loss of each row that some trials hold out, given a way to score
// those of each.
func (f *fit) heldLosses(trials []*trainer.Trial, score func(trial int) dense.Matrix) (losses []float64) {
	for k, t := range trials {
		scores := score(k)
		f.Objective.Link(scores.Data)
		for i, row := range t.Held {
			targets := f.Data.Targets[int(row)*scores.Cols:][:scores.Cols]
			losses = append(losses, t.Shares[i]*f.Objective.Value(dense.Row(scores, i), targets))
		}
	}
	return losses
}

// scoutLosses is heldLosses for the scouts of the first so many trials.
func (f *fit) scoutLosses(trials int) []float64 {
	return f.heldLosses(f.trials[:trials], func(k int) dense.Matrix { return f.scoutScores(f.trials[k], f.trials[k].Held) })
}

// A comparison is of two models' losses on the same held-out rows of all ranks.
type comparison struct {
	before, after float64
	// deviation is the standard error of their difference.
	deviation float64
}

// compare takes the weighted losses of this rank's rows.
func (f *fit) compare(before, after []float64) (comparison, error) {
	apart := floats.Distance(before, after, 2)
	sums := []float64{floats.Sum(before), floats.Sum(after), apart * apart}
	err := f.Sum(sums)
	return comparison{sums[0], sums[1], math.Sqrt(sums[2])}, err
}

// gains reports whether the second model is better by a share of the loss, and beyond chance. One
// that halves the loss is, even if it owes that to a few rows.
func (c comparison) gains(share float64) bool {
	const deviations = 2
	return c.before-c.after > max(share*c.before, min(deviations*c.deviation, c.before/2))
}
