package main

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"flag"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

var (
	tables     = flag.String("tables", "", "for BenchmarkIntervals, a `DIR` of CSV files, whose sets.tsv lists each one's name and task")
	trainFlags = flag.String("train", "", "for BenchmarkIntervals, more `FLAGS` to train with")
)

// BenchmarkIntervals prints the coverage of 90% intervals on every third row of each
// regression table: in all, and in the lowest and the highest fifth of the predictions.
func BenchmarkIntervals(b *testing.B) {
	if *tables == "" {
		b.Skip("it needs -tables")
	}
	var total, sets float64
	for line := range strings.Lines(content(filepath.Join(*tables, "sets.tsv"))) {
		if cells := strings.Split(line, "\t"); cells[1] == "regress" {
			covered := coveredRows(b, filepath.Join(*tables, cells[0]+".csv"))
			fifth := len(covered) / 5
			fmt.Printf("%-20s %.1f  %.1f  %.1f\n", cells[0], percentOf(covered), percentOf(covered[:fifth]), percentOf(covered[len(covered)-fifth:]))
			total, sets = total+percentOf(covered), sets+1
		}
	}
	b.ReportMetric(total/sets, "%covered")
}

// An intervalRow is a prediction, and whether its interval holds the true value.
type intervalRow struct {
	predicted float64
	covered   bool
}

func percentOf(rows []intervalRow) float64 {
	missed := slices.DeleteFunc(slices.Clone(rows), func(r intervalRow) bool { return r.covered })
	return 100 - 100*float64(len(missed))/float64(len(rows))
}

// coveredRows trains on two thirds of a table, and returns the others by prediction.
func coveredRows(b *testing.B, path string) (rows []intervalRow) {
	records := must(csv.NewReader(strings.NewReader(content(path))).ReadAll())
	header := records[0]
	parts := map[bool][][]string{false: {header}, true: {header}}
	for i, record := range records[1:] {
		parts[i%3 == 2] = append(parts[i%3 == 2], record)
	}
	write := func(records [][]string) string {
		var text strings.Builder
		must(0, csv.NewWriter(&text).WriteAll(records))
		return file(b, text.String())
	}
	run := func(args ...string) *bytes.Buffer {
		var out, notes bytes.Buffer
		if newApp(&out, &notes).run(b.Context(), words(args)) != 0 {
			b.Fatal(notes.String())
		}
		return &out
	}
	model := filepath.Join(b.TempDir(), "model.elm")
	run("train", write(parts[false]), "--task regress", *trainFlags, "--out", model)
	out := run("predict", model, write(parts[true]), "--interval 0.9 --keep", header[len(header)-1])
	for _, record := range must(csv.NewReader(out).ReadAll())[1:] {
		var actual, predicted, lower, upper float64
		for j, v := range []*float64{&actual, &predicted, &lower, &upper} {
			*v = must(strconv.ParseFloat(record[j], 64))
		}
		rows = append(rows, intervalRow{predicted, lower <= actual && actual <= upper})
	}
	slices.SortStableFunc(rows, func(a, b intervalRow) int { return cmp.Compare(a.predicted, b.predicted) })
	return rows
}
