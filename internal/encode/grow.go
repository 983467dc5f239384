package encode

import (
	"slices"

	"github.com/golearnelm/elm/internal/data/table"
)

// WithCategories returns the encoder that also has the categories of the given
// columns, or e if it has them all. The input of a new category is on for its own
// rows, and 0 for all others, so earlier rows keep the inputs that they had.
func (e *Encoder) WithCategories(columns []table.Column, on float64) (*Encoder, error) {
	more := make(map[string][]string)
	for _, c := range columns {
		if len(c.Categories) > 0 {
			more[c.Name] = c.Categories
		}
	}
	var features []Feature
	for j, f := range e.features {
		added := slices.DeleteFunc(slices.Clone(more[f.Name]), func(text string) bool {
			_, known := slices.BinarySearch(f.Categories, text)
			return known
		})
		if len(added) == 0 || len(f.Categories) == 0 && !f.Blank() || len(f.Tables) > 0 {
			continue
		}
		if features == nil {
			features = slices.Clone(e.features)
		}
		features[j] = f.withCategories(added, on)
	}
	if features == nil {
		return e, nil
	}
	return New(features)
}

// Blank reports whether a feature had no value to learn from, not even of which kind
// it is.
func (f Feature) Blank() bool {
	return len(f.Categories) == 0 && len(f.Scale) == 1 && f.Scale[0] == 0 && f.Offset[0] == 0
}

func (f Feature) withCategories(added []string, on float64) Feature {
	wider := f
	wider.Categories = slices.Sorted(slices.Values(slices.Concat(f.Categories, added)))
	wider.Fill, wider.Offset, wider.Scale = nil, nil, nil
	for _, text := range wider.Categories {
		fill, offset, scale := 0.0, 0.0, on
		if k, known := slices.BinarySearch(f.Categories, text); known {
			fill, offset, scale = f.Fill[k], f.Offset[k], f.Scale[k]
		}
		wider.Fill, wider.Offset, wider.Scale = append(wider.Fill, fill), append(wider.Offset, offset), append(wider.Scale, scale)
	}
	return wider
}

// An InputName tells an input from the others, wherever it lies in the row.
type InputName struct {
	Feature, Category string
	// Part counts the inputs of a numeric feature from 1. It is 0 for a category.
	Part int
}

// InputNames returns the name of each input.
func (e *Encoder) InputNames() []InputName {
	names := make([]InputName, 0, e.inputs)
	for _, n := range e.numeric {
		names = append(names, InputName{Feature: e.features[n.column].Name, Part: 1})
	}
	for _, x := range e.expanded {
		f := e.features[x.column]
		for k := range x.width {
			if len(f.Categories) > 0 && len(f.Tables) == 0 {
				names = append(names, InputName{Feature: f.Name, Category: f.Categories[k]})
			} else {
				names = append(names, InputName{Feature: f.Name, Part: k + 1})
			}
		}
	}
	return names
}
