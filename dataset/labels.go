package dataset

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"github.com/golearnelm/elm/dataset/internal/layout"
	"github.com/golearnelm/elm/internal/data/advice"
	"github.com/golearnelm/elm/internal/data/cell"
)

// multiLabel reports whether each target of a training file is a label that a row may
// have or not.
func (t *table) multiLabel() bool {
	return t.settings.MultiLabel || t.head.MultiLabel && t.settings.task == "" && len(t.settings.targets) == 0
}

// findLabels makes the last columns the targets, as far as they hold only yes and no. It
// does so if several labels are asked for, and neither the options nor the file name them.
func (t *table) findLabels(ctx context.Context) error {
	if !t.settings.MultiLabel || t.settings.schema != nil || len(t.settings.targets) > 0 || len(t.columns.withRole(RoleTarget)) > 0 {
		return nil
	}
	ignored, err := t.lookUp("ignore", t.settings.ignored)
	if err != nil {
		return err
	}
	candidates := slices.DeleteFunc(t.columns.withRole(RoleFeature), func(c *column) bool { return slices.Contains(ignored, c) })
	other, filled := make([]bool, len(t.columns)), make([]bool, len(t.columns))
	see := func(c *column, text []byte) {
		if !other[c.Index] && !c.isMissing(text) {
			_, ok := cell.IsYes(string(text))
			other[c.Index], filled[c.Index] = !ok, true
		}
	}
	_, err = t.eachRow(ctx, func(r *layout.Row) error {
		for i := range r.Cells {
			see(t.columns[r.ColumnOf(i)], r.Text(i))
		}
		return nil
	})
	if err != nil {
		return err
	}
	first := len(candidates)
	for ; first > 0; first-- {
		c := candidates[first-1]
		see(c, c.Omitted)
		if other[c.Index] || !filled[c.Index] {
			break
		}
	}
	if first == 0 {
		first = firstOfLastFamily(candidates)
	}
	if first == 0 || len(candidates)-first < 2 {
		return advice.Errorf("the labels cannot be told from the features; name them with %v, as a list or a range such as 7-12", advice.Option("target"))
	}
	for _, c := range candidates[first:] {
		c.role = RoleTarget
	}
	t.notes.Add("the labels are the last %d columns, from %v on; %v names others", len(candidates)-first, candidates[first], advice.Option("target"))
	return nil
}

// firstOfLastFamily returns where the last columns begin to share the first word of their
// names, as "Class-0" and "Class-1" do.
func firstOfLastFamily(cs columns) int {
	word := func(c *column) string {
		if end := strings.IndexFunc(c.Name, func(r rune) bool { return !unicode.IsLetter(r) }); end >= 0 {
			return c.Name[:end]
		}
		return c.Name
	}
	first := len(cs)
	for first > 0 && word(cs[first-1]) == word(cs[len(cs)-1]) {
		first--
	}
	return first
}
