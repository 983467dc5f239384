package main

import (
	"encoding/csv"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
)

// A fault is a way in which a column goes wrong in service.
type fault struct {
	name  string
	kind  string // of the columns that it can befall, or "" for any
	alter func(cell string) string
}

var faults = []fault{
	{"kilograms to pounds", "numeric", func(cell string) string {
		if v, err := strconv.ParseFloat(cell, 64); err == nil {
			return fmt.Sprint(2.2 * v)
		}
		return cell
	}},
	{"gone blank", "", func(string) string { return "" }},
	{"renamed categories", "categorical", func(cell string) string {
		if cell == "" {
			return cell
		}
		return "new " + cell
	}},
}

// faultsPerTable is the number of columns, evenly spaced, that each fault is tried on.
const faultsPerTable = 3

// A driftTally counts over the tables.
type driftTally struct {
	columns, flagged, predictions int // of the test rows as they are
	tried, caught, others         map[string]int
	missed                        []string
}

// drift runs elm drift on each table's test rows: as they are, and with a fault in one column.
func (b *bench) drift() error {
	tally := &driftTally{tried: map[string]int{}, caught: map[string]int{}, others: map[string]int{}}
	for _, t := range b.tables {
		if _, err := b.elm.train(t, 1); err != nil {
			return err
		}
		if err := b.driftOf(t, tally); err != nil {
			return err
		}
	}
	fmt.Fprintf(b.w, "On the test rows, %d of %d columns are flagged, and the predictions of %d of %d tables.\n\n", tally.flagged, tally.columns, tally.predictions, len(b.tables))
	fmt.Fprintln(b.w, "| Fault | Tried | Flagged | Other columns flagged with it |\n|---|--:|--:|--:|")
	for _, f := range faults {
		fmt.Fprintf(b.w, "| %s | %d | %d | %d |\n", f.name, tally.tried[f.name], tally.caught[f.name], tally.others[f.name])
	}
	fmt.Fprintf(b.w, "\nWrong or missed: %q\n", tally.missed)
	return nil
}

func (b *bench) driftOf(t table, tally *driftTally) error {
	var model struct{ Columns []struct{ Name, Type string } }
	if _, err := b.elm.run(&model, 1, "inspect", b.elm.model); err != nil {
		return err
	}
	usual, predictions, err := b.drifted(t.test)
	if err != nil {
		return err
	}
	tally.columns, tally.flagged, tally.predictions = tally.columns+len(model.Columns), tally.flagged+len(usual), tally.predictions+predictions
	if predictions > 0 {
		tally.missed = append(tally.missed, t.name+" as it is")
	}
	for _, name := range usual {
		tally.missed = append(tally.missed, t.name+"."+name+" as it is")
	}
	for _, f := range faults {
		columns := slices.DeleteFunc(slices.Clone(model.Columns), func(c struct{ Name, Type string }) bool { return f.kind != "" && c.Type != f.kind })
		n := min(len(columns), faultsPerTable)
		for i := range n {
			name, path := columns[i*len(columns)/n].Name, filepath.Join(b.dir, "altered.csv")
			if err := alterColumn(path, t.test, name, f.alter); err != nil {
				return err
			}
			flagged, _, err := b.drifted(path)
			if err != nil {
				return err
			}
			tally.tried[f.name]++
			if slices.Contains(flagged, name) {
				tally.caught[f.name]++
			} else {
				tally.missed = append(tally.missed, t.name+"."+name+" "+f.name)
			}
			tally.others[f.name] += len(slices.DeleteFunc(flagged, func(other string) bool { return other == name || slices.Contains(usual, other) }))
		}
	}
	return nil
}

// drifted returns the columns that have drifted in a file, and 1 if any prediction has.
func (b *bench) drifted(path string) (names []string, predictions int, err error) {
	var report struct {
		Columns, Predictions []struct {
			Name    string
			Drifted bool
		}
	}
	_, err = b.elm.run(&report, 1, "drift", b.elm.model, path)
	for _, c := range report.Columns {
		if c.Drifted {
			names = append(names, c.Name)
		}
	}
	for _, c := range report.Predictions {
		if c.Drifted {
			predictions = 1
		}
	}
	return names, predictions, err
}

func alterColumn(to, from, name string, alter func(string) string) error {
	header, rows, err := readRows(from)
	if err != nil {
		return err
	}
	j := slices.Index(header, name)
	if j < 0 {
		return fmt.Errorf("%s has no column %q", from, name)
	}
	for _, row := range rows {
		row[j] = alter(row[j])
	}
	f, err := os.Create(to)
	if err != nil {
		return err
	}
	return errors.Join(csv.NewWriter(f).WriteAll(append([][]string{header}, rows...)), f.Close())
}
