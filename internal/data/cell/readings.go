package cell

import (
	"fmt"
	"maps"
	"slices"

	"github.com/golearnelm/elm/internal/wire"
)

// Readings hold the [Reading] of each column of a table. sparsemodel.Reading,
// which converts to it, documents the fields.
type Readings struct {
	Missing      []string
	DecimalComma bool
	Grouped      bool
	Dates        map[string]string
	Units        map[string]string
	ExtraColumns bool
	NoteRows     bool
	Quoted       []string
}

// Of returns the reading of a column.
func (rs Readings) Of(column string) Reading {
	return Reading{
		Missing: rs.Missing, Unit: rs.Units[column], Dates: patternOf(rs.Dates[column]),
		DecimalComma: rs.DecimalComma, Grouped: rs.Grouped, ExtraColumns: rs.ExtraColumns, NoteRows: rs.NoteRows,
		Quoted: slices.Contains(rs.Quoted, column),
	}
}

// Add takes in the reading of a column. Its first unit and pattern stay.
func (rs *Readings) Add(column string, r Reading) {
	for _, word := range r.Missing {
		if !slices.Contains(rs.Missing, word) {
			rs.Missing = append(rs.Missing, word)
		}
	}
	rs.DecimalComma, rs.Grouped, rs.ExtraColumns = rs.DecimalComma || r.DecimalComma, rs.Grouped || r.Grouped, rs.ExtraColumns || r.ExtraColumns
	rs.NoteRows = rs.NoteRows || r.NoteRows
	if r.Quoted && !slices.Contains(rs.Quoted, column) {
		rs.Quoted = append(rs.Quoted, column)
	}
	setOnce(&rs.Dates, column, r.Dates.String())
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
	rs.Quoted = slices.Clone(rs.Quoted)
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

// Layout visits the readings. It is part of the file formats, so a new field needs a section
// of its own.
func (rs *Readings) Layout(c *wire.Codec) {
	c.Strings(&rs.Missing)
	c.Bool(&rs.DecimalComma)
	c.Bool(&rs.Grouped)
	c.Bool(&rs.ExtraColumns)
	for _, byColumn := range []*map[string]string{&rs.Dates, &rs.Units} {
		c.Map(byColumn)
		if c.Reading() && len(*byColumn) == 0 {
			*byColumn = nil
		}
	}
}

// Sections returns the sections of a model or statistics file that hold its readings.
func Sections[T any](readings func(*T) *Readings) []wire.Section[T] {
	return []wire.Section[T]{{
		Name: "reading",
		Needed: func(v *T) bool {
			rs := readings(v)
			return len(rs.Missing)+len(rs.Dates)+len(rs.Units) > 0 || rs.DecimalComma || rs.Grouped || rs.ExtraColumns
		},
		Layout: func(c *wire.Codec, v *T) { readings(v).Layout(c) },
	}, {
		Name: "note_rows", Skippable: true,
		Needed: func(v *T) bool { return readings(v).NoteRows },
		Layout: func(c *wire.Codec, v *T) { c.Bool(&readings(v).NoteRows) },
	}, {
		Name: "quoted", Skippable: true,
		Needed: func(v *T) bool { return len(readings(v).Quoted) > 0 },
		Layout: func(c *wire.Codec, v *T) { c.Strings(&readings(v).Quoted) },
	}}
}
