package golearnelm

import (
	"fmt"
	"slices"

	"github.com/golearnelm/elm/internal/data/advice"
	"github.com/golearnelm/elm/internal/train"
)

// MonotoneSettings fix the way in which a refined estimator's predictions move with some numeric
// features, whatever the others are. They hold for every target or label. With two classes they
// hold for the probability of the Positive one, or else of the second of the model's classes.
type MonotoneSettings struct {
	// Increasing names the features whose rise never lowers a prediction.
	Increasing []string
	// Decreasing names those whose rise never raises one.
	Decreasing []string
}

// monotone checks and records the directions of a refined estimator.
func (r *recipe) monotone(s MonotoneSettings) {
	for _, name := range s.Increasing {
		if r.err == nil && slices.Contains(s.Decreasing, name) {
			r.err = advice.Errorf("both %v and %v name %q", setting("Increasing"), setting("Decreasing"), name)
		}
	}
	for key, names := range map[string][]string{"increasing": s.Increasing, "decreasing": s.Decreasing} {
		if len(names) > 0 {
			r.record(key, fmt.Sprintf("%q", names))
		}
	}
	r.Rules.Quantities = slices.Concat(r.Rules.Quantities, s.Increasing, s.Decreasing)
	r.Monotone = train.Monotone{Increasing: slices.Clone(s.Increasing), Decreasing: slices.Clone(s.Decreasing)}
}
