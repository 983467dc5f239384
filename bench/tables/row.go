package main

import (
	"bufio"
	"bytes"
	"cmp"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"time"

	"github.com/dmitryikh/leaves"

	"github.com/golearnelm/elm/bench/experiment"
	"github.com/golearnelm/elm/sparsemodel"
)

// A scorer scores its rows one at a time.
type scorer struct {
	rows  [][]float64
	score func(row []float64) error
}

// pass returns the mean seconds for a row.
func (s scorer) pass() (float64, error) {
	start := time.Now()
	for _, row := range s.rows {
		if err := s.score(row); err != nil {
			return 0, err
		}
	}
	return time.Since(start).Seconds() / float64(len(s.rows)), nil
}

func (b *bench) row() error {
	const turns, passes = 9, 3 // all but the last pass of a turn warm the cache
	experiment.Heading(b.w, "One row", "Nanoseconds for the raw scores of each of 1000 test rows in turn: from the default model, and from leaves on LightGBM's.")
	out := experiment.NewTable(b.w, "Table | Neurons | Model.Scores | leaves | Ratio")
	var ratios experiment.Sample
	for _, t := range b.tables {
		theirs, err := b.leavesScorer(t)
		if err != nil {
			return err
		}
		ours, neurons, err := b.ourScorer(t, len(theirs.rows))
		if err != nil {
			return err
		}
		var times [2]experiment.Sample
		for turn := range 2 * turns * passes {
			side := turn / passes % 2
			seconds, err := []scorer{ours, theirs}[side].pass()
			if err != nil {
				return err
			}
			if turn%passes == passes-1 {
				times[side].Add(1e9 * seconds)
			}
		}
		ratios.Add(times[1].Median() / times[0].Median())
		out.Row("%s | %d | %.0f | %.0f | %.1f", t.name, neurons, times[0].Median(), times[1].Median(), ratios[len(ratios)-1])
	}
	out.Row("geometric mean | | | | %.1f", ratios.GeometricMean())
	return nil
}

// ourScorer trains the default model, for the first n test rows.
func (b *bench) ourScorer(t table, n int) (s scorer, neurons int, err error) {
	_, errTrain := b.elm.train(t, 1)
	m, errLoad := sparsemodel.Load(b.elm.model)
	header, texts, errRead := readRows(t.test)
	if err := cmp.Or(errTrain, errLoad, errRead); err != nil {
		return s, 0, err
	}
	for _, text := range texts[:n] {
		record := make(map[string]string)
		for j, name := range header {
			record[name] = text[j]
		}
		row, err := m.Row(record)
		if err != nil {
			return s, 0, err
		}
		s.rows = append(s.rows, row)
	}
	scores := make([]float64, m.Outputs())
	s.score = func(row []float64) error { return m.Scores(scores, row) }
	return s, m.Neurons(), nil
}

// leavesScorer trains LightGBM, and checks that leaves scores as it does.
func (b *bench) leavesScorer(t table) (s scorer, err error) {
	path := filepath.Join(b.dir, "lightgbm")
	f, errTrain := b.python.train("lightgbm", t, path)
	text, errRead := os.ReadFile(path)
	if err := cmp.Or(errTrain, errRead); err != nil {
		return s, err
	}
	// Version 4 of the format only adds kinds of tree that the defaults do not use.
	text = bytes.Replace(text, []byte("version=v4"), []byte("version=v3"), 1)
	trees, err := leaves.LGEnsembleFromReader(bufio.NewReader(bytes.NewReader(text)), false)
	if err != nil {
		return s, err
	}
	scores := make([]float64, trees.NOutputGroups())
	s.score = func(row []float64) error { return trees.Predict(row, 0, scores) }
	for i, cells := range f.Rows {
		row := make([]float64, len(cells))
		for j, cell := range cells {
			row[j] = *cmp.Or(cell, new(math.NaN()))
		}
		s.rows = append(s.rows, row)
		if err := s.score(row); err != nil {
			return s, err
		}
		if math.Abs(scores[0]-f.Scores[i]) > 1e-6*(1+math.Abs(f.Scores[i])) {
			return s, fmt.Errorf("leaves gives test row %d of %s the score %g, and LightGBM %g", i+1, t.name, scores[0], f.Scores[i])
		}
	}
	return s, nil
}
