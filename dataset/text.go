package dataset

import (
	"encoding/json"
	"errors"

	"github.com/sjwhitworth/golearn/base"

	"github.com/golearnelm/elm/dataset/internal/layout"
	"github.com/golearnelm/elm/internal/data/cell"
	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/data/grid"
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
// are single words that hardly ever come twice.
func (in inference) inferText(c *column) {
	const leastRepeats = 0.01
	c.kind = Text
	words, phrases := &c.seen.Words, 0
	for text := range words.Entries {
		if cell.IsPhrase(text) {
			phrases++
		}
	}
	mayHelp := words.RepeatShare() >= leastRepeats || 5*phrases > words.Size() || in.settings.part || c.Type == layout.Categories
	if mayHelp && !in.sparse {
		in.noticeMixed(c, "is read as text")
		c.content = cell.ManyValues
		return
	}
	in.noticeMixed(c, "is left out")
	c.leaveOut("IDs or free text")
}

func (c *column) isText() bool { return c.content >= cell.ManyValues }

// gridTexts are the values of one text column in one grid.
type gridTexts struct {
	attribute *base.CategoricalAttribute
	values    []string
	codes     map[string]uint64
}

func newGridTexts(c *column) *gridTexts {
	g := &gridTexts{attribute: &base.CategoricalAttribute{Name: c.Name}, codes: map[string]uint64{}}
	grid.SetReading(g.attribute, c.reading)
	return g
}

// code returns the grid's cell for a text.
func (g *gridTexts) code(c *column, text []byte) uint64 {
	if c.isMissing(text) {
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
