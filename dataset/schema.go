package dataset

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A Schema is the columns that a model was trained on, each list in the order
// of the training file.
type Schema struct {
	Features []Field
	Targets  []Field
	// DecimalComma is the training file's; see [Summary]. It makes "1.234" an
	// error unless the file or [Decimal] tells what that means.
	DecimalComma bool
}

// A Field is one column of a [Schema].
type Field struct {
	Name string
	// Categorical is false for numbers and dates.
	Categorical bool
	// Categories are the values that the model knows; they are optional. A cell
	// that differs from just one of them only in letter case, a final full stop
	// or the spelling of a number ("1.0" for "1") is read as that one.
	Categories []string
	// DateFormat is that of the training file's [Column]; it is optional. With
	// it, dates of that pattern are read as in training, and plain numbers are
	// an error unless [AsNumeric] names the column.
	DateFormat string
}

func (s *Schema) hasCategory(cell []byte) bool {
	return slices.ContainsFunc(slices.Concat(s.Features, s.Targets), func(f Field) bool {
		return slices.Contains(f.Categories, string(cell))
	})
}

func (s *Schema) validate() error {
	if len(s.Features) == 0 {
		return errors.New("the model's schema has no features")
	}
	names := map[string]bool{}
	for _, field := range slices.Concat(s.Features, s.Targets) {
		if names[field.Name] {
			return fmt.Errorf("the model's schema has two columns called %s", quote(field.Name))
		}
		names[field.Name] = true
	}
	return nil
}

// matchSchema gives the model's names and types to the columns that match
// them, and leaves the others out.
func (t *table) matchSchema(schema *Schema, selected selection) error {
	if err := schema.validate(); err != nil {
		return err
	}
	fields, features := slices.Concat(schema.Features, schema.Targets), len(schema.Features)
	matched, err := t.matchFields(fields, features, selected)
	if err != nil {
		return err
	}
	if len(selected.targets) > 0 {
		if len(selected.targets) != len(schema.Targets) {
			return fmt.Errorf("the target option names %s, but the model has %s", count(len(selected.targets), "column"), count(len(schema.Targets), "target"))
		}
		copy(matched[features:], selected.targets)
	}
	for _, c := range t.columns {
		if c.role == RoleFeature || c.role == RoleTarget {
			c.leaveOut(reasonUnused)
		}
	}
	for i, c := range matched {
		switch {
		case c == nil || i >= features && slices.Contains(selected.ignored, c):
		case slices.Contains(selected.ignored, c):
			return fmt.Errorf("%v is named by the ignore option, but the model needs it", c)
		case c.role == RoleFeature || c.role == RoleTarget:
			return fmt.Errorf("%v cannot also be the model's %s", c, quote(fields[i].Name))
		case i < features:
			c.adopt(fields[i], RoleFeature)
		default:
			c.adopt(fields[i], RoleTarget)
		}
	}
	return t.offerDates(fields, matched, selected.numeric)
}

// offerDates keeps date patterns to the columns that were dates in training, if
// the schema tells which those are: any six digits may fit "yyMMdd".
func (t *table) offerDates(fields []Field, matched, numeric []*column) error {
	if !slices.ContainsFunc(fields, func(f Field) bool { return f.DateFormat != "" }) {
		return nil
	}
	for i, c := range matched {
		if c == nil {
			continue
		}
		c.offered, c.dated = datePattern{}, fields[i].DateFormat != "" && !slices.Contains(numeric, c)
		if c.dated {
			trained, err := newDatePattern(fields[i].DateFormat)
			if err != nil {
				return fmt.Errorf("the model's column %s: %w", quote(fields[i].Name), err)
			}
			c.offered = cmp.Or(t.settings.dates, trained)
		}
	}
	return nil
}

const reasonUnused = "not used by the model"

func (c *column) adopt(field Field, role Role) {
	c.name, c.role, c.reason, c.want = field.Name, role, "", wantNumbers
	if field.Categorical {
		c.want, c.known = wantCategories, field.Categories
		c.list(field.Categories)
	}
}

// matchFields returns the column for each field, of which the first few are
// features and the rest targets. A target's may be nil.
func (t *table) matchFields(fields []Field, features int, selected selection) ([]*column, error) {
	matched, absent := t.matchByName(fields, features)
	positions, width := trainingPositions(fields)
	_, fromLIBSVM := indexOfName(fields[0].Name)
	switch {
	case t.format == formatLIBSVM && fromLIBSVM, t.named && positions == nil && !fromLIBSVM, t.named && len(absent) == 0:
		if len(absent) > 0 {
			return nil, fmt.Errorf("the model needs %s, %s, that the file lacks; its columns are %s",
				count(len(absent), "feature"), listQuoted(absent), listNames(t.ownColumns()))
		}
		return matched, nil
	case t.format == formatLIBSVM:
		if len(t.columns) != features+1 {
			return nil, fmt.Errorf("the file has %s, but the model has %d", count(len(t.columns)-1, "feature"), features)
		}
		clear(matched)
		copy(matched, append(slices.Clone(t.columns[1:]), t.columns[0]))
		return matched, nil
	}
	if t.named {
		t.notice("the model has no column names, so the columns are matched by position")
	}
	if positions == nil {
		return t.matchInOrder(fields, features, selected)
	}
	// An ignored column is one that training left out too, or else a new one.
	matched, err := t.matchByPosition(positions, width, features, nil)
	if err != nil || firstInBoth(matched[:features], selected.ignored) != nil {
		return t.matchByPosition(positions, width, features, selected.ignored)
	}
	return matched, nil
}

