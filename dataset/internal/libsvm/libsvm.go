// Package libsvm reads rows of the form "label index:value ...".
package libsvm

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/golearnelm/elm/dataset/internal/layout"
	"github.com/golearnelm/elm/dataset/internal/source"
	"github.com/golearnelm/elm/internal/data/advice"
	"github.com/golearnelm/elm/internal/data/cell"
)

// indexPrefix starts the name of a LIBSVM feature. The name holds the index and
// not the position, since a file need not show whether it counts from 0 or 1.
const indexPrefix = "index "

// IndexOfName returns the index in the name of a feature.
func IndexOfName(name string) (int, bool) {
	digits, ok := strings.CutPrefix(name, indexPrefix)
	index, err := strconv.Atoi(digits)
	return index, ok && err == nil && index >= 0 && index <= layout.MaxColumns
}

// HasPairs reports whether a line is an optional label and then only
// index:value pairs, apart from a last one that may be cut off.
func HasPairs(line []byte) bool {
	line, _, _ = bytes.Cut(line, []byte("#"))
	words := bytes.Fields(line)
	if len(words) > 0 && !bytes.Contains(words[0], []byte(":")) {
		// In "a,2024-01-31 10:30" the label would be cells; in "1,4 10:30" it is a list.
		if bytes.ContainsAny(words[0], ",;|") && len(bytes.Trim(words[0], "0123456789,")) > 0 {
			return false
		}
		words = words[1:]
	}
	pairs := 0
	for _, word := range words {
		index, value, _ := bytes.Cut(word, []byte(":"))
		_, err := strconv.Atoi(string(index))
		isIndex := err == nil || errors.Is(err, strconv.ErrRange)
		isValue := cell.IsNumber(value) && !bytes.Contains(value, []byte(",")) || len(value) > 0 && cell.IsMissing(value)
		if isValue && (isIndex || string(index) == "qid") {
			pairs++
		}
	}
	return pairs > 0 && (pairs == len(words) || pairs > 1 && pairs == len(words)-1)
}

