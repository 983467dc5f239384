package main

import (
	"github.com/golearnelm/elm/dataset"
	"github.com/golearnelm/elm/sparsemodel"
)

// optionsFor returns the options that read a file as the model's was read, with a column
// of weights if one is named.
func optionsFor(m *sparsemodel.Model, weights string) []dataset.Option {
	schema := schemaOf(m)
	schema.Weights = weights
	return []dataset.Option{dataset.ForModel(schema), dataset.Missing(m.Reading().Missing...), dataset.UsedIndexes()}
}

func schemaOf(m *sparsemodel.Model) dataset.Schema {
	r := m.Reading()
	schema := dataset.Schema{DecimalComma: r.DecimalComma, Grouped: r.Grouped, ExtraColumns: r.ExtraColumns, NoteRows: r.NoteRows}
	field := func(name string, categories []string) dataset.Field {
		return dataset.Field{Name: name, Categorical: len(categories) > 0, Categories: categories, DateFormat: r.Dates[name], Unit: r.Units[name]}
	}
	for j, f := range m.Features() {
		schema.Features = append(schema.Features, field(f.Name, f.Categories))
		schema.Features[j].Text = m.Scored(j) && len(f.Categories) > 0
	}
	classes := m.Classes()
	if m.NumericClasses() {
		classes = nil
	}
	for k, name := range m.Targets() {
		if m.MultiLabel() { // as categories, they may be in any words for yes and no
			classes = []string{m.YesNo()[k].No, m.YesNo()[k].Yes}
		}
		schema.Targets = append(schema.Targets, field(name, classes))
	}
	return schema
}
