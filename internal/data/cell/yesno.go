package cell

import (
	"slices"
	"strings"
)

// A YesNo is the two words of a column that holds a label.
type YesNo struct{ Yes, No string }

// yesNoWords has the folded pairs. A label may also be −1 for no.
var yesNoWords = []YesNo{{"1", "0"}, {"yes", "no"}, {"true", "false"}, {"y", "n"}, {"t", "f"}}

// IsYes reports whether a text means yes, and ok whether it means yes or no.
func IsYes(text string) (yes, ok bool) {
	word := FoldCategory(text)
	yes = slices.ContainsFunc(yesNoWords, func(w YesNo) bool { return w.Yes == word })
	return yes, yes || word == "-1" || slices.ContainsFunc(yesNoWords, func(w YesNo) bool { return w.No == word })
}

// YesNoOf returns the pair that the first word among the categories belongs to, in its
// letter case. So parts of the data agree on it even if each has only one of the two.
// Without such a word it is 1 and 0.
func YesNoOf(categories []string) YesNo {
	for _, text := range categories {
		word := FoldCategory(text)
		i := slices.IndexFunc(yesNoWords, func(w YesNo) bool { return w.Yes == word || w.No == word })
		if i < 0 {
			continue
		}
		spell := func(w string) string { return strings.ToUpper(w[:1]) + w[1:] }
		switch text {
		case strings.ToLower(text):
			spell = strings.ToLower
		case strings.ToUpper(text):
			spell = strings.ToUpper
		}
		return YesNo{spell(yesNoWords[i].Yes), spell(yesNoWords[i].No)}
	}
	return yesNoWords[0]
}
