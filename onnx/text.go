package onnx

import (
	"encoding/binary"
	"maps"
	"slices"
	"strings"

	"github.com/golearnelm/elm/internal/data/cell"
	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/encode/lexicon"
	"github.com/golearnelm/elm/sparsemodel"
)

// runtimeDomain has ONNX Runtime's own operators. The standard has none to split or hash a text.
const runtimeDomain = "com.microsoft"

// textInput declares the input of a scored feature, and returns its texts as a vector.
func (g *graph) textInput(name string) value {
	return g.op("Squeeze", g.input(name, "a text or a code; an empty one is missing", stringType), g.integers(1))
}

// withScores is the twin of [lexicon.Scorer.Widen]. It returns a cell for each of a spec's
// features, given the texts of those that are scored and the cells of the others.
func (g *graph) withScores(spec sparsemodel.Spec, cells []value) []value {
	l := spec.Lexicon
	if len(l.Scores) == 0 {
		return cells
	}
	cells = slices.Clone(cells)
	keys, folded := map[string]value{}, map[string]value{}
	for j, f := range spec.Features[:len(cells)] {
		switch {
		case !slices.ContainsFunc(l.Terms, func(t lexicon.Term) bool { return slices.Contains(t.Features, f.Name) }):
		case len(f.Categories) == 0:
			keys[f.Name] = g.numberKey(cells[j])
		default:
			texts, cased := g.markMissing(cells[j], cell.Readings(spec.Reading).Of(f.Name)), slices.Contains(l.Cased, f.Name)
			folded[f.Name] = g.fold(texts)
			if !cased {
				texts = folded[f.Name]
			}
			keys[f.Name] = g.valueKey(texts)
			cells[j] = g.listed(f.Categories, cased, cells[j], keys[f.Name])
		}
	}
	var sums []value
	for _, t := range l.Terms {
		switch key := keys[t.Features[0]]; {
		case t.Words:
			sums = append(sums, g.wordSums(t, folded[t.Features[0]]))
		case len(t.Features) > 1:
			sums = append(sums, g.weights(t, g.pair(key, keys[t.Features[1]])))
		default:
			sums = append(sums, g.weights(t, key))
		}
	}
	all := g.across("Concat", sums...)
	for _, score := range l.Scores {
		adds := dense.New(l.Sums(), 1)
		for _, k := range score {
			adds.Data[k]++
		}
		cells = append(cells, g.op("MatMul", all, g.matrix(adds)))
	}
	return cells
}

// markMissing returns a vector of texts with "?" for a missing one. It has one more text at its
// end, since the operators on texts refuse an input without any words.
func (g *graph) markMissing(texts value, reading cell.Reading) value {
	missing := map[string]int{}
	for _, word := range slices.Concat(commonWords, []string{"#N/A", "<NA>", "NaT"}, reading.Missing) {
		for _, text := range spellings(toUTF8(word)) {
			if reading.MeansMissing(text) {
				missing[text] = 1
			}
		}
	}
	texts = g.op("Where", g.cast(g.indexOf(missing, 0, texts), boolType), g.strings([]string{cell.Unknown}), texts)
	return g.node("", "Concat", []value{texts, g.strings([]string{"a"})}, intAttribute("axis", 0))
}

// fold returns texts in lower case.
func (g *graph) fold(texts value) value {
	return g.node("", "StringNormalizer", []value{texts},
		stringAttribute("case_change_action", "LOWER"), intAttribute("is_case_sensitive", 1), stringAttribute("locale", "C.UTF-8"))
}

// hashedTokens returns the hashes of the tokens of texts, rows × at most so many. Short
// rows are filled up with the hash of pad.
func (g *graph) hashedTokens(texts value, rule message, pad string, most int) value {
	tokens := g.node(runtimeDomain, "Tokenizer", []value{texts}, rule, intAttribute("mark", 0), intAttribute("mincharnum", 1), stringAttribute("pad_value", pad))
	return g.op("Slice", g.hash(tokens), g.integers(0, 0), g.integers(-1, most))
}

func (g *graph) hash(v value) value {
	return g.cast(g.node(runtimeDomain, "MurmurHash3", []value{v}, intAttribute("seed", 0), intAttribute("positive", 1)), int64Type)
}

