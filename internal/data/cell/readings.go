package cell

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
)

// ReadingsKey is the entry of a saved file's settings that holds its [Readings].
// Version 1 of the model file has it there, and ignores the keys that came later.
const ReadingsKey = "reading"

// Readings hold the [Reading] of each column of a table. sparsemodel.Reading,
// which converts to it, documents the fields.
type Readings struct {
	Missing      []string          `json:"missing,omitempty"`
	DecimalComma bool              `json:"decimal_comma,omitempty"`
	Grouped      bool              `json:"grouped,omitempty"`
	Dates        map[string]string `json:"dates,omitempty"`
	Units        map[string]string `json:"units,omitempty"`
	ExtraColumns bool              `json:"extra_columns,omitempty"`
}

// Of returns the reading of a column.
func (rs Readings) Of(column string) Reading {
	return Reading{rs.Missing, rs.Units[column], Pattern{text: rs.Dates[column]}, rs.DecimalComma, rs.Grouped, rs.ExtraColumns}
}

// Add takes in the reading of a column. Its first unit and pattern stay.
func (rs *Readings) Add(column string, r Reading) {
	for _, word := range r.Missing {
		if !slices.Contains(rs.Missing, word) {
			rs.Missing = append(rs.Missing, word)
		}
	}
	rs.DecimalComma, rs.Grouped, rs.ExtraColumns = rs.DecimalComma || r.DecimalComma, rs.Grouped || r.Grouped, rs.ExtraColumns || r.ExtraColumns
	setOnce(&rs.Dates, column, r.Dates.text)
	setOnce(&rs.Units, column, r.Unit)
}

func setOnce(m *map[string]string, key, value string) {
	if value == "" || (*m)[key] != "" {
		return
	}
	if *m == nil {
		*m = make(map[string]string)
	}
	(*m)[key] = value
}

// Clone returns a deep copy.
func (rs Readings) Clone() Readings {
	rs.Missing, rs.Dates, rs.Units = slices.Clone(rs.Missing), maps.Clone(rs.Dates), maps.Clone(rs.Units)
	return rs
}

// Check returns an error if a date pattern is not valid.
func (rs Readings) Check() error {
	for _, column := range slices.Sorted(maps.Keys(rs.Dates)) {
		if _, err := NewPattern(rs.Dates[column]); err != nil {
			return fmt.Errorf("column %s: %w", Quote(column), err)
		}
	}
	return nil
}

// Text returns the readings as JSON, or "" if there is nothing to remember.
func (rs Readings) Text() string {
	text, _ := json.Marshal(rs) // Strings and flags always can be.
	if string(text) == "{}" {
		return ""
	}
	return string(text)
}

// ParseReadings undoes [Readings.Text]. Any other text, which may be a note of the
// user's own among the settings, gives no readings.
func ParseReadings(text string) (rs Readings) {
	if json.Unmarshal([]byte(text), &rs) != nil || rs.Check() != nil {
		return Readings{}
	}
	return rs
}

// StoredIn returns a copy of settings that also holds the readings.
func (rs Readings) StoredIn(settings map[string]string) map[string]string {
	settings = maps.Clone(settings)
	if text := rs.Text(); text != "" {
		delete(settings, ReadingsKey)
		setOnce(&settings, ReadingsKey, text)
	}
	return settings
}
