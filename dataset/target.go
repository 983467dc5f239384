package dataset

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/golearnelm/elm/dataset/internal/layout"
	"github.com/golearnelm/elm/internal/data/advice"
	"github.com/golearnelm/elm/internal/data/cell"
)

// settleTargets checks that there is something to learn, and finds the classes.
func (t *table) settleTargets() error {
	targets := t.columns.withRole(RoleTarget)
	if t.settings.schema.forTraining() {
		if err := t.checkTargets(targets); err != nil {
			return err
		}
	}
	if t.settings.schema == nil {
		// A fit may yet leave a text out.
		last := t.columns[len(t.columns)-1]
		if !t.head.Named && t.isSeparated() && (!last.isKept() || last.isText()) {
			targets[0].Name += widthInfix + strconv.Itoa(len(t.columns))
		}
	}
	if len(targets) != 1 || t.settings.task == taskRegress {
		return nil
	}
	switch c := targets[0]; {
	case c.kind == Categorical:
		t.classes = c.categoricalClasses()
	case t.settings.task == taskClassify && c.seen.Labels.Full:
		return fmt.Errorf("the target, %v, has more than the limit of %d classes", c, maxForcedCategories)
	case !c.seen.Labels.Full:
		rows := c.rowsByValue()
		if t.settings.task == taskClassify || c.kind == Numeric && areClasses(c.Name, rows) {
			t.numberClasses(c, rows)
		}
	}
	return nil
}

func (t *table) checkTargets(targets columns) error {
	if s := t.settings.schema; s != nil && len(targets) < max(len(s.Targets), 1) {
		return advice.Errorf("the file lacks a target of the model, which has %s; name its column with %v", cell.QuoteList(namesOf(s.Targets)), advice.Option("target"))
	}
	c := targets[0]
	switch {
	case t.unlabelled == t.rows:
		return advice.Errorf("no row has a value for the target, %s; name another with %v", targets, advice.Option("target"))
	case t.head.Named && c.Name == layout.PositionName(c.Index) && len(t.settings.targets) == 0 && t.unlabelled > t.rows/2:
		return advice.Errorf("the last column, number %d, has no name and is mostly empty; name the target with %v", c.Index+1, advice.Option("target"))
	case t.settings.schema == nil && len(t.settings.targets) == 0 && c.Use != layout.Output && c.seen.NumbersTheRows():
		return advice.Errorf("the last column, %v, only numbers the rows; name the target with %v", c, advice.Option("target"))
	case len(targets) > 1 && t.settings.task == taskClassify:
		return advice.Errorf("classification needs one target, not %d; for several labels in a row, set %v to multilabel", len(targets), advice.Option("task"))
	case len(targets) < 2 && t.multiLabel():
		return advice.Errorf("there must be at least two labels, but the only one is %v; to classify that, change %v", c, advice.Option("task"))
	case t.unlabelled > 0:
		t.notes.Add("skipped %s without a target", layout.Count(t.unlabelled, "row"))
	}
	return nil
}

func (c *column) categoricalClasses() []Class {
	classes := make([]Class, len(c.categories))
	for i, category := range c.categories {
		classes[i].Label = category
	}
	for text, e := range c.seen.Words.Entries {
		classes[c.codes[text]].Rows += e.Count
	}
	return slices.DeleteFunc(classes, func(class Class) bool { return class.Label == cell.Unknown })
}

// numberClasses takes the values of a numeric target for classes or, if a float64
// cannot hold their digits, its cells.
func (t *table) numberClasses(c *column, rows map[float64]int) {
	labels := slices.Sorted(maps.Keys(c.seen.Labels.Entries))
	if t.settings.schema == nil && c.kind == Numeric && slices.ContainsFunc(labels, losesDigits) {
		c.kind, c.seen.Words, t.draft = Categorical, c.seen.Labels, nil
		inference{settings: t.settings, head: t.head, notes: &t.notes}.encodeCategories(c)
		t.classes = c.categoricalClasses()
		return
	}
	for _, v := range slices.Sorted(maps.Keys(rows)) {
		t.classes = append(t.classes, Class{cell.NumberLabel(v), rows[v]})
	}
	spellings := map[float64]string{}
	for _, label := range labels {
		v, _ := c.number([]byte(label))
		if other, ok := spellings[v]; ok {
			t.notes.Add("the target, %v, has both %s and %s, which are read as the one class %s; %v keeps them apart",
				c, cell.Quote(other), cell.Quote(label), cell.NumberLabel(v), advice.Option("categorical"))
			return
		}
		spellings[v] = label
	}
}

// losesDigits reports whether a label is a whole number that comes back changed
// from a float64.
func losesDigits(label string) bool {
	digits := strings.TrimLeft(label, "+-0")
	v, err := strconv.ParseFloat(digits, 64)
	return err == nil && strings.Trim(digits, "0123456789") == "" && cell.NumberLabel(v) != digits
}

// rowsByValue counts the rows of each value of a numeric target.
func (c *column) rowsByValue() map[float64]int {
	rows := map[float64]int{}
	for text, e := range c.seen.Labels.Entries {
		if v, ok := c.number([]byte(text)); ok {
			rows[v] += e.Count
		}
	}
	return rows
}
