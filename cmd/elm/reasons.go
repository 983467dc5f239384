package main

import (
	"fmt"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/golearnelm/elm/sparsemodel"
)

// wordFeatures returns the names and the positions of the features whose words a model reads.
func wordFeatures(m *sparsemodel.Model) (names []string, positions []int) {
	for j, f := range m.Features() {
		if lo, hi := m.WordCells(j); lo < hi {
			names, positions = append(names, f.Name), append(positions, j)
		}
	}
	return names, positions
}

// wordsOutput names the words that count most in the effects of [effectOutput]. texts returns
// the present row's, one for each of [wordFeatures].
func wordsOutput(m *sparsemodel.Model, texts func() []string) output {
	names, positions := wordFeatures(m)
	return output{reasonsHeader(m, "words", names), func(x mat.Matrix) (appendRow, error) {
		scores, err := m.BatchScores(x)
		row := make([]float64, m.Width())
		return func(record []string, i int) ([]string, error) {
			outputs, sign := explainedOutputs(m, scores.RawRowView(i))
			for _, k := range outputs {
				for n, text := range texts() {
					words, err := m.ExplainWords(rowOf(row, i, x), positions[n], text, k)
					if err != nil {
						return nil, err
					}
					record = append(record, spreadsheetCell(wordList(words, sign)))
				}
			}
			return record, nil
		}, err
	}}
}

// wordList gives "stale -0.8; fresh +0.31" for the first few words that have an effect.
func wordList(words []sparsemodel.WordEffect, sign float64) string {
	const most = 5
	var parts []string
	for _, w := range words[:min(len(words), most)] {
		if w.Effect != 0 {
			parts = append(parts, fmt.Sprintf("%s %+.3g", w.Word, sign*w.Effect))
		}
	}
	return strings.Join(parts, "; ")
}

// effectOutput has each feature's effect on the outputs that are explained.
func effectOutput(m *sparsemodel.Model) output {
	var features []string
	for _, f := range m.Features() {
		features = append(features, f.Name)
	}
	return rowOutput(m, reasonsHeader(m, "effect", features), func(dst, row, scores []float64) (err error) {
		outputs, sign := explainedOutputs(m, scores)
		for n := 0; n < len(outputs) && err == nil; n++ {
			err = m.Explain(dst[n*len(features):][:len(features)], row, outputs[n])
		}
		for j := range dst {
			dst[j] = sign*dst[j] + 0 // −0 is 0
		}
		return err
	})
}

// explainedOutputs lists each of a regressor's targets, the positive one of two classes, or the
// predicted one of more. The sign turns their effects into those that are shown.
func explainedOutputs(m *sparsemodel.Model, scores []float64) (outputs []int, sign float64) {
	classes := m.Classes()
	switch positive, _ := m.Threshold(); {
	case len(classes) > 2:
		return []int{m.Decide(scores)}, 1
	case len(classes) == 2 && positive == classes[0]: // the score is the second class's
		return []int{0}, -1
	}
	for k := range scores {
		outputs = append(outputs, k)
	}
	return outputs, 1
}

// reasonsHeader gives "effect(a)", or with several targets "effect(a on y)".
func reasonsHeader(m *sparsemodel.Model, function string, features []string) (header []string) {
	targets := m.Targets()
	if len(targets) == 1 {
		return calls(function, features)
	}
	for _, target := range targets {
		for _, feature := range features {
			header = append(header, function+"("+feature+" on "+target+")")
		}
	}
	return header
}
