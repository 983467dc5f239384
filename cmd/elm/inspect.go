package main

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/golearnelm/elm/dataset"
	"github.com/golearnelm/elm/internal/data/table"
	"github.com/golearnelm/elm/sparsemodel"
)

func (a *app) inspectCommand() *cobra.Command {
	cmd := newCommand("inspect MODEL", "Show a model's origin, neurons, settings, features and classes", func(_ context.Context, args []string) error {
		m, err := sparsemodel.Load(args[0])
		if err != nil {
			return err
		}
		return a.print(newInspection(m))
	})
	a.addJSONFlag(cmd)
	return cmd
}

// A modelSummary is what train and inspect both tell of a model.
type modelSummary struct {
	Model    string            `json:"model"`
	Task     table.Task        `json:"task"`
	Targets  []string          `json:"targets"`
	Classes  int               `json:"classes"`
	Neurons  int               `json:"neurons"`
	Settings map[string]string `json:"settings"`
	autoChoice
}

func newModelSummary(m *sparsemodel.Model) modelSummary {
	s := modelSummary{Task: table.TaskOf(m), Targets: m.Targets(), Classes: len(m.Classes()), Neurons: m.Neurons(), Settings: map[string]string{}}
	maps.Copy(s.Settings, m.Settings())
	s.Model = s.Settings["method"]
	delete(s.Settings, "method")
	return s
}

func (s *modelSummary) writeHead(p *page) {
	p.row("model", s.Model)
	s.writeReason(p)
	task := s.Task.String() + " " + strings.Join(s.Targets, ", ")
	if s.Task == table.Classification {
		task += " (" + count(s.Classes, "class") + ")"
	}
	p.row("task", task)
	if threshold, err := parseFloat(s.Settings["threshold"]); err == nil {
		p.row("predicts", fmt.Sprintf("%s from a probability of %v", s.Settings["positive"], number(threshold)))
	}
	if hidden := s.Settings["hidden_neurons"]; hidden != "" && hidden != strconv.Itoa(s.Neurons) {
		p.row("neurons", fmt.Sprintf("%d of %s", s.Neurons, hidden))
	} else {
		p.row("neurons", s.Neurons)
	}
}

type inspection struct {
	modelSummary
	Origin   *origin   `json:"origin,omitempty"`
	Labels   []string  `json:"labels,omitempty"`
	Features int       `json:"features"`
	Columns  []feature `json:"columns"`
	Missing  []string  `json:"missing_words,omitempty"`
}

type feature struct {
	Name       string       `json:"name"`
	Type       dataset.Kind `json:"type"`
	Values     []string     `json:"values,omitempty"`
	DateFormat string       `json:"date_format,omitempty"`
	Unit       string       `json:"unit,omitempty"`
}

func newInspection(m *sparsemodel.Model) *inspection {
	r := m.Reading()
	s := &inspection{modelSummary: newModelSummary(m), Labels: m.Classes(), Missing: r.Missing}
	for j, f := range m.Features() {
		kind := dataset.Numeric
		switch {
		case len(f.Categories) > 0 && m.Scored(j):
			kind = dataset.Text
		case len(f.Categories) > 0:
			kind = dataset.Categorical
		case r.Dates[f.Name] != "":
			kind = dataset.Date
		}
		s.Columns = append(s.Columns, feature{f.Name, kind, f.Categories, r.Dates[f.Name], r.Units[f.Name]})
	}
	s.Features, s.Origin = len(s.Columns), newOrigin(m)
	return s
}

func (s *inspection) write(p *page) {
	s.writeHead(p)
	s.Origin.write(p)
	p.row("features", s.Features)
	if len(s.Labels) > 0 {
		p.row("classes", strings.Join(s.Labels, ", "))
	}
	if len(s.Missing) > 0 {
		p.row("missing words", strings.Join(s.Missing, ", "))
	}
	p.row()
	p.row("setting", "value")
	for _, name := range slices.Sorted(maps.Keys(s.Settings)) {
		p.row(name, s.Settings[name])
	}
	p.row()
	p.row("feature", "type")
	for _, f := range s.Columns {
		p.row(f.Name, strings.TrimSpace(typeText(f.Type, len(f.Values))+" "+f.DateFormat+f.Unit))
	}
}
