package dataset

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// fewValues is the number of distinct values up to which a column is taken for
// categories or classes without much doubt.
const fewValues = 20

// looksLikeIDs reports whether a column's words repeat too rarely to learn from.
func (p *profile) looksLikeIDs() bool {
	distinct, cells := p.words.size(), p.count[formWord]
	return p.words.full ||
		distinct >= 10 && distinct == cells ||
		distinct > fewValues && distinct > cells/2 ||
		distinct > 100 && distinct > cells/5
}

// inferCategories makes a column of words categorical, or leaves it out.
func (t *table) inferCategories(c *column) error {
	p := &c.seen
	if seen := cmp.Or(c.mixed, p); t.settings.decimal != 0 && t.format == formatCSV && c.want != wantCategories && seen.wordsAreNumbers() {
		return c.cellError(seen.first[formWord], "is not a number with the mark of the decimal option; change that, or name the column in the categorical option")
	}
	if m := c.mixed; m != nil {
		// A few words among many different numbers stand for missing values.
		if words := m.words.size(); words <= 3 && words > 0 && p.words.size() > words+fewValues {
			return t.strayError(c, m)
		}
	}
	switch {
	case p.undeclared.found():
		return c.cellError(p.undeclared, "is not among the attribute's values, "+listQuoted(c.declared))
	case c.role == RoleFeature && c.want != wantCategories && p.looksLikeIDs():
		t.noticeMixed(c, "is left out")
		c.kind = Text
		c.leaveOut("IDs or free text")
		return nil
	case p.words.full && t.categoryLimit(c) == maxCategories:
		return fmt.Errorf("the target, %v, looks like IDs or free text; name another with the target option, or this one in the categorical option", c)
	case p.words.full:
		return fmt.Errorf("%v is past the limit of %d categories or %d MB of their text", c, maxForcedCategories, maxForcedCategories*bytesPerCategory/1_000_000)
	case c.role == RoleTarget && c.want != wantCategories && p.looksLikeIDs():
		t.notice(fmt.Sprintf("the target, %v, has %d values in %d rows, like IDs or free text; the target option names another", c, p.words.size(), p.filled()))
	}
	t.noticeMixed(c, "is read as categories")
	c.kind = Categorical
	t.encodeCategories(c)
	return nil
}

// wordsAreNumbers reports whether there are words, and all are numbers with
// another decimal mark than the column was read with.
func (p *profile) wordsAreNumbers() bool {
	for word := range p.words.entries {
		if !isNumber([]byte(word)) {
			return false
		}
	}
	return p.first[formWord].found() && isNumber([]byte(p.first[formWord].text))
}

// noticeMixed gives the cause of the fate of a column that is mostly values.
func (t *table) noticeMixed(c *column, fate string) {
	if m := c.mixed; m != nil && 2*m.count[m.commonestValue()] >= m.filled() {
		word := m.firstOtherThan(m.commonestValue())
		t.notice(fmt.Sprintf("%v %s, since it has words such as %s on line %d; the missing option makes a word a missing value", c, fate, quote(word.text), word.line))
	}
}

// encodeCategories lists the categories, as declared or else sorted, and maps
// each cell to one of them.
func (t *table) encodeCategories(c *column) {
	cells := slices.Sorted(maps.Keys(c.seen.words.entries))
	if c.declared != nil {
		cells = slices.DeleteFunc(slices.Concat(c.declared, cells), func(cell string) bool { return c.isMissing([]byte(cell), t.settings) })
	}
	spell := c.speller()
	index := make(map[string]int, len(cells))
	c.codes = make(map[string]int, len(cells))
	for _, cell := range cells {
		category := spell(cell)
		if _, ok := index[category]; !ok {
			index[category] = len(c.categories)
			c.categories = append(c.categories, category)
		}
		c.codes[cell] = index[category]
	}

	if len(c.known) > 0 {
		t.noticeUnknown(c)
	} else if c.declared == nil {
		t.noticeAlike(c)
	}
}

// speller returns the function that gives a cell's category. It composes
// accents, makes no-break spaces plain, and prefers the model's spelling, or
// else the commonest of true, false, yes and no.
func (c *column) speller() func(cell string) string {
	preferred := c.known
	if len(preferred) == 0 && c.declared == nil {
		preferred = commonestTruthValues(&c.seen.words)
	}
	alike := make(map[string][]string, len(preferred))
	for _, category := range preferred {
		if key := foldCategory(category); category != missingCategory {
			alike[key] = append(alike[key], category)
		}
	}
	return func(cell string) string {
		candidates := alike[foldCategory(cell)]
		switch {
		case len(candidates) == 1:
			return candidates[0]
		case slices.Contains(candidates, cell):
			return cell
		}
		return norm.NFC.String(strings.ReplaceAll(cell, "\u00a0", " "))
	}
}

func commonestTruthValues(words *dictionary) []string {
	best := map[string]string{}
	for cell, e := range words.entries {
		switch key := strings.ToLower(cell); key {
		case "true", "false", "yes", "no":
			if rival, ok := best[key]; !ok || cmp.Or(cmp.Compare(e.count, words.count(rival)), cmp.Compare(cell, rival)) > 0 {
				best[key] = cell
			}
		}
	}
	return slices.Collect(maps.Values(best))
}

// foldCategory removes the differences that rarely mean another category.
func foldCategory(category string) string {
	if v, ok := parsePlain([]byte(category), '.'); ok && len(category) <= 15 {
		return numberLabel(v)
	}
	return strings.TrimSuffix(strings.ToLower(strings.TrimSpace(norm.NFKC.String(category))), ".")
}

// noticeAlike reports categories that may be one, typed in two ways.
func (t *table) noticeAlike(c *column) {
	first := make(map[string]string, len(c.categories))
	for _, category := range c.categories {
		key := foldCategory(category)
		if other, ok := first[key]; ok {
			t.notice(fmt.Sprintf("%v has both %s and %s, which are kept as different categories", c, quote(other), quote(category)))
			return
		}
		first[key] = category
	}
}

// noticeUnknown reports the categories that the model was not trained on.
func (t *table) noticeUnknown(c *column) {
	known := make(map[string]bool, len(c.known))
	for _, category := range c.known {
		known[category] = true
	}
	var unknown []string
	rows := 0
	for cell, e := range c.seen.words.entries {
		if !known[c.categories[c.codes[cell]]] {
			unknown, rows = append(unknown, cell), rows+e.count
		}
	}
	if slices.Sort(unknown); rows > 0 {
		t.notice(fmt.Sprintf("%v has values that the model does not know in %s: %s", c, count(rows, "row"), listQuoted(unknown)))
	}
}
