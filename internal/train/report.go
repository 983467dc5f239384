package train

import (
	"fmt"
	"maps"

	"github.com/golearnelm/elm/internal/data/advice"
	"github.com/golearnelm/elm/internal/data/cell"
	"github.com/golearnelm/elm/internal/encode"
	"github.com/golearnelm/elm/internal/survey"
	"github.com/golearnelm/elm/optim"
)

// A Report tells how a fit went. golearnelm.Report documents the fields.
type Report struct {
	Rows, HiddenNeurons, Shards int
	Scaling                     encode.Scaling
	Mode                        Mode
	Memory                      float64 // the bytes of the plan
	Chosen
	Score survey.Score
	// Solver is the final solver's account, without its weights.
	Solver optim.Result
	Notes  []*advice.Message
}

// Chosen are the settings that a search can choose. Those that a method lacks are 0.
type Chosen struct{ WeightScale, Gamma, C, Lambda1 float64 }

func (r *run) note(format string, values ...any) {
	r.report.Notes = append(r.report.Notes, advice.Notef(format, values...))
}

// reportSurvey reports on the data, and on what in it would spoil a fit.
func (r *run) reportSurvey() {
	found := r.survey
	r.report.Rows, r.shares = found.Total, found.Shares
	if classes := len(r.schema.Classes); classes > 20 && 2*classes > found.Total {
		r.note("%q has %d classes in only %d rows; for a quantity, use a regressor", r.schema.Targets[0], classes, found.Total)
	}
	if len(found.Counters) > 0 {
		r.note("the model does not use %s, which only numbers the rows; if it is a quantity, name it in %v, or in %v",
			cell.QuoteList(found.Counters), advice.Setting("dataset.AsNumeric"), advice.Setting("TimeColumn"))
	}
	r.noteTargets()
	switch {
	case len(found.Awkward) > 0:
		r.note("extreme values, rounding noise or telling blanks in %s are encoded to suit; to prevent that, name a %v",
			cell.QuoteList(found.Awkward), advice.Setting("Scaling"))
		r.Record = maps.Clone(r.Record)
		r.Record["scaling"] = "auto"
	case r.Rules.Scaling == encode.Robust:
		r.Rules.Scaling = encode.Standardised
	}
	r.report.Scaling = r.Rules.Scaling
}

// A Record is the settings as text, for people to read in a model and for ranks to
// compare. No fit depends on it.
type Record map[string]string

// with returns the record with the chosen settings in place of "auto".
func (r Record) with(c Chosen) Record {
	r = maps.Clone(r)
	for name, value := range map[string]float64{"weight_scale": c.WeightScale, "gamma": c.Gamma, "c": c.C, "lambda1": c.Lambda1} {
		if r[name] == "auto" {
			r[name] = fmt.Sprint(value)
		}
		delete(r, name+"_grid")
	}
	return r
}

// resuming returns the record with an earlier fit's entries for all that its
// statistics fix.
func (r Record) resuming(first Record) Record {
	r = maps.Clone(r)
	for _, name := range []string{"seed", "given_layer", "scaling", "calendar", "hidden_neurons", "activation", "weight_scale", "precision", "class_weights", "balanced", "intercept", "scale_targets"} {
		delete(r, name)
		if value, ok := first[name]; ok {
			r[name] = value
		}
	}
	return r
}
