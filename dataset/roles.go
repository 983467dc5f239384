package dataset

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/golearnelm/elm/dataset/internal/layout"
	"github.com/golearnelm/elm/internal/data/advice"
	"github.com/golearnelm/elm/internal/data/cell"
)

// lookUp resolves the columns that an option gives by name or number.
func (t *table) lookUp(option advice.Option, references []string) ([]*column, error) {
	if len(references) == 0 {
		return nil, nil
	}
	index := cell.NewNames(t.columns.names())
	var single []string
	for _, reference := range references {
		if index.Find(reference) >= 0 {
			single = append(single, reference)
		} else {
			for part := range strings.SplitSeq(reference, ",") {
				part = strings.TrimSpace(part)
				if index.Find(part) >= 0 {
					single = append(single, part)
				} else {
					single = append(single, expandRange(part, len(t.columns))...)
				}
			}
		}
	}
	columns := make([]*column, len(single))
	for i, reference := range single {
		if j := index.Find(reference); j >= 0 {
			columns[i] = t.columns[j]
			continue
		}
		number, err := strconv.Atoi(strings.TrimPrefix(reference, "#"))
		if width := len(t.ownColumns()); err != nil || number < 1 || number > width {
			return nil, advice.Errorf("%v names %s, but the columns are numbered 1 to %d and called %s",
				option, cell.Quote(reference), width, t.ownColumns())
		}
		if t.head.Thinned && number > 1 {
			return nil, advice.Errorf("%v needs a name such as \"index 7\" here, since indexes that no row uses have no column", option)
		}
		columns[i] = t.columns[number-1]
	}
	return columns, nil
}

// expandRange returns the numbers of a range such as "7-12", up to one past the given
// width, and otherwise the reference itself.
func expandRange(reference string, width int) (numbers []string) {
	from, to, _ := strings.Cut(reference, "-")
	first, errFirst := strconv.Atoi(from)
	last, errLast := strconv.Atoi(to)
	if errFirst != nil || errLast != nil || first > last || first > width {
		return []string{reference}
	}
	for n := first; n <= min(last, width+1); n++ {
		numbers = append(numbers, "#"+strconv.Itoa(n))
	}
	return numbers
}

// A selection is the columns that the options name.
type selection struct {
	targets, ignored, numeric, categorical, text []*column
}

func (t *table) selectColumns() (selection, error) {
	var s selection
	var errs [5]error
	s.targets, errs[0] = t.lookUp("target", t.settings.targets)
	s.ignored, errs[1] = t.lookUp("ignore", t.settings.ignored)
	s.numeric, errs[2] = t.lookUp("numeric", t.settings.numeric)
	s.categorical, errs[3] = t.lookUp("categorical", t.settings.categorical)
	s.text, errs[4] = t.lookUp("text", t.settings.text)
	if err := errors.Join(errs[:]...); err != nil {
		return s, err
	}
	if c := firstInBoth(s.targets, s.ignored); c != nil {
		return s, advice.Errorf("%v is named by both %v", c, advice.Pair{First: "target", Link: "and", Second: "ignore"})
	}
	if c := firstInBoth(s.numeric, s.categorical); c != nil {
		return s, advice.Errorf("%v is named by both %v", c, advice.Pair{First: "numeric", Link: "and", Second: "categorical"})
	}
	for _, other := range []struct {
		option  advice.Option
		columns []*column
	}{{"target", s.targets}, {"numeric", s.numeric}, {"categorical", s.categorical}} {
		if c := firstInBoth(s.text, other.columns); c != nil {
			return s, advice.Errorf("%v is named by both %v", c, advice.Pair{First: "text", Link: "and", Second: other.option})
		}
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
	selected, err := t.selectColumns()
	if err != nil {
		return err
	}
	if t.settings.schema != nil {
		return matchSchema(t, selected)
	}
	for _, c := range selected.numeric {
		c.force(layout.Numbers)
		c.quantity = true
	}
	for _, c := range selected.categorical {
		c.force(layout.Categories)
	}
	for _, c := range selected.text {
		c.readAsText(cell.NamedText)
	}
	for _, c := range selected.ignored {
		c.leaveOut(reasonIgnored)
	}
	return t.columns.chooseTargets(selected.targets, t.settings.task)
}

// checkOpaque refuses to keep a column whose cells cannot be read.
func (t *table) checkOpaque() error {
	for _, c := range t.columns {
		switch {
		case c.Opaque == "":
		case c.isKept():
			return fmt.Errorf("%v is %s, and cannot be a %s", c, c.Opaque, c.role)
		case t.format == formatStructs && c.reason == c.Opaque && t.settings.schema == nil:
			return advice.Errorf(`%v is %s, which cannot be read; tag the field elm:"-", or name it in %v`, c, c.Opaque, advice.Option("ignore"))
		}
	}
	return nil
}

const reasonIgnored = "ignored"

func (cs columns) chooseTargets(targets []*column, task string) error {
	usual := cs.withRole(RoleTarget)
	if len(targets) == 0 {
		targets = usual
	}
	if len(targets) == 0 {
		features := slices.DeleteFunc(cs.withRole(RoleFeature), (*column).isText)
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
		c.role, c.reason = RoleTarget, ""
		if task == taskRegress {
			c.Type = layout.Numbers
		}
	}
	return nil
}
