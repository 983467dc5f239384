package onnx

import (
	"math"
	"slices"
	"strings"

	"github.com/golearnelm/elm/internal/data/cell"
	"github.com/golearnelm/elm/sparsemodel"
)

// addInputs declares an input for each feature, and returns each one's cells: rows × 1
// numbers, or a vector of the indexes of categories, in which the number of categories
// stands for an unseen one.
func (g *graph) addInputs(m *sparsemodel.Model) []value {
	features, reading := m.Features(), m.Reading()
	cells := make([]value, len(features))
	for j, f := range features {
		switch {
		case len(f.Categories) > 0:
			cells[j] = g.categoryInput(f, reading, func(text string) float64 { return m.Category(j, text) })
		case reading.Dates[f.Name] != "":
			cells[j] = g.input(f.Name, "days since 1899-12-30; NaN is missing", doubleType)
		default:
			cells[j] = g.numberInput(f.Name, reading)
		}
	}
	return cells
}

// numberInput makes NaN of the missing words that are numbers, such as -999.
func (g *graph) numberInput(name string, reading sparsemodel.Reading) value {
	x := g.input(name, "a number; NaN is missing", doubleType)
	mark := cell.Reading{DecimalComma: reading.DecimalComma}.Mark()
	for _, word := range reading.Missing {
		sentinel, ok := cell.ParsePlain([]byte(word), mark)
		if ok {
			x = g.op("Where", g.op("Equal", x, g.scalar(sentinel)), g.scalar(math.NaN()), x)
		}
	}
	return x
}

// commonWords are spellings of a missing value and of the truth values.
var commonWords = []string{"", "?", "NA", "N/A", "NaN", "null", "None", "true", "false", "yes", "no", "1", "0"}

// categoryInput looks texts up in a list. No standard operator folds text as a model
// does, so the list has the likely spellings, each with the index that find gives it.
func (g *graph) categoryInput(f sparsemodel.Feature, reading sparsemodel.Reading, find func(string) float64) value {
	var spellings []string
	for _, word := range slices.Concat(f.Categories, reading.Missing, commonWords) {
		lower := strings.ToLower(word)
		spellings = append(spellings, word, lower, strings.ToUpper(word), capitalised(lower))
	}
	slices.Sort(spellings)
	var keys []string
	var indexes []int
	for _, text := range slices.Compact(spellings) {
		index := find(text)
		if !math.IsNaN(index) {
			keys, indexes = append(keys, text), append(indexes, int(index))
		}
	}
	text := g.input(f.Name, "a category; an empty or unseen one is missing", stringType)
	return g.node(mlDomain, "LabelEncoder", []value{g.op("Squeeze", text, g.integers(1))},
		stringsAttribute("keys_strings", keys), intsAttribute("values_int64s", indexes), intAttribute("default_int64", len(f.Categories)))
}

func capitalised(word string) string {
	letters := []rune(word)
	first := min(len(letters), 1)
	return strings.ToUpper(string(letters[:first])) + string(letters[first:])
}
