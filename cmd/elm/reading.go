package main

import (
	"encoding/json"
	"fmt"

	"github.com/golearnelm/elm/dataset"
	"github.com/golearnelm/elm/sparsemodel"
)

// readingKey is the entry of a model's settings that holds its reading, as JSON.
const readingKey = "reading"

// A reading is what is needed, beyond a model's columns, to give the cells of a
// later file the meaning that they had in the training file.
type reading struct {
	Missing      []string          `json:"missing,omitempty"`
	DecimalComma bool              `json:"decimal_comma,omitempty"`
	Dates        map[string]string `json:"dates,omitempty"` // the pattern by column
}

func newReading(s dataset.Summary, missing []string) reading {
	r := reading{missing, s.DecimalComma, make(map[string]string)}
	for _, c := range s.Columns {
		if c.DateFormat != "" {
			r.Dates[c.Name] = c.DateFormat
		}
	}
	return r
}

// storeIn returns the model with the reading among its settings. After an
// ordinary file that is the library's own model, byte for byte.
func (r reading) storeIn(m *sparsemodel.Model) (*sparsemodel.Model, error) {
	text, err := json.Marshal(r)
	if err != nil || string(text) == "{}" {
		return m, err
	}
	spec := m.Spec()
	spec.Settings[readingKey] = string(text)
	return sparsemodel.New(spec)
}

func readingOf(m *sparsemodel.Model) (r reading, err error) {
	if text, ok := m.Settings()[readingKey]; ok {
		if err := json.Unmarshal([]byte(text), &r); err != nil {
			return r, fmt.Errorf("the model's setting %q is damaged: %w", readingKey, err)
		}
	}
	return r, nil
}

// options returns the options that read a file for the model.
func (r reading) options(m *sparsemodel.Model) []dataset.Option {
	schema := dataset.Schema{DecimalComma: r.DecimalComma}
	field := func(name string, categories []string) dataset.Field {
		return dataset.Field{Name: name, Categorical: len(categories) > 0, Categories: categories, DateFormat: r.Dates[name]}
	}
	for _, f := range m.Features() {
		schema.Features = append(schema.Features, field(f.Name, f.Categories))
	}
	classes := m.Classes()
	if m.NumericClasses() {
		classes = nil
	}
	for _, name := range m.Targets() {
		schema.Targets = append(schema.Targets, field(name, classes))
	}
	return []dataset.Option{dataset.ForModel(schema), dataset.Missing(r.Missing...)}
}