// matchByName also returns the names of the features that are absent.
func (t *table) matchByName(fields []Field, features int) (matched []*column, absent []string) {
	// A column that has one field's exact name cannot stand in for another.
	exact := newNameIndex(t.columns).exact
	others := slices.Clone(t.columns)
	for _, field := range fields {
		if c := exact[field.Name]; c != nil {
			others[c.index] = nil
		}
	}
	alike := newNameIndex(slices.DeleteFunc(others, func(c *column) bool { return c == nil }))
	for i, field := range fields {
		c := exact[field.Name]
		if c == nil {
			c = alike.find(field.Name)
		}
		if matched = append(matched, c); c == nil && i < features {
			absent = append(absent, field.Name)
		}
	}
	return matched, absent
}

// widthInfix joins a target's position to the width of its file, as in
// "#3 of 5". It is used when the last column is left out, since no other name
// then tells a file without the target from one with it.
const widthInfix = " of "

// trainingPositions returns the index that each field had in a training file
// without a header, and that file's width. It returns nil if there are names.
func trainingPositions(fields []Field) (positions []int, width int) {
	for _, field := range fields {
		name, total, _ := strings.Cut(field.Name, widthInfix)
		number, err := strconv.Atoi(strings.TrimPrefix(name, "#"))
		if err != nil || number < 1 || name != positionName(number-1) {
			return nil, 0
		}
		stated, _ := strconv.Atoi(total)
		positions, width = append(positions, number-1), max(width, number, stated)
	}
	return positions, width
}

// widenTo takes blank cells after the last column as columns, if that gives
// the table the wanted width, and reports whether it has that width.
func (t *table) widenTo(have, want int) bool {
	if have > want || have+t.spare < want {
		return false
	}
	for range want - have {
		t.addColumn("")
	}
	return true
}

// matchByPosition matches a file that has the columns of the training file,
// with or without the targets, or has only the features, and besides those
// the extra ones.
func (t *table) matchByPosition(positions []int, width, features int, extra []*column) ([]*column, error) {
	matched := make([]*column, len(positions))
	targets := positions[features:]
	available := func() []*column {
		return slices.DeleteFunc(t.withRole(RoleFeature, RoleTarget, RoleLeftOut), func(c *column) bool { return slices.Contains(extra, c) })
	}
	switch have := len(available()); {
	case have >= width || t.widenTo(have, width):
		columns := available()
		for i, position := range positions {
			matched[i] = columns[position]
		}
	case t.widenTo(have, width-len(targets)):
		columns := available()
		for i, position := range positions[:features] {
			shifted := position
			for _, target := range targets {
				if target < position {
					shifted--
				}
			}
			matched[i] = columns[min(shifted, len(columns)-1)]
		}
	case t.widenTo(have, features):
		copy(matched, available())
	default:
		return nil, fmt.Errorf("the file has %s, but the model needs the %d of its training file, or %d without the target",
			count(have, "column"), width, width-len(targets))
	}
	return matched, nil
}

// matchInOrder matches a file to a model when only one of them has names. The
// targets are optional, and last unless they were LIBSVM's label or are selected.
func (t *table) matchInOrder(fields []Field, features int, selected selection) ([]*column, error) {
	available := func() []*column {
		return slices.DeleteFunc(t.withRole(RoleFeature, RoleTarget), func(c *column) bool {
			return slices.Contains(selected.ignored, c) || slices.Contains(selected.targets, c)
		})
	}
	matched := make([]*column, len(fields))
	switch have := len(available()); {
	case t.widenTo(have, features):
		copy(matched, available())
	case len(selected.targets) == 0 && t.widenTo(have, len(fields)):
		columns := available()
		if fields[features].Name == positionName(0) {
			columns = append(columns[1:], columns[0])
		}
		copy(matched, columns)
		t.notice(fmt.Sprintf("%v is taken for the target; the target option names another", matched[features]))
	default:
		return nil, fmt.Errorf("the file has %s to match by position, but the model has %s and %s; add a header, or set the ignore option",
			count(have, "column"), count(features, "feature"), count(len(fields)-features, "target"))
	}
	return matched, nil
}
