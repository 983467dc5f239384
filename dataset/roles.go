package dataset

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// foldName removes the differences that programs and people make to a column's
// name: letter case, and spaces against underscores, hyphens or R's dots.
func foldName(name string) string {
	words := strings.FieldsFunc(strings.ToLower(norm.NFKC.String(name)), func(r rune) bool {
		return unicode.IsSpace(r) || r == '_' || r == '-' || r == '.'
	})
	return strings.Join(words, " ")
}

// A nameIndex finds columns by name.
type nameIndex struct {
	exact  map[string]*column
	folded map[string]*column // nil where several names fold alike
}

func newNameIndex(columns []*column) nameIndex {
	x := nameIndex{make(map[string]*column, len(columns)), make(map[string]*column, len(columns))}
	for _, c := range columns {
		x.exact[c.name] = c
		key := foldName(c.name)
		if _, taken := x.folded[key]; taken || key == "" {
			x.folded[key] = nil
		} else {
			x.folded[key] = c
		}
	}
	return x
}

// find returns the column of that name, or else the only one like it, or nil.
func (x nameIndex) find(name string) *column {
	if c, ok := x.exact[name]; ok {
		return c
	}
	if strings.HasPrefix(name, "-") { // "-1" is not "1".
		return nil
	}
	return x.folded[foldName(name)]
}

// lookUp resolves the columns that an option gives by name or number.
func (t *table) lookUp(option string, references []string) ([]*column, error) {
	if len(references) == 0 {
		return nil, nil
	}
	index := newNameIndex(t.columns)
	var single []string
	for _, reference := range references {
		if index.find(reference) != nil {
			single = append(single, reference)
		} else {
			for part := range strings.SplitSeq(reference, ",") {
				single = append(single, strings.TrimSpace(part))
			}
		}
	}
	columns := make([]*column, len(single))
	for i, reference := range single {
		if columns[i] = index.find(reference); columns[i] != nil {
			continue
		}
		number, err := strconv.Atoi(strings.TrimPrefix(reference, "#"))
		if width := len(t.ownColumns()); err != nil || number < 1 || number > width {
			return nil, fmt.Errorf("the %s option names %s, but the columns are numbered 1 to %d and called %s",
				option, quote(reference), width, listNames(t.ownColumns()))
		}
		columns[i] = t.columns[number-1]
	}
	return columns, nil
}

// ownColumns returns the columns without the one that is added for ARFF's weights.
func (t *table) ownColumns() []*column {
	if t.weights != nil {
		return t.columns[:t.weights.index]
	}
	return t.columns
}

func listNames(columns []*column) string {
	names := make([]string, len(columns))
	for i, c := range columns {
		names[i] = c.name
	}
	return listQuoted(names)
}

// listQuoted shows the first few of some words.
func listQuoted(words []string) string {
	const most = 12
	var quoted []string
	for _, word := range words[:min(len(words), most)] {
		quoted = append(quoted, quote(word))
	}
	if len(words) > most {
		quoted = append(quoted, fmt.Sprint("and ", len(words)-most, " more"))
	}
	return strings.Join(quoted, ", ")
}

// A selection is the columns that the options name.
type selection struct {
	targets, ignored, numeric, categorical []*column
}

func (t *table) selectColumns() (selection, error) {
	var s selection
	var errs [4]error
	s.targets, errs[0] = t.lookUp("target", t.settings.targets)
	s.ignored, errs[1] = t.lookUp("ignore", t.settings.ignored)
	s.numeric, errs[2] = t.lookUp("numeric", t.settings.numeric)
	s.categorical, errs[3] = t.lookUp("categorical", t.settings.categorical)
	if err := errors.Join(errs[:]...); err != nil {
		return s, err
	}
	if c := firstInBoth(s.targets, s.ignored); c != nil {
		return s, fmt.Errorf("%v is named by both the target and the ignore option", c)
	}
	if c := firstInBoth(s.numeric, s.categorical); c != nil {
		return s, fmt.Errorf("%v is named by both the numeric and the categorical option", c)
	}
	return s, nil
}

func firstInBoth(a, b []*column) *column {
	inA := make(map[*column]bool, len(a))
	for _, c := range a {
		inA[c] = true
	}
	for _, c := range b {
		if inA[c] {
			return c
		}
	}
	return nil
}

// assignRoles decides what each column is for, and what type is required of it.
func (t *table) assignRoles() error {
	for _, c := range t.columns {
		if c.offered = t.settings.dates; c.name == WeightColumn {
			c.role, c.want = RoleWeight, wantNumbers
		}
	}
	selected, err := t.selectColumns()
	if err != nil {
		return err
	}
	if t.settings.schema != nil {
		return t.matchSchema(t.settings.schema, selected)
	}
	for _, c := range selected.numeric {
		c.force(wantNumbers)
	}
	for _, c := range selected.categorical {
		c.force(wantCategories)
	}
	for _, c := range selected.ignored {
		c.leaveOut(reasonIgnored)
	}
	return t.chooseTargets(selected.targets)
}

const reasonIgnored = "ignored"

func (t *table) chooseTargets(targets []*column) error {
	usual := t.withRole(RoleTarget)
	if len(targets) == 0 {
		targets = usual
	}
	if len(targets) == 0 {
		features := t.withRole(RoleFeature)
		if len(features) == 0 {
			return errors.New("no column is left to be the target")
		}
		targets = features[len(features)-1:]
	}
	for _, c := range usual {
		c.role = RoleFeature
	}
	for _, c := range targets {
		if c.role == RoleWeight {
			return fmt.Errorf("%v holds row weights and cannot be the target", c)
		}
		if c.role, c.reason = RoleTarget, ""; t.settings.task == taskRegress {
			c.want = wantNumbers
		}
	}
	return nil
}