// ReadHead passes over the file to find its range of indexes.
func ReadHead(ctx context.Context, file *source.File, hints layout.Hints) (*layout.Layout, error) {
	l := &layout.Layout{DataAfter: hints.Skip, Decimal: '.', KeepGoing: hints.KeepGoing, NewParser: parsers(0, cmp.Or(hints.Indexes, layout.MaxColumns), nil)}
	used, set, labelled, targets := span{1, 0}, make(indexSet), false, newLabelSet(hints)
	_, err := l.EachRow(ctx, file, func(r *layout.Row) error {
		if len(r.Cells) == 0 { // It has a fault, which a later pass reports.
			return nil
		}
		labelled = labelled || len(r.Cells[0]) > 0
		targets.add(r.Cells[0], r.Line)
		for _, column := range r.Columns[1:] {
			used.add(column - 1)
			set[column-1] = true
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if !labelled && hints.Features == nil && used.last > 0 {
		return nil, errors.New("no row starts with a label; if the rows start with label:weight, that is not supported")
	}
	shift, err := shiftToModel(used, hints, &l.Notes)
	if err != nil {
		return nil, err
	}

	// A feature of the model that the file never mentions is all zeros.
	used.last = max(used.last, hints.Indexes)
	if hints.FirstIndex != nil {
		used.add(*hints.FirstIndex)
	}
	for i, name := range hints.Features {
		index, ok := IndexOfName(name)
		if !ok {
			index = i + used.first
		}
		used.add(index - shift)
		set[index-shift] = true
	}

	labels, err := targets.addColumns(l, hints)
	if err != nil {
		return nil, err
	}
	l.NewParser = parsers(used.first, used.last, labels)
	indexes := set.columnsIn(used, hints)
	for _, index := range indexes {
		c := l.Add(indexPrefix + strconv.Itoa(index+shift))
		c.Type, c.Omitted = layout.Numbers, []byte("0")
	}
	if unused := used.last - used.first + 1 - len(indexes); unused > 0 {
		thin(l, used, indexes)
		if hints.Features == nil {
			l.Notes.Add("left out %d indexes that no row uses; %v keeps them", unused, advice.Option("indexes"))
		}
	}
	return l, nil
}

// A span is a range of indexes, which starts at 0 or 1.
type span struct{ first, last int }

func (s *span) add(index int) { s.first, s.last = min(s.first, index), max(s.last, index) }

// shiftToModel returns what must be added to the file's indexes to give the
// model's, since some programs count from 0 and others from 1.
func shiftToModel(file span, hints layout.Hints, notes *layout.Notes) (int, error) {
	if len(hints.Features) == 0 {
		return 0, nil
	}
	model := span{1, 0}
	for _, name := range hints.Features {
		index, ok := IndexOfName(name)
		if !ok {
			return 0, nil
		}
		model.add(index)
	}
	const doubt = "the file's indexes run from %d to %d, and the model's from %d to %d, so they may start elsewhere; set %v to the file's index for the model's first feature"
	args := []any{file.first, file.last, model.first, model.last, advice.Option("first-index")}
	switch {
	case hints.FirstIndex != nil:
		return model.first - *hints.FirstIndex, nil
	case file.first < model.first, file.first > model.first && file.last == model.last+1:
		return 0, advice.Errorf(doubt, args...)
	case file.first > model.first: // A few sparse rows need not use index 0.
		notes.Add(doubt, args...)
	}
	return 0, nil
}

// A parser reads rows of the form "label index:value ...". The label is
// column 0, or the labels are the first columns, and the lowest index is the next.
type parser struct {
	lines           *source.Lines
	lowest, highest int
	labels          []int // nil unless the file is multi-label
}

func parsers(lowest, highest int, labels []int) func(*source.Lines, *layout.Notes) layout.Parser {
	return func(lines *source.Lines, _ *layout.Notes) layout.Parser {
		return &parser{lines, lowest, highest, labels}
	}
}

func (p *parser) Next(r *layout.Row) error {
	for {
		line, err := p.lines.Next()
		if err != nil {
			return err
		}
		line, _, _ = bytes.Cut(line, []byte("#"))
		line = cell.Trim(line)
		if len(line) == 0 || source.IsFence(line) {
			continue
		}
		r.Reset(p.lines.Number, true)
		if err := p.readRow(line, r); err != nil {
			return fmt.Errorf("line %d: %w", r.Line, err)
		}
		return nil
	}
}

func (p *parser) readRow(line []byte, r *layout.Row) error {
	label, pairs := source.CutWord(line)
	if bytes.IndexByte(label, ':') >= 0 {
		if startsWithWeight(label, pairs) {
			return fmt.Errorf("%s looks like label:weight, which is not supported; remove the weights", cell.Quote(label))
		}
		label, pairs = nil, line
	}
	if p.labels == nil {
		r.Add(0, label)
	} else if err := p.addLabels(r, label); err != nil {
		return err
	}
	shift := max(len(p.labels), 1) - p.lowest
	for len(pairs) > 0 {
		var pair []byte
		pair, pairs = source.CutWord(pairs)
		digits, value, _ := bytes.Cut(pair, []byte(":"))
		if string(digits) == "qid" {
			continue
		}
		number, err := strconv.ParseUint(string(digits), 10, 31) // Out of range, it is the largest.
		index := int(number)
		if errors.Is(err, strconv.ErrSyntax) || len(value) == 0 {
			return advice.Errorf("%s is not a LIBSVM pair of index:value; the file may be truncated, or need %v", cell.Quote(pair), advice.Option("format"))
		}
		if index < p.lowest || index > p.highest {
			return fmt.Errorf("the index %s is past the limit of %d", cell.Quote(digits), p.highest)
		}
		r.Add(index+shift, value)
	}
	if column, ok := r.RepeatedColumn(); ok {
		return fmt.Errorf("index %d comes twice", column-shift)
	}
	return nil
}

// startsWithWeight tells "label:weight" from the first pair of a row without a
// label, whose index has no sign, and is below the next.
func startsWithWeight(first, rest []byte) bool {
	label, _, _ := bytes.Cut(first, []byte(":"))
	following, _, _ := bytes.Cut(rest, []byte(":"))
	index, err := strconv.ParseUint(string(label), 10, 64)
	if err != nil {
		return string(label) != "qid"
	}
	next, err := strconv.ParseUint(string(following), 10, 64)
	return err == nil && next <= index
}

// clock matches what may be a label and times of day.
var clock = regexp.MustCompile(`^\S+(\s+[012]?\d:[0-5]\d)+\s*$`)

// Follows reports whether the next few lines are LIBSVM rows, and nothing else.
func Follows(lines *source.Lines) (found bool) {
	const enough, longestTitle = 20, 3
	for i := range enough {
		line, err := lines.Next()
		line = cell.Trim(line)
		switch {
		case err != nil:
			return found
		case HasPairs(line):
			found = found || !clock.Match(line)
		case len(line) > 0 && line[0] != '#' && !cell.IsNumber(line) && (found || i >= longestTitle):
			return false
		}
	}
	return found
}
