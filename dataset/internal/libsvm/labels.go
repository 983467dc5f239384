package libsvm

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/golearnelm/elm/dataset/internal/layout"
	"github.com/golearnelm/elm/internal/data/advice"
	"github.com/golearnelm/elm/internal/data/cell"
)

// In a multi-label file a row starts with a list such as "1,4", which may be empty. Each
// number then gets a column of 1 and 0, whose name has this prefix.
const labelPrefix = "label "

// maxLabels is the most labels of a file, as of a model.
const maxLabels = 1000

// A labelSet is the labels that the rows start with.
type labelSet struct {
	seen  map[int]bool
	lists bool  // a row has several, or the user or the model expects that
	err   error // of the first row that is no list
}

func newLabelSet(hints layout.Hints) *labelSet {
	s := &labelSet{seen: make(map[int]bool), lists: hints.MultiLabel}
	for _, name := range hints.Targets {
		digits, ok := strings.CutPrefix(name, labelPrefix)
		if label, err := strconv.Atoi(digits); ok && err == nil {
			s.seen[label], s.lists = true, true
		}
	}
	return s
}

func (s *labelSet) add(text []byte, line int) {
	s.lists = s.lists || bytes.IndexByte(text, ',') >= 0
	if s.err != nil {
		return
	}
	labels, ok := parseLabels(text)
	for _, label := range labels {
		s.seen[label] = true
	}
	switch {
	case !ok:
		s.err = advice.Errorf("line %d: %s is not a list of labels such as 1,4; if the file is CSV, set %v", line, cell.Quote(text), advice.Option("format"))
	case len(s.seen) > maxLabels:
		s.err = fmt.Errorf("line %d: there are more than the limit of %d labels", line, maxLabels)
	}
}

// parseLabels returns the distinct numbers of a list, in order.
func parseLabels(text []byte) (labels []int, ok bool) {
	if len(text) == 0 {
		return nil, true
	}
	for word := range bytes.SplitSeq(text, []byte(",")) {
		label, err := strconv.ParseUint(string(word), 10, 31)
		if err != nil {
			return nil, false
		}
		labels = append(labels, int(label))
	}
	slices.Sort(labels)
	return slices.Compact(labels), true
}

// addColumns gives the layout its targets, and returns their labels. Those are nil unless
// the file is multi-label.
func (s *labelSet) addColumns(l *layout.Layout, hints layout.Hints) ([]int, error) {
	if !s.lists {
		l.Add("").Use = layout.Output
		return nil, nil
	}
	if s.err != nil {
		return nil, s.err
	}
	labels := slices.Sorted(maps.Keys(s.seen))
	var unknown []string
	for _, label := range labels {
		c := l.Add(labelPrefix + strconv.Itoa(label))
		c.Use, c.Type, c.Omitted = layout.Output, layout.Numbers, []byte("0")
		if hints.Features != nil && !slices.Contains(hints.Targets, c.Name) {
			unknown = append(unknown, c.Name)
		}
	}
	if len(unknown) > 0 {
		l.Notes.Add("left out %s that the model does not know: %s", layout.Count(len(unknown), "label"), cell.QuoteList(unknown))
	}
	l.MultiLabel = true
	return labels, nil
}

var yes = []byte("1")

// addLabels adds the cells of a row's list.
func (p *parser) addLabels(r *layout.Row, text []byte) error {
	labels, ok := parseLabels(text)
	for _, label := range labels {
		column, found := slices.BinarySearch(p.labels, label)
		ok = ok && found
		r.Add(column, yes)
	}
	if !ok {
		return fmt.Errorf("%s was not there when the file was opened", cell.Quote(text))
	}
	return nil
}
