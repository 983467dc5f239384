package sparsemodel

import (
	"fmt"
	"math"
	"slices"
	"unsafe"

	"github.com/golearnelm/elm/internal/data/cell"
	"github.com/golearnelm/elm/internal/encode/lexicon"
)

// A Reading is how the cells of the training file were written, and so how the
// model understands later ones. An estimator takes it from a grid of package
// dataset. The zero value stands for plain numbers and categories.
type Reading struct {
	// Missing has words for a missing value, besides the usual blank, "?", "NA",
	// "null" and the like.
	Missing []string
	// DecimalComma tells that 1.5 was written "1,5".
	DecimalComma bool
	// Grouped tells that the other mark stood between thousands.
	Grouped bool
	// Dates has the pattern of each date column, in ARFF's notation. In a row, a date
	// is the days since 30 December 1899, at the hour that was written. A pattern that ends in
	// " (UTC)" applies the offsets, as those of format versions 1 and 2 do.
	Dates map[string]string
	// Units has the unit of each column whose numbers had one, such as "kg" or "%".
	Units map[string]string
	// ExtraColumns tells that the file also had columns that the model does not use.
	ExtraColumns bool
	// NoteRows tells that the file had rows of units or notes below its header.
	NoteRows bool
	// Quoted names the columns of numbers that were strings in structs, as [Bind] then allows.
	Quoted []string
}

func (r Reading) clone() Reading { return Reading(cell.Readings(r).Clone()) }

// Reading returns how the model understands the text of a cell.
func (m *Model) Reading() Reading { return m.parts().Reading.clone() }

// A field reads the text of one feature.
type field struct {
	name       string
	reading    *cell.Reading
	categories *cell.Categories // nil for numbers and dates
	scorer     *lexicon.Scorer  // nil unless the categories are scored
	position   int
}

func newFields(s *Spec, scorer *lexicon.Scorer) []field {
	readings, fields := cell.Readings(s.Reading), make([]field, len(s.columns()))
	plain := new(readings.Of("")) // Wide models have few other readings.
	plain.Unit, plain.Dates = "", cell.Pattern{}
	for j, f := range s.columns() {
		fields[j] = field{name: f.Name, reading: plain, position: j}
		if readings.Units[f.Name] != "" || readings.Dates[f.Name] != "" || slices.Contains(readings.Quoted, f.Name) {
			fields[j].reading = new(readings.Of(f.Name))
		}
		if len(f.Categories) > 0 {
			fields[j].categories = new(cell.NewCategories(f.Categories))
		}
		if len(f.Categories) > 0 && scorer.Reads(j) {
			fields[j].scorer = scorer
		}
	}
	return fields
}

// read returns the cell for a text, and whether that is an unseen category. It stores the
// cells of any words in the row.
func (f field) read(row []float64, text string) (v float64, unseen bool, err error) {
	if f.scorer != nil {
		v, unseen = f.readScored(row, text)
		return v, unseen, nil
	}
	if f.categories != nil {
		v, unseen = f.reading.Category(*f.categories, text)
		return v, unseen, nil
	}
	if v, err = f.reading.Number(unsafe.Slice(unsafe.StringData(text), len(text))); err != nil { // It only reads.
		err = fmt.Errorf("%s %w", cell.Quote(text), err)
	}
	return v, false, err
}

// Category returns the cell for a category of the feature at the given position,
// as [Model.Row] finds it. For one that training did not see, that is NaN: it
// counts as missing. A code that is [Model.Scored] always has a cell. A text with words has
// one only if it is among the Categories; [Model.SetText] takes any.
func (m *Model) Category(feature int, text string) float64 {
	if m.empty() || feature < 0 || feature >= len(m.fields) || m.fields[feature].categories == nil {
		return math.NaN()
	}
	index, _, _ := m.fields[feature].read(nil, text)
	return index
}
