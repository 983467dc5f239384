package parquet

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/parquet-go/parquet-go"

	"github.com/golearnelm/elm/internal/data/cell"
)

// pandasNotes are what pandas knew of a table and Parquet has no place for. With them, the
// table reads as the CSV file that pandas would have written.
type pandasNotes struct {
	index []any             // the names of the index's columns, or else its description
	zones map[string]string // of the columns that have one
}

func pandasNotesOf(file *parquet.File) pandasNotes {
	var stored struct {
		Index   []any `json:"index_columns"`
		Columns []struct {
			Name     string `json:"field_name"`
			Metadata struct{ Timezone string }
		}
	}
	text, _ := file.Lookup("pandas")
	_ = json.Unmarshal([]byte(text), &stored) // The table can be read without them.
	notes := pandasNotes{stored.Index, map[string]string{}}
	for _, c := range stored.Columns {
		notes.zones[c.Name] = c.Metadata.Timezone
	}
	return notes
}

func (p pandasNotes) isIndex(name string) bool { return slices.Contains(p.index, any(name)) }

// isRowNames reports whether a column is an index that had no name.
func (p pandasNotes) isRowNames(name string) bool {
	return p.isIndex(name) && strings.HasPrefix(name, "__index_level_")
}

// indexFirst moves the index from the end, where it would be taken for the target.
func (p pandasNotes) indexFirst(fields []*parquet.Column) []*parquet.Column {
	var index, others []*parquet.Column
	for _, field := range fields {
		if p.isIndex(field.Name()) {
			index = append(index, field)
		} else {
			others = append(others, field)
		}
	}
	return append(index, others...)
}

// zoneOf returns the zone in which a column's instants were shown, or else UTC.
func (p pandasNotes) zoneOf(column string) (*time.Location, error) {
	name := p.zones[column]
	if fixed, err := time.Parse("-07:00", name); err == nil {
		_, offset := fixed.Zone()
		return time.FixedZone(name, offset), nil
	}
	zone, err := time.LoadLocation(name)
	if err != nil {
		return nil, fmt.Errorf("column %s has times in the zone %s, which this system does not know", cell.Quote(column), cell.Quote(name))
	}
	return zone, nil
}
