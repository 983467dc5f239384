package experiment

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"strconv"
)

// A Record is a line of a table, by column name.
type Record map[string]string

// ParseRecords calls visit on each line after the header of a tab-separated
// table. It adds the line's number to an error from visit.
func ParseRecords(text []byte, visit func(Record) error) error {
	reader := csv.NewReader(bytes.NewReader(text))
	reader.Comma = '\t'
	lines, err := reader.ReadAll()
	if err != nil {
		return err
	}
	if len(lines) < 2 {
		return errors.New("the table has no rows")
	}
	for i, line := range lines[1:] {
		record := Record{}
		for j, name := range lines[0] {
			record[name] = line[j]
		}
		if err := visit(record); err != nil {
			return fmt.Errorf("line %d: %w", i+2, err)
		}
	}
	return nil
}

// Numbers parses each named cell into the matching element of dst.
func (r Record) Numbers(columns []string, dst ...*float64) (err error) {
	for i, column := range columns {
		cell, ok := r[column]
		if !ok {
			return fmt.Errorf("there is no column %s", column)
		}
		if *dst[i], err = strconv.ParseFloat(cell, 64); err != nil {
			return fmt.Errorf("column %s: %w", column, err)
		}
	}
	return nil
}
