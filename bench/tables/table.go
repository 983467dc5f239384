package main

import (
	"encoding/csv"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A table is a pair of CSV files.
type table struct {
	name, task  string
	train, test string
	// source is the file that was split.
	source string
	// power is that of the Tweedie loss for counts or amounts, and exposure their column of that.
	power, exposure string
	// rows counts the training rows.
	rows int
}

// splitTables splits the wanted tables of a folder, or all, into files in dir.
func splitTables(folder string, wanted []string, dir string) ([]table, error) {
	list := "name\ttask\tpower\nhouse-votes\tclassify\nquakes\tregress\t1\n"
	if folder == "" {
		folder = "testdata"
	} else {
		text, err := os.ReadFile(filepath.Join(folder, "sets.tsv"))
		if err != nil {
			return nil, err
		}
		list = string(text)
	}
	var tables []table
	for _, line := range slices.Collect(strings.Lines(list))[min(len(list), 1):] {
		fields := strings.Fields(line)
		if len(fields) < 2 || len(wanted) > 0 && !slices.Contains(wanted, fields[0]) {
			continue
		}
		t := table{name: fields[0], task: fields[1], train: filepath.Join(dir, fields[0]+".train.csv"), test: filepath.Join(dir, fields[0]+".test.csv")}
		t.power, t.exposure = fieldOf(list, line, "power"), fieldOf(list, line, "exposure")
		source := filepath.Join(folder, t.name+".csv")
		rows, errTrain := copyRows(t.train, source, func(i int) bool { return i%3 != 2 })
		_, errTest := copyRows(t.test, source, func(i int) bool { return i%3 == 2 })
		if err := errors.Join(errTrain, errTest); err != nil {
			return nil, err
		}
		t.source, t.rows = source, rows
		tables = append(tables, t)
	}
	if len(tables) < max(len(wanted), 1) {
		return nil, fmt.Errorf("%s has %d of the wanted tables %v", folder, len(tables), wanted)
	}
	return tables, nil
}

// fieldOf returns a line's cell in a named column of a list, or "".
func fieldOf(list, line, name string) string {
	header, _, _ := strings.Cut(list, "\n")
	j, cells := slices.Index(strings.Fields(header), name), strings.Split(strings.TrimRight(line, "\r\n"), "\t")
	if j < 0 || j >= len(cells) {
		return ""
	}
	return cells[j]
}

// readRows returns the header and the other records of a CSV file.
func readRows(path string) (header []string, rows [][]string, err error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, nil, err
	}
	defer f.Close()
	rows, err = csv.NewReader(f).ReadAll()
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", path, err)
	}
	if len(rows) < 2 {
		return nil, nil, fmt.Errorf("%s has no rows", path)
	}
	return rows[0], rows[1:], nil
}

// copyRows writes the header and the wanted rows of a CSV file, and counts those.
func copyRows(to, from string, wanted func(i int) bool) (int, error) {
	header, rows, err := readRows(from)
	if err != nil {
		return 0, err
	}
	kept := [][]string{header}
	for i, row := range rows {
		if wanted(i) {
			kept = append(kept, row)
		}
	}
	f, err := os.Create(to)
	if err != nil {
		return 0, err
	}
	return len(kept) - 1, errors.Join(csv.NewWriter(f).WriteAll(kept), f.Close())
}
