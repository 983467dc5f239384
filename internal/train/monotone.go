package train

import (
	"slices"

	"github.com/golearnelm/elm/internal/data/advice"
	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/encode"
	"github.com/golearnelm/elm/internal/method/refine"
	"github.com/golearnelm/elm/internal/method/trainer"
	"github.com/golearnelm/elm/sparsemodel"
)

// Monotone names the numeric features with which every prediction only rises, and those with
// which it only falls. No name is in both lists. Only [Refined] takes any.
type Monotone struct{ Increasing, Decreasing []string }

// directions returns the way in which the scores may move with each of the schema's features. It
// is nil if all are free.
func (r *run) directions() ([]trainer.Direction, error) {
	if len(r.Monotone.Increasing)+len(r.Monotone.Decreasing) == 0 {
		return nil, nil
	}
	features := r.schema.Encoder.Features()
	directions := make([]trainer.Direction, len(features))
	rising, err := r.risingScores()
	if err != nil {
		return nil, err
	}
	set := func(setting advice.Setting, names []string, d trainer.Direction) error {
		for _, name := range names {
			j := slices.IndexFunc(features, func(f encode.Feature) bool { return f.Name == name })
			switch {
			case len(r.schema.Classes) > 2:
				return advice.Errorf("%v is for numbers or for two classes, but %q has %d classes", setting, r.schema.Targets[0], len(r.schema.Classes))
			case j < 0:
				return advice.Errorf("%v names %q, which is not a feature", setting, name)
			case len(features[j].Categories) > 0:
				return advice.Errorf("%v names %q, which has categories; only numbers and dates have an order", setting, name)
			case name == r.Input.Exposure:
				return advice.Errorf("%v names %q, but a prediction is already in proportion to its exposure", setting, name)
			}
			directions[j] = d
		}
		return nil
	}
	if err := set("Increasing", r.Monotone.Increasing, rising); err != nil {
		return nil, err
	}
	return directions, set("Decreasing", r.Monotone.Decreasing, -rising)
}

// risingScores returns the way in which the scores move as the predictions rise. Two classes share
// a score, which rises with the probability of the second.
func (r *run) risingScores() (trainer.Direction, error) {
	positive, err := r.positive()
	if positive == 0 {
		return trainer.Decreasing, err
	}
	if positive < 0 && len(r.schema.Classes) == 2 {
		r.note("the monotone columns act on the probability of %q; for that of %q, name it with %v", r.schema.Classes[1], r.schema.Classes[0], advice.Setting("Positive"))
	}
	return trainer.Increasing, err
}

// inputDirections is directions for each of the schema's inputs.
func (r *run) inputDirections() ([]trainer.Direction, error) {
	directions, err := r.directions()
	if directions == nil || err != nil {
		return nil, err
	}
	return dense.Pick(directions, r.schema.Encoder.Owners()), nil
}

// keepDirections is the preparation that gives the columns their directions. A date that has one
// is a plain number, since its cycles would lead both ways.
func (Refined) keepDirections(r *run, job *refine.Job) (addition, error) {
	directions, err := r.directions()
	if directions == nil || err != nil {
		return addition{}, err
	}
	var names []string
	for j := range job.Columns {
		c := &job.Columns[j]
		c.Direction = directions[c.Order]
		if c.Direction != trainer.Free {
			c.Date, names = false, append(names, c.Name)
		}
	}
	return addition{spec: func(s *sparsemodel.Spec) { s.Monotone = names }}, nil
}
