package cell

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// FoldName removes the differences that programs and people make to a column's
// name: letter case, and spaces against underscores, hyphens or R's dots.
func FoldName(name string) string {
	words := strings.FieldsFunc(strings.ToLower(norm.NFKC.String(name)), func(r rune) bool {
		return unicode.IsSpace(r) || r == '_' || r == '-' || r == '.'
	})
	return strings.Join(words, " ")
}

// joinWords removes the spaces of a folded name, so that "sepal_length" is like a field
// called SepalLength. Those between digits stay: "x1_1" is not "x11".
func joinWords(folded string) string {
	joined := make([]byte, 0, len(folded))
	for i := range len(folded) {
		if folded[i] != ' ' || isDigit(folded[i-1]) && isDigit(folded[i+1]) {
			joined = append(joined, folded[i])
		}
	}
	return string(joined)
}

// Names finds columns by name.
type Names struct {
	exact  map[string]int
	folded map[string]int // -1 where several names fold alike
	joined map[string]int // the same, after joinWords
}

// NewNames indexes a list of names.
func NewNames(names []string) Names {
	x := Names{make(map[string]int, len(names)), make(map[string]int, len(names)), make(map[string]int, len(names))}
	for i, name := range names {
		x.exact[name] = i
		key := FoldName(name)
		setIfUnique(x.folded, key, i)
		setIfUnique(x.joined, joinWords(key), i)
	}
	return x
}

func setIfUnique(index map[string]int, key string, i int) {
	if _, taken := index[key]; taken || key == "" {
		i = -1
	}
	index[key] = i
}

// Find returns the index of a name, or else of the only one like it, or -1.
func (x Names) Find(name string) int {
	if i, ok := x.exact[name]; ok {
		return i
	}
	if strings.HasPrefix(name, "-") { // "-1" is not "1".
		return -1
	}
	key := FoldName(name)
	if i, ok := x.folded[key]; ok {
		return i
	}
	if i, ok := x.joined[joinWords(key)]; ok {
		return i
	}
	return -1
}

// Match returns the index of each wanted name, or -1. A name that is wanted
// exactly cannot stand in for another.
func Match(wanted, names []string) []int {
	all := NewNames(names)
	rest := slices.Clone(names)
	for _, name := range wanted {
		if i, ok := all.exact[name]; ok {
			rest[i] = ""
		}
	}
	others := NewNames(rest)
	found := make([]int, len(wanted))
	for k, name := range wanted {
		i, ok := all.exact[name]
		if !ok {
			i = others.Find(name)
		}
		found[k] = i
	}
	return found
}

// spaceWords puts a space before each capital that follows a small letter, as in "eventTime".
func spaceWords(name string) string {
	var spaced []rune
	for i, r := range name {
		if i > 0 && unicode.IsUpper(r) && unicode.IsLower(spaced[len(spaced)-1]) {
			spaced = append(spaced, ' ')
		}
		spaced = append(spaced, r)
	}
	return string(spaced)
}

// LetterWords returns the words of a name, in lower case and without its numbers.
func LetterWords(name string) []string {
	return strings.FieldsFunc(strings.ToLower(spaceWords(name)), func(r rune) bool { return !unicode.IsLetter(r) })
}

// NameWords returns the words and numbers of a name, in lower case.
func NameWords(name string) []string {
	return strings.FieldsFunc(strings.ToLower(spaceWords(name)), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) })
}
