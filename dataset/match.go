package dataset

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/golearnelm/elm/dataset/internal/layout"
	"github.com/golearnelm/elm/dataset/internal/libsvm"
	"github.com/golearnelm/elm/internal/data/advice"
	"github.com/golearnelm/elm/internal/data/cell"
)

// A matcher finds a model's fields among the columns of a file.
type matcher struct {
	*table
	fields   []Field // the features, and then the targets
	features int
	selected selection
}

// matchSchema gives the model's names and types to the columns that match
// them, and leaves the others out.
func matchSchema(t *table, selected selection) error {
	schema := t.settings.schema
	if err := schema.validate(); err != nil {
		return err
	}
	fields, features := slices.Concat(schema.Features, schema.Targets), len(schema.Features)
	m := matcher{t, fields, features, selected}
	matched, err := m.matchFields()
	if err != nil {
		return err
	}
	if len(selected.targets) > 0 {
		if len(selected.targets) != len(schema.Targets) {
			return advice.Errorf("%v names %s, but the model has %s",
				advice.Option("target"), layout.Count(len(selected.targets), "column"), layout.Count(len(schema.Targets), "target"))
		}
		copy(matched[features:], selected.targets)
	}
	for _, c := range t.columns {
		if c.role == RoleFeature || c.role == RoleTarget {
			c.leaveOut(reasonUnused)
		}
	}
	m.matchWeights(matched)
	for i, c := range matched {
		switch {
		case c == nil || i >= features && slices.Contains(selected.ignored, c):
		case slices.Contains(selected.ignored, c):
			return advice.Errorf("%v is named by %v, but the model needs it", c, advice.Option("ignore"))
		case c.role == RoleFeature || c.role == RoleTarget:
			return fmt.Errorf("%v cannot also be the model's %s", c, cell.Quote(fields[i].Name))
		case i < features:
			c.adopt(fields[i], RoleFeature)
		default:
			c.adopt(fields[i], RoleTarget)
		}
	}
	return m.offerDates(matched)
}

// matchWeights puts the schema's column of weights, if the file has that, in the place of
// the file's own.
func (m matcher) matchWeights(matched []*column) {
	found, _ := m.lookUp("weight-column", []string{m.settings.schema.Weights})
	if m.settings.schema.Weights == "" || len(found) != 1 || slices.Contains(matched, found[0]) {
		return
	}
	for _, c := range m.columns.withRole(RoleWeight) {
		c.leaveOut(reasonUnused)
	}
	if !slices.Contains(m.selected.ignored, found[0]) {
		found[0].adopt(Field{Name: WeightColumn}, RoleWeight)
	}
}

// offerDates keeps date patterns to the columns that were dates in training, if
// the schema tells which those are: any six digits may fit "yyMMdd".
func (m matcher) offerDates(matched []*column) error {
	if !slices.ContainsFunc(m.fields, func(f Field) bool { return f.DateFormat != "" }) {
		return nil
	}
	for i, c := range matched {
		if c == nil {
			continue
		}
		c.offered, c.dated = cell.Pattern{}, m.fields[i].DateFormat != "" && !slices.Contains(m.selected.numeric, c)
		if c.dated {
			trained, err := cell.NewPattern(m.fields[i].DateFormat)
			if err != nil {
				return fmt.Errorf("the model's column %s: %w", cell.Quote(m.fields[i].Name), err)
			}
			c.offered = cmp.Or(m.settings.dates, trained).OrClear()
			if trained.IsUTC() {
				c.offered = c.offered.InUTC()
			}
		}
	}
	return nil
}

const reasonUnused = "not used by the model"

func (c *column) adopt(field Field, role Role) {
	c.Name, c.role, c.reason, c.Type = field.Name, role, "", layout.Numbers
	c.trainedUnit = field.Unit
	switch {
	case field.Text:
		c.readAsText(cell.ManyValues)
		c.list(field.Categories)
	case field.Categorical:
		c.Type, c.known = layout.Categories, field.Categories
		c.list(field.Categories)
	}
}

// matchFields returns the column for each field, of which the first few are
// features and the rest targets. A target's may be nil.
func (m matcher) matchFields() ([]*column, error) {
	matched, absent := m.matchByName()
	positions, width := trainingPositions(m.fields)
	_, fromLIBSVM := libsvm.IndexOfName(m.fields[0].Name)
	switch {
	case m.format == formatLIBSVM && fromLIBSVM, m.head.Named && positions == nil && !fromLIBSVM, m.head.Named && len(absent) == 0:
		if len(absent) > 0 {
			return nil, fmt.Errorf("the model needs %s, %s, that the file lacks; its columns are %s",
				layout.Count(len(absent), "feature"), cell.QuoteList(absent), m.ownColumns())
		}
		return matched, nil
	case m.format == formatLIBSVM:
		if len(m.columns) != m.features+1 {
			return nil, fmt.Errorf("the file has %s, but the model has %d", layout.Count(len(m.columns)-1, "feature"), m.features)
		}
		clear(matched)
		copy(matched, append(slices.Clone(m.columns[1:]), m.columns[0]))
		return matched, nil
	}
	if m.head.Named {
		m.notes.Add("the model has no column names, so the columns are matched by position")
	}
	if positions == nil {
		return m.matchInOrder()
	}
	// An ignored column is one that training left out too, or else a new one.
	matched, err := m.matchByPosition(positions, width, nil)
	if err != nil || firstInBoth(matched[:m.features], m.selected.ignored) != nil {
		return m.matchByPosition(positions, width, m.selected.ignored)
	}
	return matched, nil
}

