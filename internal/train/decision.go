package train

import (
	"math"

	"github.com/golearnelm/elm/internal/assess/metric"
	"github.com/golearnelm/elm/internal/data/advice"
	"github.com/golearnelm/elm/internal/data/cell"
	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/data/table"
	"github.com/golearnelm/elm/internal/encode"
)

// A Decision says when a classifier of two classes predicts the positive one.
type Decision struct {
	// Positive is empty if the classes have no such roles.
	Positive string
	// Threshold is the least probability, or 0 for the likelier class.
	Threshold float64
	// BestF1 has the threshold chosen on held-out rows.
	BestF1 bool
}

// positive returns the index of the positive class. It is −1 if none is named, or if an
// update has yet to bring the second class.
func (r *run) positive() (int, error) {
	if _, updatable := r.Method.(summable); r.Decision.Positive == "" || updatable && len(r.schema.Classes) == 1 {
		return -1, nil
	}
	classes, setting := r.schema.Classes, advice.Setting("Positive")
	k := cell.NewCategories(classes).Find(r.schema.Label(r.Decision.Positive))
	switch {
	case r.schema.Task() == table.MultiLabel:
		return k, advice.Errorf("%v is for one class column, not for several labels", setting)
	case len(classes) != 2:
		return k, advice.Errorf("%v is for two classes, but %q has %d in the training rows", setting, r.schema.Targets[0], len(classes))
	case k < 0:
		return k, advice.Errorf("%v names %q, but the classes are %q and %q", setting, r.Decision.Positive, classes[0], classes[1])
	}
	return k, nil
}

// decide gives a calibrated candidate its decision. Without held-out rows to choose a
// threshold on, it keeps the one that it has.
func (r *run) decide(c *candidate) error {
	positive, err := r.positive()
	if err != nil || positive < 0 {
		c.positive, c.threshold = "", 0
		return err
	}
	c.positive = r.schema.Classes[positive]
	if !r.Decision.BestF1 {
		c.threshold = r.Decision.Threshold
		return nil
	}
	if c.held != nil {
		tally, err := r.tally(c, positive)
		if err != nil {
			return err
		}
		for ranking := range tally.Rankings() {
			c.threshold, _ = ranking.BestF1()
			c.threshold = max(c.threshold, math.SmallestNonzeroFloat64) // 0 would mean none
		}
	}
	if c.threshold == 0 && !r.continues {
		return advice.Errorf("there are no held-out rows of both classes to choose %v on; give a number", advice.Setting("Threshold"))
	}
	return nil
}

// noteUndecided tells if a candidate lacks the decision that was asked for.
func (r *run) noteUndecided(c *candidate) {
	switch {
	case r.Decision.Positive != "" && c.positive == "":
		r.note("the rows have only one class, so %v has no effect until an update brings the other", advice.Setting("Positive"))
	case r.Decision.BestF1 && c.threshold == 0:
		r.note("there are too few held-out rows to choose %v on, so the likelier class is predicted until updates bring more", advice.Setting("Threshold"))
	}
}

// tally returns the held-out probabilities of all ranks. Ranks exchange only counts,
// on a grid of probabilities that is finest near 0 and 1.
func (r *run) tally(c *candidate, positive int) (*metric.Probabilities, error) {
	const steps = 512
	tally, counts := metric.NewProbabilities(2, positive), make([]float64, 2*(steps+1))
	probabilities := c.link().Batch(c.held.Scores, 2)
	for i := range probabilities.Rows {
		class, p := encode.Decide(dense.Row(c.held.T, i), 2), dense.Row(probabilities, i)
		weight := c.held.W[i] / r.schema.ClassWeights[class] // those shape the training, and count no rows
		if r.Input.Group.Size() == 1 {
			tally.Add(class, p, weight)
		} else {
			step := int(math.Round(steps * math.Acos(1-2*p[1]) / math.Pi))
			counts[2*step+class] += weight
		}
	}
	err := r.Input.Group.AllReduce(r.ctx, counts)
	for cell, count := range counts {
		second := (1 - math.Cos(math.Pi*float64(cell/2)/steps)) / 2
		tally.Add(cell%2, []float64{1 - second, second}, count)
	}
	return tally, err
}
