package dataset

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/golearnelm/elm/dataset/internal/layout"
	"github.com/golearnelm/elm/dataset/internal/profile"
	"github.com/golearnelm/elm/internal/data/advice"
	"github.com/golearnelm/elm/internal/data/cell"
)

const (
	// maxCategories bounds the distinct values of a column whose type is
	// inferred, and maxForcedCategories those of one known to be categorical.
	maxCategories       = cell.MaxCategories
	maxForcedCategories = 100_000
)

// inferCategories makes a column of words categorical or text, or leaves it out.
func (in inference) inferCategories(c *column) error {
	p := &c.seen
	if seen := cmp.Or(c.mixed, p); in.settings.Decimal != 0 && in.head.Separator != 0 && c.Type != layout.Categories && seen.WordsAreNumbers() {
		return c.cellError(seen.First[profile.Word], "is not a number with the mark of %v; change that, or name the column in %v", advice.Option("decimal"), advice.Option("categorical"))
	}
	if m := c.mixed; m != nil {
		// A few words among many different numbers stand for missing values.
		if words := m.Words.Size(); words <= 3 && words > 0 && p.Words.Size() > words+profile.FewValues {
			return in.strayError(c, m)
		}
	}
	switch {
	case p.Undeclared.Found():
		return c.cellError(p.Undeclared, "is not among the attribute's values, "+cell.QuoteList(c.Declared))
	case c.role == RoleFeature && (c.Type != layout.Categories && p.LooksLikeIDs() || p.Words.Full && !in.sparse):
		in.inferText(c)
		return nil
	case p.Words.Full && p.Limit == maxCategories:
		return advice.Errorf("the target, %v, looks like IDs or free text; name another with %v, or this one in %v",
			c, advice.Option("target"), advice.Option("categorical"))
	case p.Words.Full:
		return fmt.Errorf("%v is past the limit of %d categories or %d MB of their text", c, maxForcedCategories, maxForcedCategories*profile.BytesPerText/1_000_000)
	case c.role == RoleTarget && c.Type != layout.Categories && p.LooksLikeIDs():
		in.notes.Add("the target, %v, has %d values in %d rows, like IDs or free text; %v names another",
			c, p.Words.Size(), p.Filled(), advice.Option("target"))
	}
	in.noticeMixed(c, "is read as categories")
	c.kind = Categorical
	in.encodeCategories(c)
	return nil
}

// noticeMixed gives the cause of the fate of a column that is mostly values.
func (in inference) noticeMixed(c *column, fate string) {
	if m := c.mixed; m != nil && 2*m.Count[m.CommonestValue()] >= m.Filled() {
		word := m.FirstOtherThan(m.CommonestValue())
		in.notes.Add("%v %s, since it has words such as %s on %s; %v makes a word a missing value",
			c, fate, cell.Quote(word.Text), c.line(word.Line), advice.Option("missing"))
	}
}

// encodeCategories lists the categories, and maps each cell to one of them. The
// model's come first, in its order, then the declared ones, then the rest sorted.
func (in inference) encodeCategories(c *column) {
	cells := slices.Sorted(maps.Keys(c.seen.Words.Entries))
	if c.Declared != nil {
		cells = slices.DeleteFunc(slices.Concat(c.Declared, cells), func(text string) bool { return c.isMissing([]byte(text)) })
	}
	index := map[string]int{}
	codeOf := func(category string) int {
		if _, ok := index[category]; !ok {
			index[category], c.categories = len(c.categories), append(c.categories, category)
		}
		return index[category]
	}
	for _, category := range c.known {
		codeOf(category)
	}
	spell := c.speller()
	c.codes = make(map[string]int, len(cells))
	for _, text := range cells {
		c.codes[text] = codeOf(spell(text))
	}
	if c.seen.Missing > 0 {
		c.missingCode = codeOf(cell.Unknown)
	}

	if len(c.known) > 0 && !in.settings.schema.forTraining() {
		in.noticeUnknown(c)
	} else if c.Declared == nil {
		in.noticeAlike(c)
	}
	if word := c.missingWord; word.Found() && in.settings.schema == nil && c.Declared == nil && (c.role == RoleTarget || c.Type == layout.Categories) {
		in.notes.Add("%v has %s on %s, which is read as missing; %v makes it a category", c, cell.Quote(word.Text), c.line(word.Line), advice.Option("not-missing"))
	}
}

// countCategories leaves out the one for missing cells.
func (c *column) countCategories() int {
	if slices.Contains(c.categories, cell.Unknown) {
		return len(c.categories) - 1
	}
	return len(c.categories)
}

// speller returns the function that gives a cell's category. It prefers the
// model's spelling, or else the commonest of true, false, yes and no.
func (c *column) speller() func(text string) string {
	known, truths := cell.NewCategories(c.known), map[string]string{}
	if len(c.known) == 0 && c.Declared == nil {
		truths = commonestTruthValues(&c.seen.Words)
	}
	return func(text string) string {
		if i := known.Find(text); i >= 0 {
			return c.known[i]
		}
		return cmp.Or(truths[cell.FoldCategory(text)], cell.Spell(text))
	}
}

func commonestTruthValues(words *profile.Dictionary) map[string]string {
	best := map[string]string{}
	for text, e := range words.Entries {
		switch key := strings.ToLower(text); key {
		case "true", "false", "yes", "no":
			if rival, ok := best[key]; !ok || cmp.Or(cmp.Compare(e.Count, words.Count(rival)), cmp.Compare(text, rival)) > 0 {
				best[key] = text
			}
		}
	}
	return best
}

// noticeAlike reports categories that may be one, typed in two ways.
func (in inference) noticeAlike(c *column) {
	first := make(map[string]string, len(c.categories))
	for _, category := range c.categories {
		key := cell.FoldCategory(category)
		if other, ok := first[key]; ok {
			in.notes.Add("%v has both %s and %s, which are kept as different categories", c, cell.Quote(other), cell.Quote(category))
			return
		}
		first[key] = category
	}
}

// noticeUnknown reports the categories that the model was not trained on.
func (in inference) noticeUnknown(c *column) {
	known := make(map[string]bool, len(c.known))
	for _, category := range c.known {
		known[category] = true
	}
	var unknown []string
	rows := 0
	for text, e := range c.seen.Words.Entries {
		if !known[c.categories[c.codes[text]]] {
			unknown, rows = append(unknown, text), rows+e.Count
		}
	}
	if slices.Sort(unknown); rows > 0 {
		in.notes.Add("%v has values that the model does not know in %s: %s", c, layout.Count(rows, "row"), cell.QuoteList(unknown))
	}
}