// valueKey returns a vector of the keys of whole texts, less their padding and a final ".0".
func (g *graph) valueKey(texts value) value {
	ends := stringsAttribute("separators", []string{`^[\s\p{Z}]+`, `\.0[\s\p{Z}]*$|[\s\p{Z}]+$`})
	return g.op("Squeeze", g.hashedTokens(texts, ends, cell.Unknown, 1), g.integers(1))
}

// numberKey returns a vector of the keys of numbers.
func (g *graph) numberKey(x value) value {
	x = g.op("Squeeze", x, g.integers(1))
	x = g.op("Where", g.op("Equal", x, g.scalar(0)), g.scalar(0), x) // −0 is 0
	return g.op("Where", g.op("IsNaN", x), g.long(int64(lexicon.Missing)), g.hash(x))
}

// long returns a constant that an int of 32 bits may not hold.
func (g *graph) long(v int64) value {
	name := g.fresh("constant")
	g.constants = append(g.constants, int64Tensor(name, []int64{v}))
	return name
}

func (g *graph) pair(first, second value) value {
	return g.op("Mod", g.op("Add", g.op("Mul", first, g.integers(lexicon.PairFactor)), second), g.long(1<<32))
}

// listed returns the index of each text among the categories: that of the same text, or else of
// the same key, or else their number.
func (g *graph) listed(categories []string, cased bool, texts, keys value) value {
	byText, byKey := map[string]int{}, map[uint32]int{}
	for k, category := range categories {
		byText[toUTF8(category)], byKey[lexicon.CategoryKey(category, cased)] = k, k
	}
	sorted := slices.Sorted(maps.Keys(byKey))
	indexes := make([]int, len(sorted))
	for n, key := range sorted {
		indexes[n] = byKey[key]
	}
	exact := g.indexOf(byText, -1, texts)
	return g.op("Where", g.op("Less", exact, g.integers(0)), g.indexOfKey(sorted, indexes, len(categories), keys), exact)
}

func (g *graph) indexOfKey(known []uint32, indexes []int, otherwise int, keys value) value {
	return g.node(mlDomain, "LabelEncoder", []value{keys},
		intsAttribute("keys_int64s", known), intsAttribute("values_int64s", indexes), intAttribute("default_int64", otherwise))
}

// weights returns those of each key, along a new last axis. They are 0 for an unknown key.
func (g *graph) weights(t lexicon.Term, keys value) value {
	places := dense.Indexes(len(t.Keys))
	raw, _ := binary.Append(nil, binary.LittleEndian, slices.Concat(t.Weights, make([]float32, t.Width))) // it fails only for other types
	table := g.fresh("constant")
	g.constants = append(g.constants, tensorProto(table, floatType, []int{len(t.Keys) + 1, t.Width}).bytes(9, raw))
	return g.cast(g.op("Gather", table, g.indexOfKey(t.Keys, places, len(t.Keys), keys)), doubleType)
}

// wordPattern matches what [lexicon.Tokenizer.Words] finds.
func wordPattern() string {
	unspaced := `\p{` + strings.Join(lexicon.UnspacedScripts, `}\p{`) + `}`
	return `[\p{So}` + unspaced + `]|[^\p{P}\p{S}\p{Z}\p{C}` + unspaced + `]+`
}

// wordSums returns a term's sums over the words of folded texts, and their pairs.
func (g *graph) wordSums(t lexicon.Term, folded value) value {
	words := g.hashedTokens(folded, stringAttribute("tokenexp", wordPattern()), "", lexicon.MaxWords) // the empty text has the hash 0
	columns := func(lo, hi int) value { return g.op("Slice", words, g.integers(lo), g.integers(hi), g.integers(1)) }
	earlier, later := columns(0, -1), columns(1, lexicon.MaxWords)
	keys := g.across("Concat", words, g.pair(earlier, later))
	present := g.op("Unsqueeze", g.cast(g.op("Greater", g.across("Concat", words, later), g.integers(0)), doubleType), g.integers(2))
	total := func(v value) value {
		return g.node("", "ReduceSum", []value{v, g.integers(1)}, intAttribute("keepdims", 0))
	}
	return g.op("Div", total(g.op("Mul", g.weights(t, keys), present)), g.op("Sqrt", g.op("Max", total(present), g.scalar(1))))
}
