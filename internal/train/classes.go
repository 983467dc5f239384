package train

import (
	"github.com/golearnelm/elm/internal/assess/calibrate"
	"github.com/golearnelm/elm/internal/data/advice"
	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/encode"
)

func (l learnt) link() calibrate.Link {
	return calibrate.Link{Sharpness: l.sharpness, Knee: l.knee, Steepening: l.steepening}
}

// rare reports whether the rows have a rare class.
func (r *run) rare() bool { return calibrate.HasRareClass(r.shares) }

// fitLink calibrates a classifier's probabilities on its held-out scores.
func (r *run) fitLink(c *candidate) error {
	held, group, classes := c.held, r.Input.Group, len(r.schema.Classes)
	sharpness, err := calibrate.Fit(r.ctx, group, held.Scores, held.T, held.W, classes)
	link := calibrate.Link{Sharpness: sharpness}
	if err == nil && r.rare() {
		link, err = link.FitKnee(r.ctx, group, held.Scores, held.T, held.W, classes)
	}
	c.sharpness, c.knee, c.steepening = link.Sharpness, link.Knee, link.Steepening
	return err
}

// noteUnpredicted names a class that a candidate hardly predicts for its held-out rows.
func (r *run) noteUnpredicted(c *candidate) error {
	const leastRows, hardly = 5, 20 // of the class; and it is predicted for under one in so many
	classes := len(r.schema.Classes)
	if c.held == nil || classes < 2 || r.Decision.Threshold > 0 || r.Decision.BestF1 {
		return nil
	}
	counts := make([]float64, 2*classes)
	actual, predicted := counts[:classes], counts[classes:]
	for i := range c.held.Len() {
		actual[encode.Decide(dense.Row(c.held.T, i), classes)]++
		predicted[encode.Decide(dense.Row(c.held.Scores, i), classes)]++
	}
	err := r.Input.Group.AllReduce(r.ctx, counts)
	for k, label := range r.schema.Classes {
		if actual[k] >= leastRows && hardly*predicted[k] < actual[k] {
			r.note("the class %q is never predicted, or hardly ever (%.0f times for %.0f held-out rows of it), as another is likelier; rank the rows by its probability, or use %v, or for two classes %v",
				label, predicted[k], actual[k], advice.Setting("Balanced"), advice.Setting("Threshold"))
			break
		}
	}
	return err
}
