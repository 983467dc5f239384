package sparsemodel

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/golearnelm/elm/internal/data/cell"
)

// A Record is a row that was read from named fields.
type Record struct {
	Row []float64
	// Unseen names the features whose category training did not see. They count as
	// missing.
	Unseen []string
}

// Row returns the row for a record, whose texts are read like the cells of a file:
// see [Reading]. Fields go by name, in which letter case, and spaces against "_",
// "-" or ".", may differ. Extra fields are ignored.
//
// A blank is a missing value. A date is written as in training, or as in RFC 3339.
// A number may have the unit of training, or none. A category may differ in letter
// case, and one that training did not see counts as missing; [Model.ParseRecord]
// tells of those. An absent field or an unreadable value is an error that names it.
func (m *Model) Row(record map[string]string) ([]float64, error) {
	r, err := m.ParseRecord(record)
	return r.Row, err
}

// RowFromJSON is like [Model.Row] for a JSON object. A null is a missing value. A
// number or a truth value may also stand for a category.
func (m *Model) RowFromJSON(object []byte) ([]float64, error) {
	r, err := m.ParseJSON(object)
	return r.Row, err
}

// ParseRecord is like [Model.Row], and also tells of unseen categories.
func (m *Model) ParseRecord(record map[string]string) (Record, error) {
	return parse(m, record, field.read)
}

// ParseJSON is like [Model.RowFromJSON], and also tells of unseen categories.
func (m *Model) ParseJSON(object []byte) (Record, error) {
	object = bytes.TrimSpace(bytes.TrimPrefix(object, []byte("\ufeff")))
	if !bytes.HasPrefix(object, []byte("{")) {
		return Record{}, errors.New("sparsemodel: the record is not a JSON object")
	}
	record := make(map[string]json.RawMessage, min(len(object)/16, 1024))
	if err := json.Unmarshal(object, &record); err != nil {
		return Record{}, fmt.Errorf("sparsemodel: the record is not a valid JSON object: %w", err)
	}
	return parse(m, record, field.readJSON)
}

func parse[V string | json.RawMessage](m *Model, record map[string]V, read func(field, []float64, V) (float64, bool, error)) (Record, error) {
	if m.empty() {
		return Record{}, errEmpty
	}
	r := Record{Row: make([]float64, m.Width())}
	var alike []string
	for j, f := range m.fields {
		value, present := record[f.name]
		if !present {
			if alike == nil {
				alike = m.matchNames(slices.Collect(maps.Keys(record)))
			}
			if alike[j] == "" {
				return Record{}, fmt.Errorf("sparsemodel: the field %s is absent; give a blank or a null if its value is missing", cell.Quote(f.name))
			}
			value = record[alike[j]]
		}
		v, unseen, err := read(f, r.Row, value)
		if err != nil {
			return Record{}, fmt.Errorf("sparsemodel: field %s: %w", cell.Quote(f.name), err)
		}
		r.Row[j] = v
		if unseen {
			r.Unseen = append(r.Unseen, f.name)
		}
	}
	return r, nil
}

// matchNames returns, for each feature, the key that stands for it, or "".
func (m *Model) matchNames(keys []string) []string {
	names := make([]string, len(m.fields))
	for j, f := range m.fields {
		names[j] = f.name
	}
	matched, taken := make([]string, len(names)), make([]bool, len(keys))
	for j, k := range cell.Match(names, keys) {
		if k >= 0 && !taken[k] {
			matched[j], taken[k] = keys[k], true
		}
	}
	return matched
}

// readJSON is like read for a valid JSON value.
func (f field) readJSON(row []float64, value json.RawMessage) (v float64, unseen bool, err error) {
	switch value[0] {
	case 'n':
		return f.read(row, cell.Unknown)
	case '{', '[':
		return 0, false, errors.New("the value is a list or an object, not one cell")
	case '"':
		text := string(value[1 : len(value)-1])
		if strings.Contains(text, `\`) {
			err = json.Unmarshal(value, &text)
		}
		if err != nil {
			return 0, false, err
		}
		return f.read(row, text)
	}
	// JSON's numbers have a decimal point, whatever the training file had.
	v, ok := cell.ParsePlain(value, '.')
	if ok && f.categories == nil && f.reading.Dates.IsZero() && !math.IsInf(v, 0) {
		return f.reading.Value(v), false, nil
	}
	return f.read(row, string(value))
}
