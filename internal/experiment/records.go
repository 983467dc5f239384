package experiment

import (
	"encoding/csv"
	"fmt"
	"os"
	"strconv"
)

// A record is a line of a table, by column name.
type record map[string]string

// readRecords reads a tab-separated file that has a header.
func readRecords(path string) ([]record, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	reader := csv.NewReader(f)
	reader.Comma = '\t'
	lines, err := reader.ReadAll()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if len(lines) < 2 {
		return nil, fmt.Errorf("%s has no rows", path)
	}
	records := make([]record, len(lines)-1)
	for i, line := range lines[1:] {
		records[i] = record{}
		for j, name := range lines[0] {
			records[i][name] = line[j]
		}
	}
	return records, nil
}

// numbers parses each named cell into the matching element of dst.
func (r record) numbers(columns []string, dst ...*float64) (err error) {
	for i, column := range columns {
		if *dst[i], err = strconv.ParseFloat(r[column], 64); err != nil {
			return fmt.Errorf("column %s: %w", column, err)
		}
	}
	return nil
}
