package cell

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// FoldCategory removes the differences that rarely mean another category.
func FoldCategory(category string) string {
	if v, ok := ParsePlain([]byte(category), '.'); ok && !math.IsInf(v, 0) {
		return foldNumber(category, v)
	}
	return strings.TrimSuffix(strings.ToLower(strings.TrimSpace(norm.NFKC.String(category))), ".")
}

// appendFolded is [FoldCategory] for a text without padding. It allocates nothing for the usual
// words and codes, so that a service pays little for one that its model does not know.
func appendFolded(dst []byte, text string) []byte {
	mayBeNumber := strings.Trim(text, "0123456789+-.eE") == ""
	isCode := text != "" && text[0] != '0' && strings.Trim(text, "0123456789") == ""
	if mayBeNumber && !isCode || !isNormal(text) {
		return append(dst, FoldCategory(text)...)
	}
	for _, r := range strings.TrimSuffix(text, ".") {
		dst = utf8.AppendRune(dst, unicode.ToLower(r))
	}
	return dst
}

func isNormal(text string) bool { return norm.NFKC.QuickSpanString(text) == len(text) }

// foldNumber returns the shortest spelling of a number. A long code has more digits than its
// value v, so it only loses the zeros at its ends.
func foldNumber(text string, v float64) string {
	const exactDigits = 15
	if len(text) <= exactDigits || v == 0 || strings.ContainsAny(text, "eE") {
		return NumberLabel(v)
	}
	whole, fraction, _ := strings.Cut(strings.TrimLeft(text, "+-0"), ".")
	text = strings.TrimSuffix(cmp.Or(whole, "0")+"."+strings.TrimRight(fraction, "0"), ".")
	if v < 0 {
		return "-" + text
	}
	return text
}

// Spell returns a category with its accents composed and its no-break spaces plain.
func Spell(text string) string { return norm.NFC.String(strings.ReplaceAll(text, "\u00a0", " ")) }

// Categories finds a cell among the categories that a model knows.
type Categories struct {
	exact   map[string]int
	missing float64               // the cell for a missing value
	folded  func() map[string]int // made when a cell first needs it
}

// truthWords are the folded spellings of false and of true.
var truthWords = [2][]string{{"false", "no", "0"}, {"true", "yes", "1"}}

// NewCategories indexes a list of categories.
func NewCategories(known []string) Categories {
	exact := make(map[string]int, len(known))
	for i, category := range known {
		exact[category] = i
	}
	missing := math.NaN()
	if i := MissingIndex(known); i >= 0 {
		missing = float64(i)
	}
	return Categories{exact, missing, sync.OnceValue(func() map[string]int { return foldAll(known) })}
}

// foldAll maps each folded category to its index, or to -1 if several fold alike.
func foldAll(known []string) map[string]int {
	folded := make(map[string]int, len(known))
	truths, onlyTruths := [2]int{-1, -1}, true
	for i, category := range known {
		if category == Unknown || category == "" {
			continue
		}
		key := FoldCategory(category)
		value := slices.IndexFunc(truthWords[:], func(words []string) bool { return slices.Contains(words, key) })
		onlyTruths = onlyTruths && value >= 0 && truths[value] < 0
		if onlyTruths {
			truths[value] = i
		}
		if _, taken := folded[key]; taken {
			i = -1
		}
		folded[key] = i
	}
	for value := 0; onlyTruths && value < len(truths); value++ {
		for _, word := range truthWords[value] {
			folded[word] = truths[value]
		}
	}
	return folded
}

// Has reports whether text is a category, letter for letter.
func (c Categories) Has(text string) bool {
	_, ok := c.exact[text]
	return ok
}

// Find returns the index of the category that text stands for, or -1. That is the
// same text, or else the only one that differs just in letter case, padding, a
// final full stop or the spelling of a number. Among truth values, "true", "yes"
// and "1" are one, and so are "false", "no" and "0".
func (c Categories) Find(text string) int {
	if i, ok := c.exact[text]; ok {
		return i
	}
	text = strings.TrimSpace(text)
	spelled := text
	if !isNormal(text) {
		spelled = Spell(text)
	}
	if i, ok := c.exact[spelled]; ok {
		return i
	}
	var buffer [128]byte
	if i, ok := c.folded()[string(appendFolded(buffer[:0], text))]; ok {
		return i
	}
	return -1
}

// MissingIndex returns the index of the category that missing cells had in
// training, or -1 if there were none.
func MissingIndex(categories []string) int {
	if i := slices.Index(categories, Unknown); i >= 0 {
		return i
	}
	return slices.Index(categories, "") // golearn's loader keeps blanks as they are.
}
