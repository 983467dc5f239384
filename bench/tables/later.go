package main

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"gonum.org/v1/gonum/stat"
)

// testDays is the length of the last period of a table of series.
const testDays = 364

// later prints the errors on the last days of each table that starts with a column of dates.
func (b *bench) later() error {
	var ratios, timed, coverages []float64
	for _, t := range b.tables {
		t, dated, err := b.splitByDate(t)
		if err != nil {
			return err
		}
		if !dated {
			continue
		}
		if len(ratios) == 0 {
			fmt.Fprint(b.w, "\n| Table | RMSE | Over LightGBM's | With `--time` | 90% intervals cover | CPU seconds |\n|---|--:|--:|--:|--:|--:|\n")
		}
		byTime, errTime := b.elm.judge(t, "--time", "1")
		f, errFit := b.elm.judge(t)
		coverage, errCoverage := b.coverage(t)
		peer, errPeer := b.recorded(t.name, "lightgbm")
		if err := errors.Join(errTime, errFit, errCoverage, errPeer); err != nil {
			return err
		}
		ratios, timed, coverages = append(ratios, f.Error/peer), append(timed, byTime.Error/peer), append(coverages, coverage)
		fmt.Fprintf(b.w, "| %s | %.4g | %.3f | %.3f | %.0f%% | %.2f |\n", t.name, f.Error, f.Error/peer, byTime.Error/peer, 100*coverage, f.Seconds)
	}
	if len(ratios) > 0 {
		fmt.Fprintf(b.w, "| all | | %.3f | %.3f | %.0f%% | |\n", stat.GeometricMean(ratios, nil), stat.GeometricMean(timed, nil), 100*stat.Mean(coverages, nil))
	}
	return nil
}

// splitByDate splits a table anew, if its first column has dates and its target is a number.
func (b *bench) splitByDate(t table) (_ table, dated bool, err error) {
	_, rows, err := readRows(t.source)
	if err != nil || t.task != "regress" {
		return t, false, err
	}
	dates := make([]time.Time, len(rows))
	for i, row := range rows {
		dates[i], _ = time.Parse(time.DateOnly, row[0]) // or the zero time
	}
	if slices.ContainsFunc(dates, time.Time.IsZero) {
		return t, false, nil
	}
	cut := slices.MaxFunc(dates, time.Time.Compare).AddDate(0, 0, -testDays)
	t.train, t.test = filepath.Join(b.dir, "earlier.csv"), filepath.Join(b.dir, "later.csv")
	_, errTrain := copyRows(t.train, t.source, func(i int) bool { return !dates[i].After(cut) })
	_, errTest := copyRows(t.test, t.source, func(i int) bool { return dates[i].After(cut) })
	return t, true, errors.Join(errTrain, errTest)
}

// coverage returns the share of a table's test rows that lie in the last model's 90% intervals.
func (b *bench) coverage(t table) (float64, error) {
	out, err := exec.Command(b.elm.path, "predict", b.elm.model, t.test, "--interval", "0.9").Output()
	if err != nil {
		return 0, fmt.Errorf("elm predict: %w", err)
	}
	_, body, _ := bytes.Cut(out, []byte("\n"))
	predicted, errPredicted := csv.NewReader(bytes.NewReader(body)).ReadAll()
	_, actual, errActual := readRows(t.test)
	err, covered := errors.Join(errPredicted, errActual), 0.0
	fromEnd := func(row []string, k int) float64 {
		v, errNumber := strconv.ParseFloat(row[len(row)-k], 64)
		err = errors.Join(err, errNumber)
		return v
	}
	for i := 0; i < len(predicted) && err == nil; i++ {
		if y := fromEnd(actual[i], 1); fromEnd(predicted[i], 2) <= y && y <= fromEnd(predicted[i], 1) {
			covered++
		}
	}
	return covered / float64(len(predicted)), err
}

// recorded returns a table's figure in a column of sets.tsv, or NaN if that has no such column.
func (b *bench) recorded(name, column string) (float64, error) {
	f, err := os.Open(filepath.Join(filepath.Dir(b.tables[0].source), "sets.tsv"))
	if err != nil {
		return 0, err
	}
	defer f.Close()
	r := csv.NewReader(f)
	r.Comma, r.LazyQuotes = '\t', true
	rows, err := r.ReadAll()
	for _, row := range rows {
		if j := slices.Index(rows[0], column); j >= 0 && row[0] == name {
			return strconv.ParseFloat(row[j], 64)
		}
	}
	return math.NaN(), err
}
