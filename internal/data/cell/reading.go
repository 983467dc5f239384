package cell

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"strings"
)

// A Reading is how the cells of a column were written in training, and so how
// later ones are read. The zero value stands for plain numbers or categories.
type Reading struct {
	Missing      []string // words besides the usual ones
	Unit         string
	Dates        Pattern
	DecimalComma bool
	Grouped      bool // the other mark stood between thousands
	ExtraColumns bool // the file had columns that were left out
	// Content tells of a column of text. A model does not keep it.
	Content  Content
	NoteRows bool // the file had rows of units or notes below its header
	Quoted   bool // the numbers were the strings of a struct's field
	// Quantity tells that the user named the column as numbers, so it is no mere counter. A model does not keep it.
	Quantity bool
	// Notices are what the reader noted of the whole file. A model does not keep them.
	Notices []string
}

// IsZero reports whether there is nothing to remember.
func (r Reading) IsZero() bool {
	return len(r.Missing)+len(r.Notices) == 0 && r.Unit == "" && r.Dates.IsZero() && !r.DecimalComma && !r.Grouped && !r.ExtraColumns && r.Content == Unsettled && !r.NoteRows && !r.Quoted && !r.Quantity
}

// Mark returns the decimal mark.
func (r Reading) Mark() byte {
	if r.DecimalComma {
		return ','
	}
	return '.'
}

// Explains reports whether training tells the meaning of a number such as "1,234",
// which has a value with either decimal mark.
func (r Reading) Explains(number []byte) bool {
	return r.Grouped || bytes.IndexByte(number, r.Mark()) >= 0
}

// Category returns the index of a cell among the known categories. For a missing
// cell it is that of [MissingIndex], or else NaN. For an unseen one it is [Unseen].
func (r Reading) Category(known Categories, text string) (index float64, unseen bool) {
	if i, ok := known.exact[text]; ok {
		return float64(i), false
	}
	text = strings.TrimSpace(strings.Trim(text, " \t\x00\x1a")) // as Trim does
	if r.MeansMissing(text) && (!known.Has(text) || IsCode(r.Missing, []byte(text))) {
		return known.missing, false
	}
	if i := known.Find(text); i >= 0 {
		return float64(i), false
	}
	return Unseen(), true
}

// Value returns a number that did not come as text, or NaN if it is one of the
// missing words. In a column of Unix times, such a time gives its date.
func (r Reading) Value(v float64) float64 {
	for _, word := range r.Missing {
		if sentinel, ok := r.sentinel(word); ok && v == sentinel {
			return math.NaN()
		}
	}
	if days, ok := r.Dates.FromUnix(v); ok {
		return days
	}
	return v
}

// Sentinels returns the values that the missing words would have in the column, such as those
// of "-999" and "1900-01-01".
func (r Reading) Sentinels() (values []float64) {
	for _, word := range r.Missing {
		if v, ok := r.sentinel(word); ok {
			values = append(values, v)
		}
	}
	return values
}

func (r Reading) sentinel(word string) (float64, bool) {
	if v, ok := ParsePlain([]byte(word), r.Mark()); ok || word == "" {
		return v, ok
	}
	if !r.Dates.IsZero() {
		return r.Dates.OrClear().Parse([]byte(word))
	}
	return 0, false
}

// Number returns the value of a number, a quantity or a date, or NaN for a missing
// cell. An error continues the sentence that the cell's text begins.
func (r Reading) Number(text []byte) (float64, error) {
	text = Trim(text)
	if IsMissing(text) || IsCode(r.Missing, text) {
		return math.NaN(), nil
	}
	if !r.Dates.IsZero() {
		if v, ok := r.Dates.OrClear().Parse(text); ok {
			return v, nil
		}
		return 0, fmt.Errorf("is not a date of the pattern %s, or of RFC 3339", Quote(r.Dates.text))
	}
	number, unit := text, []byte(nil)
	v, ok := ParseNumber(text, r.Mark())
	if !ok {
		number, unit = CutUnit(text)
		v, ok = ParseNumber(number, r.Mark())
	}
	if bytes.IndexByte(number, r.otherMark()) >= 0 {
		other, otherFits := ParseNumber(number, r.otherMark())
		if ok && otherFits && !r.Explains(number) {
			return 0, errors.New("may have a decimal mark or a mark between thousands")
		}
		if !ok {
			v, ok = other, otherFits
		}
	}
	switch {
	case !ok:
		return 0, errors.New("is not a number")
	case len(unit) > 0 && r.Unit == "":
		return 0, errors.New("is not a number, and the model knows no unit for it; if training had one, the model is too old to know, so train it again")
	case len(unit) > 0 && string(unit) != r.Unit:
		return 0, OtherUnit(string(unit), r.Unit)
	case math.IsInf(v, 0):
		return 0, errors.New("is infinite or too large")
	}
	return v, nil
}

func (r Reading) otherMark() byte { return '.' + ',' - r.Mark() }

// OtherUnit is the complaint about cells that have not the unit of training.
func OtherUnit(unit, trained string) error {
	return fmt.Errorf("has the unit %s, but the model was trained on %s", Quote(unit), Quote(trained))
}