// matchByName also returns the names of the features that are absent.
func (m matcher) matchByName() (matched []*column, absent []string) {
	matched = make([]*column, len(m.fields))
	for i, j := range cell.Match(namesOf(m.fields), m.columns.names()) {
		if j >= 0 {
			matched[i] = m.columns[j]
		} else if i < m.features {
			absent = append(absent, m.fields[i].Name)
		}
	}
	return matched, absent
}

// widenTo takes blank cells after the last column as columns, if that gives
// the table the wanted width, and reports whether it has that width.
func (m matcher) widenTo(have, want int) bool {
	if have > want || have+m.head.Spare < want {
		return false
	}
	for range want - have {
		m.columns = append(m.columns, newColumn(m.head.Add(""), m.settings))
	}
	return true
}

// matchByPosition matches a file that has the columns of the training file,
// with or without the targets, or has only the features, and besides those
// the extra ones.
func (m matcher) matchByPosition(positions []int, width int, extra []*column) ([]*column, error) {
	matched := make([]*column, len(positions))
	targets := positions[m.features:]
	available := func() []*column {
		return slices.DeleteFunc(m.columns.withRole(RoleFeature, RoleTarget, RoleLeftOut), func(c *column) bool { return slices.Contains(extra, c) })
	}
	switch have := len(available()); {
	case have >= width || m.widenTo(have, width):
		columns := available()
		for i, position := range positions {
			matched[i] = columns[position]
		}
	case m.widenTo(have, width-len(targets)):
		columns := available()
		for i, position := range positions[:m.features] {
			shifted := position
			for _, target := range targets {
				if target < position {
					shifted--
				}
			}
			matched[i] = columns[min(shifted, len(columns)-1)]
		}
	case m.widenTo(have, m.features):
		copy(matched, available())
	default:
		return nil, fmt.Errorf("the file has %s, but the model needs the %d of its training file, or %d without the target",
			layout.Count(have, "column"), width, width-len(targets))
	}
	return matched, nil
}

// matchInOrder matches a file to a model when only one of them has names. The
// targets are optional, and last unless they were LIBSVM's label or are selected.
func (m matcher) matchInOrder() ([]*column, error) {
	available := func() []*column {
		return slices.DeleteFunc(m.columns.withRole(RoleFeature, RoleTarget), func(c *column) bool {
			return slices.Contains(m.selected.ignored, c) || slices.Contains(m.selected.targets, c)
		})
	}
	matched := make([]*column, len(m.fields))
	switch have := len(available()); {
	case m.widenTo(have, m.features):
		copy(matched, available())
	case len(m.selected.targets) == 0 && m.widenTo(have, len(m.fields)):
		columns := available()
		if m.fields[m.features].Name == layout.PositionName(0) {
			columns = append(columns[1:], columns[0])
		}
		copy(matched, columns)
		if matched[m.features] == available()[m.features] {
			m.guessedTarget = matched[m.features]
		}
		m.notes.Add("%v is taken for the target; %v names another", matched[m.features].String(), advice.Option("target"))
	default:
		return nil, advice.Errorf("the file has %s to match by position, but the model has %s and %s; add a header, or set %v",
			layout.Count(have, "column"), layout.Count(m.features, "feature"), layout.Count(len(m.fields)-m.features, "target"), advice.Option("ignore"))
	}
	return matched, nil
}

// checkGuessedTarget refuses a file whose last column may be a feature, which an
// extra column such as an ID has moved to the target's place.
func (t *table) checkGuessedTarget() error {
	c := t.guessedTarget
	if c == nil {
		return nil
	}
	classes, known := cell.NewCategories(c.known), 0
	for text, e := range c.seen.Words.Entries {
		if classes.Has(text) || classes.Find(text) >= 0 && !cell.IsNumber([]byte(text)) {
			known += e.Count
		}
	}
	isProven := known > 0 && 2*known >= c.seen.Filled()
	if isProven || !t.settings.schema.ExtraColumns && (len(c.known) == 0 || c.seen.Filled() == 0) {
		return nil
	}
	return advice.Errorf("line %d has more cells than the model has features, and no names; if column %d is the target, name it in %v, or else name the extra column in %v",
		t.head.DataAfter+1, c.Index+1, advice.Option("target"), advice.Option("ignore"))
}
