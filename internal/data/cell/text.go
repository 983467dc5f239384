package cell

import (
	"slices"
	"strings"
)

// A Content is what a reader was told, or has found, of the values of a column. Only a fit reads
// it; a model does not keep it.
type Content int

// The contents, in the order in which one file's overrules another's.
const (
	// Unsettled columns are numbers, or categories that repeat.
	Unsettled Content = iota
	// ManyValues are texts that repeat too rarely for plain categories, in this file at least.
	// The fit decides what they are good for.
	ManyValues
	// NamedText is a column that was named as text.
	NamedText
)

// LooksLikeIDs reports whether so many distinct values in so many cells repeat too rarely to be
// plain categories.
func LooksLikeIDs(distinct, cells int) bool {
	return distinct > MaxCategories ||
		distinct >= 10 && distinct == cells ||
		distinct > 20 && distinct > cells/2 ||
		distinct > 100 && distinct > cells/5
}

// MaxCategories is the most values of a column that is taken for plain categories unasked.
const MaxCategories = 1000

// MeansMissing reports whether a text is one of the usual words for a missing value, or one of
// the reading's. It does not allocate unless the reading has such words.
func (r *Reading) MeansMissing(text string) bool {
	const longest = 32 // of the usual words, and of a number that is one of the reading's
	text = strings.TrimSpace(text)
	if len(text) > longest {
		return slices.Contains(r.Missing, text)
	}
	return IsMissing([]byte(text)) || len(r.Missing) > 0 && IsCode(r.Missing, []byte(text))
}
