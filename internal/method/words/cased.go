package words

import (
	"strings"
	"unicode"

	"github.com/golearnelm/elm/internal/survey"
)

// Vocabulary returns that of the column's values. If letter case tells those apart, as it does
// codes in base 62, it first sets Cased and gives them the keys of their texts as written.
func (c *Column) Vocabulary(pool *survey.Pool) (Vocabulary, error) {
	const leastMixed = 0.1 // of the filled cells
	folded, err := newVocabulary(pool, tokens{keys: c.Values})
	if err != nil || c.Texts == nil {
		return folded, err
	}
	counts := []float64{c.Texts.count(isFilled), c.Texts.count(isMixedCase)}
	if err := pool.Sum(counts); err != nil || counts[1] <= leastMixed*counts[0] {
		return folded, err
	}
	keys := c.Texts.Keys(true)
	cased, err := newVocabulary(pool, tokens{keys: keys})
	if err != nil || len(cased.Keys) <= len(folded.Keys) {
		return folded, err
	}
	c.Values, c.Cased = keys, true
	return cased, nil
}

// isMixedCase reports whether a text is a single word, in another case than a typist might give
// it: all lower, all upper or capitalised.
func isMixedCase(text string) bool {
	text = strings.TrimSpace(text)
	return !strings.Contains(text, " ") && strings.LastIndexFunc(text, unicode.IsUpper) > 0 && strings.ContainsFunc(text, unicode.IsLower)
}
