package dataset

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"unicode"

	"github.com/sjwhitworth/golearn/base"

	"github.com/golearnelm/elm/dataset/internal/layout"
	"github.com/golearnelm/elm/dataset/internal/profile"
	"github.com/golearnelm/elm/internal/data/cell"
	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/data/grid"
	"github.com/golearnelm/elm/internal/encode/lexicon"
)

// AsText reads columns as text, whatever they look like. A fit then learns from their words,
// also that of an estimator which would leave them out. Messages call it the text option.
func AsText(columns ...string) Option {
	return func(s *settings) { s.text = append(s.text, columns...) }
}

// Part says that the file is one rank's part of the data. A column in which no value comes
// twice is then kept, since its values may repeat in other parts.
func Part() Option { return func(s *settings) { s.part = true } }

// readAsText keeps a column whose values are not listed: each grid has just those of its rows.
func (c *column) readAsText(content cell.Content) {
	c.force(layout.Categories)
	c.content = content
}

// inferText settles a feature of many values. It is left out if it cannot help, since its values
// hardly ever come twice, and have no words to learn from.
func (in inference) inferText(c *column) {
	const leastRepeats = 0.01
	c.kind = Text
	values := &c.seen.Words
	mayHelp := in.settings.part || c.Type == layout.Categories || values.RepeatShare() >= leastRepeats || hasWords(values)
	if mayHelp && !in.sparse {
		in.noticeMixed(c, "is read as text")
		c.content = cell.ManyValues
		return
	}
	in.noticeMixed(c, "is left out")
	c.leaveOut("IDs or free text")
}

// hasWords reports whether over a fifth of some texts are phrases, or have a word in common with
// some of the others, as paths, lists of tags and emoji do. The pieces of an ID are in all of the
// texts or, by chance, in very few.
func hasWords(texts *profile.Dictionary) bool {
	const leastTexts = 4
	if texts.Full && texts.Size() < 5*leastTexts {
		return true // so few that fill the dictionary are far too long for IDs
	}
	var tokens lexicon.Tokenizer
	wordsOf, textsWith := map[string][]uint32{}, map[uint32]int{}
	for text := range texts.Entries {
		tokens.Set(text)
		wordsOf[text] = slices.Compact(slices.Sorted(slices.Values(tokens.Keys())))
		for _, word := range wordsOf[text] {
			textsWith[word]++
		}
	}
	isShared := func(word uint32) bool { return leastTexts <= textsWith[word] && textsWith[word] < texts.Size() }
	count := 0
	for text, words := range wordsOf {
		if isPhrase(text) || slices.ContainsFunc(words, isShared) {
			count++
		}
	}
	return 5*count > texts.Size()
}

// isPhrase reports whether a text has spaces, or the letters of a script that may need none. The
// first of those is Thai.
func isPhrase(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || r >= '\u0e00' && unicode.IsLetter(r) })
}

func (c *column) isText() bool { return c.content >= cell.ManyValues }

// gridTexts are the values of one text column in one grid.
type gridTexts struct {
	column    *column
	place     *place
	attribute *base.CategoricalAttribute
	values    []string
	codes     map[string]uint64
}

func newGridTexts(c *column, p *place) *gridTexts {
	g := &gridTexts{column: c, place: p, attribute: &base.CategoricalAttribute{Name: c.Name}, codes: map[string]uint64{}}
	grid.SetReading(g.attribute, c.reading)
	return g
}

// write puts the texts of some rows in the grid, from the first row on.
func (g *gridTexts) write(first int, rows []layout.Row) {
	for i := range rows {
		g.place.set(first+i, g.code(rows[i].CellOf(g.column.Column)))
	}
}

// code returns the grid's cell for a text.
func (g *gridTexts) code(text []byte) uint64 {
	if g.column.isMissing(text) {
		text = []byte(cell.Unknown)
	}
	code, ok := g.codes[string(text)]
	if ok {
		return code
	}
	value := cell.Spell(string(text))
	code, ok = g.codes[value]
	if !ok {
		code, g.values = uint64(len(g.values)), append(g.values, value)
		g.codes[value] = code
	}
	return code
}

// setValues gives an attribute its categories. JSON is golearn's only way to do so in linear time.
func setValues(attribute *base.CategoricalAttribute, values []string) {
	encoded, err := json.Marshal(map[string][]string{"values": values})
	dense.Must(errors.Join(err, attribute.UnmarshalJSON(encoded)))
}
