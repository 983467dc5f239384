package words

import (
	"github.com/golearnelm/elm/internal/encode/lexicon"
	"github.com/golearnelm/elm/internal/survey"
)

// Texts are the cells of a column. Each distinct text is stored, and worked on, only once.
type Texts struct {
	distinct []string
	rows     []float64 // the number that have each of those
	of       []int32   // the place of each row's text among those
}

// NewTexts returns the texts of so many rows, and the function that must then give each row its
// own. That of a missing cell is empty.
func NewTexts(rows int) (t *Texts, set func(row int, text string)) {
	t = &Texts{of: make([]int32, rows)}
	places := map[string]int32{}
	return t, func(row int, text string) {
		k, ok := places[text]
		if !ok {
			k = int32(len(t.distinct))
			places[text], t.distinct, t.rows = k, append(t.distinct, text), append(t.rows, 0)
		}
		t.of[row] = k
		t.rows[k]++
	}
}

// Keys returns the key of each row's whole text: in lower case, or else as it is written.
func (t *Texts) Keys(cased bool) []uint32 {
	keys := make([]uint32, len(t.distinct))
	for k, text := range t.distinct {
		keys[k] = lexicon.CategoryKey(text, cased)
	}
	rows := make([]uint32, len(t.of))
	for i, k := range t.of {
		rows[i] = keys[k]
	}
	return rows
}

// AreProse is [survey.IsProse] for the rows.
func (t *Texts) AreProse() bool {
	return survey.IsProse(int(t.count(survey.IsSentence)), len(t.of))
}

// count returns the number of rows whose text passes a test.
func (t *Texts) count(test func(text string) bool) (rows float64) {
	for k, text := range t.distinct {
		if test(text) {
			rows += t.rows[k]
		}
	}
	return rows
}

func isFilled(text string) bool { return text != "" }

// words returns those of each distinct text.
func (t *Texts) words() tokens {
	list := tokens{starts: make([]int32, 1, 1+len(t.distinct))}
	var tokenizer lexicon.Tokenizer
	for _, text := range t.distinct {
		tokenizer.Set(text)
		list.keys = append(list.keys, tokenizer.Keys()...)
		list.starts = append(list.starts, int32(len(list.keys)))
	}
	return list
}

// byRow returns the tokens of each row, given those of each distinct text. There are so many in all.
func (t *Texts) byRow(distinct tokens, total int) tokens {
	list := tokens{keys: make([]uint32, 0, total), starts: make([]int32, 1, 1+len(t.of))}
	for _, k := range t.of {
		lo, hi := distinct.span(int(k))
		list.keys = append(list.keys, distinct.keys[lo:hi]...)
		list.starts = append(list.starts, int32(len(list.keys)))
	}
	return list
}
