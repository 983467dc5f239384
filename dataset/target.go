package dataset

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
)

// settleTargets checks that there is something to learn, and finds the classes.
func (t *table) settleTargets() error {
	targets := t.withRole(RoleTarget)
	if t.settings.schema == nil {
		if err := t.checkTargets(targets); err != nil {
			return err
		}
		if !t.named && t.format == formatCSV && !t.columns[len(t.columns)-1].isKept() {
			targets[0].name += widthInfix + strconv.Itoa(len(t.columns))
		}
	}
	if len(targets) != 1 || t.settings.task == taskRegress {
		return nil
	}
	switch c := targets[0]; {
	case c.kind == Categorical:
		t.classes = c.categoricalClasses()
	case t.settings.task == taskClassify && c.seen.labels.full:
		return fmt.Errorf("the target, %v, has more than the limit of %d classes", c, maxForcedCategories)
	case !c.seen.labels.full:
		rows := c.rowsByValue()
		if t.settings.task == taskClassify || c.kind == Numeric && areClasses(rows) {
			for _, v := range slices.Sorted(maps.Keys(rows)) {
				t.classes = append(t.classes, Class{numberLabel(v), rows[v]})
			}
		}
	}
	return nil
}

func (t *table) checkTargets(targets []*column) error {
	c := targets[0]
	switch {
	case t.unlabelled == t.rows:
		return fmt.Errorf("no row has a value for the target, %s; name another with the target option", listNames(targets))
	case t.named && c.name == positionName(c.index) && len(t.settings.targets) == 0 && t.unlabelled > t.rows/2:
		return fmt.Errorf("the last column, number %d, has no name and is mostly empty; name the target with the target option", c.index+1)
	case len(targets) > 1 && t.settings.task == taskClassify:
		return fmt.Errorf("classification needs one target, not %d", len(targets))
	case t.unlabelled > 0:
		t.notice(fmt.Sprintf("skipped %s without a target", count(t.unlabelled, "row")))
	}
	return nil
}

func (c *column) categoricalClasses() []Class {
	classes := make([]Class, len(c.categories))
	for i, category := range c.categories {
		classes[i].Label = category
	}
	for cell, e := range c.seen.words.entries {
		classes[c.codes[cell]].Rows += e.count
	}
	return classes
}

// rowsByValue counts the rows of each value of a numeric target.
func (c *column) rowsByValue() map[float64]int {
	rows := map[float64]int{}
	for cell, e := range c.seen.labels.entries {
		if v, ok := c.number([]byte(cell)); ok {
			rows[v] += e.count
		}
	}
	return rows
}

// areClasses applies the rule that is stated at Summary.Classes.
func areClasses(rows map[float64]int) bool {
	values, counts := slices.Collect(maps.Keys(rows)), slices.Collect(maps.Values(rows))
	if len(values) == 0 || !allWhole(values) {
		return false
	}
	if len(values) <= fewValues {
		total := 0
		for _, n := range counts {
			total += n
		}
		return len(values) <= 2 || total >= 2*len(values)
	}
	// Counts and measurements have rare values at their ends; numbered classes do not.
	consecutive := slices.Max(values)-slices.Min(values) == float64(len(values)-1)
	rarest := slices.Min(counts)
	return consecutive && rarest >= 5 && slices.Max(counts) <= 2*rarest
}

func allWhole(values []float64) bool {
	return !slices.ContainsFunc(values, func(v float64) bool { return v != math.Trunc(v) })
}
