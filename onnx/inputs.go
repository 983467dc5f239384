package onnx

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/golearnelm/elm/internal/data/cell"
	"github.com/golearnelm/elm/sparsemodel"
)

// addInputs declares an input for each feature, and returns each one's cells: rows × 1
// numbers, or a vector of the indexes of categories, in which the number of categories
// stands for an unseen one, or a vector of the texts that are scored.
func (g *graph) addInputs(m *sparsemodel.Model) []value {
	features, readings := m.Features(), cell.Readings(m.Reading())
	cells := make([]value, len(features))
	for j, f := range features {
		switch {
		case len(f.Categories) > 0 && m.Scored(j):
			cells[j] = g.textInput(f.Name)
		case len(f.Categories) > 0:
			cells[j] = g.categoryInput(f, readings.Missing, func(text string) float64 { return m.Category(j, text) })
		default:
			cells[j] = g.numberInput(f.Name, readings.Of(f.Name))
		}
	}
	return cells
}

// numberInput makes NaN of the missing words that are values, such as -999 or 1900-01-01.
func (g *graph) numberInput(name string, reading cell.Reading) value {
	doc, tolerance := "a number; NaN is missing", 0.0
	if !reading.Dates.IsZero() {
		doc, tolerance = "days since 1899-12-30; NaN is missing", 1e-8 // a millisecond, for other programs' rounding
	}
	x := g.input(name, doc, doubleType)
	for _, sentinel := range reading.Sentinels() {
		isSentinel := g.op("LessOrEqual", g.op("Abs", g.minus(x, sentinel)), g.scalar(tolerance))
		x = g.op("Where", isSentinel, g.scalar(math.NaN()), x)
	}
	return x
}

// commonWords are spellings of a missing value and of the truth values.
var commonWords = []string{"", "?", "NA", "N/A", "NaN", "null", "None", "true", "false", "yes", "no", "1", "0"}

// categoryInput looks texts up in a list. No standard operator folds text as a model
// does, so the list has the likely spellings, each with the index that find gives it.
func (g *graph) categoryInput(f sparsemodel.Feature, missing []string, find func(string) float64) value {
	index := make(map[string]int)
	for _, word := range slices.Concat(f.Categories, missing, commonWords) {
		for _, text := range spellings(toUTF8(word)) {
			i := find(text)
			if math.IsNaN(i) && !utf8.ValidString(word) {
				i = find(word)
			}
			if !math.IsNaN(i) {
				index[text] = int(i)
			}
		}
	}
	text := g.input(f.Name, "a category; an empty or unseen one is missing", stringType)
	return g.indexOf(index, len(f.Categories), g.op("Squeeze", text, g.integers(1)))
}

// indexOf looks each of some texts up.
func (g *graph) indexOf(index map[string]int, otherwise int, texts value) value {
	keys := slices.Sorted(maps.Keys(index))
	indexes := make([]int, len(keys))
	for k, key := range keys {
		indexes[k] = index[key]
	}
	return g.node(mlDomain, "LabelEncoder", []value{texts},
		stringsAttribute("keys_strings", keys), intsAttribute("values_int64s", indexes), intAttribute("default_int64", otherwise))
}

// spellings returns the likely forms of a category. Those of a code include what Python
// prints for it as an integer and as a float, since pandas reads it as one.
func spellings(word string) []string {
	lower := strings.ToLower(word)
	all := []string{word, lower, strings.ToUpper(word), capitalised(lower)}
	if v, ok := cell.ParsePlain([]byte(word), '.'); ok {
		plain := cell.FoldCategory(word)
		all = append(all, plain, plain+".0", strconv.FormatFloat(v, 'e', -1, 64))
	}
	return all
}

func capitalised(word string) string {
	letters := []rune(word)
	first := min(len(letters), 1)
	return strings.ToUpper(string(letters[:first])) + string(letters[first:])
}
