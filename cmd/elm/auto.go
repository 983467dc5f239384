package main

import (
	"fmt"
	"slices"

	"github.com/golearnelm/elm/dataset"
	"github.com/golearnelm/elm/golearnelm"
	"github.com/golearnelm/elm/internal/data/cell"
	"github.com/golearnelm/elm/internal/data/table"
)

// narrow settles --model auto if a flag asks for what only the refined model has, or for what
// it lacks. The method that has that is grelm, or across ranks dgrelm.
func (m *modelFlags) narrow(otherwise *method) {
	for _, s := range settings {
		if m.has(s.flag) && refined.has(s) && !grelm.has(s) || s.flag == "loss" && m.lossOfQuantities() {
			m.choose(refined, "because of --"+s.flag)
		}
	}
	for _, s := range settings {
		neurons, _ := m.given[s.flag].(int)
		tooMany := s.flag == "neurons" && neurons > golearnelm.MaxRefinedNeurons
		if m.has(s.flag) && (tooMany || !refined.has(s) || refined.ignores(m, s.flag) != "") {
			m.choose(otherwise, "because of --"+s.flag)
		}
	}
}

// lossOfQuantities reports whether --loss names one that cannot classify.
func (m *modelFlags) lossOfQuantities() bool {
	return slices.Contains([]any{golearnelm.PoissonLoss, golearnelm.TweedieLoss, golearnelm.QuantileLoss}, m.given["loss"])
}

// choose settles --model auto, unless it is settled.
func (m *modelFlags) choose(chosen *method, reason string) {
	if m.method == nil {
		m.method, m.reason = chosen, reason
	}
}

// chooseFor settles --model auto by the size of the data.
func (m *modelFlags) chooseFor(s dataset.Summary) {
	isAuto := m.method == nil || m.reason != ""
	if isAuto && !m.has("calendar") && slices.ContainsFunc(s.Columns, isDateFeature) {
		m.given["calendar"] = true // as for the refined model, whichever is chosen
	}
	if m.has("loss") && taskOf(s) != table.Regression {
		m.choose(grelm, "because of --loss")
	}
	if s.Sparse {
		if budget, _ := m.given["max-neurons"].(int); budget > 0 && budget < outputsOf(s) {
			m.choose(grelm, "as --max-neurons leaves no neuron for the direct links of each output")
		}
		m.choose(refined, "as it links sparse inputs directly to the outputs")
	}
	features := 0
	for _, c := range s.Columns {
		if c.Role == dataset.RoleFeature && c.Reason == "" {
			features++
		}
	}
	rows := s.Rows - s.Unlabelled
	if !golearnelm.SuitsRefined(rows, features) {
		if rows >= leastSeriesRows*features && len(s.Classes) == 0 && !s.MultiLabel && m.hasTimes(s) {
			m.choose(refined, "as it can follow a series past its last date")
		}
		m.choose(grelm, fmt.Sprintf("as it suits a table of %s and %s", count(rows, "row"), count(features, "feature")))
	}
	m.choose(refined, "as the data is large enough to train the layer")
}

// leastSeriesRows is the number of rows for each feature from which a table with times may be series.
const leastSeriesRows = 8

// hasTimes reports whether a feature may order the rows in time.
func (m *modelFlags) hasTimes(s dataset.Summary) bool {
	return m.has("time") || slices.ContainsFunc(s.Columns, func(c dataset.Column) bool {
		return isDateFeature(c) || c.Role == dataset.RoleFeature && c.Kind == dataset.Numeric && cell.NamesYear(c.Name)
	})
}

func isDateFeature(c dataset.Column) bool {
	return c.Role == dataset.RoleFeature && c.Kind == dataset.Date
}

// outputsOf returns the number of a model's outputs. Two classes share one.
func outputsOf(s dataset.Summary) int {
	if len(s.Classes) > 2 {
		return len(s.Classes)
	}
	return len(targetsOf(s))
}

// An autoChoice is why --model auto took a model, and is empty if the model was named.
type autoChoice struct {
	Reason string `json:"model_reason,omitempty"`
}

func (c autoChoice) writeReason(p *page) {
	if c.Reason != "" {
		p.row("chosen", "by --model auto, "+c.Reason)
	}
}
