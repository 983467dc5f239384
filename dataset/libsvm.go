package dataset

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"
)

// indexPrefix starts the name of a LIBSVM feature. The name holds the index and
// not the position, since a file need not show whether it counts from 0 or 1.
const indexPrefix = "index "

func indexOfName(name string) (int, bool) {
	digits, ok := strings.CutPrefix(name, indexPrefix)
	index, err := strconv.Atoi(digits)
	return index, ok && err == nil && index >= 0 && index <= maxColumns
}

// hasLIBSVMPair reports whether a line is an optional label and then only
// index:value pairs, apart from a last one that may be cut off.
func hasLIBSVMPair(line []byte) bool {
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
		_, isIndex := lexNumeral(index, 0)
		if _, isValue := lexNumeral(value, '.'); isValue && (isIndex || string(index) == "qid") {
			pairs++
		}
	}
	return pairs > 0 && (pairs == len(words) || pairs > 1 && pairs == len(words)-1)
}

// readLIBSVMHead passes over the file to find its range of indexes.
func (t *table) readLIBSVMHead(ctx context.Context) error {
	t.dataAfter, t.decimal = t.settings.skip, '.'
	t.newParser = libsvmParsers(0, cmp.Or(t.settings.indexes, maxColumns))

	first, last := 1, t.settings.indexes
	_, err := t.eachRow(ctx, func(r *record) error {
		for _, column := range r.columns[1:] {
			first, last = min(first, column-1), max(last, column-1)
		}
		return nil
	})
	if err != nil {
		return err
	}
	// A feature of the model that the file never mentions is all zeros.
	if schema := t.settings.schema; schema != nil {
		for i, field := range schema.Features {
			index, ok := indexOfName(field.Name)
			if !ok {
				index = i + min(first, 1)
			}
			first, last = min(first, index), max(last, index)
		}
	}

	t.newParser = libsvmParsers(first, last)
	t.addColumn("").role = RoleTarget
	for index := first; index <= last; index++ {
		c := t.addColumn(indexPrefix + strconv.Itoa(index))
		c.want, c.omitted = wantNumbers, []byte("0")
	}
	return nil
}

// A libsvmParser reads rows of the form "label index:value ...". The label is
// column 0, and the lowest index column 1.
type libsvmParser struct {
	lines           *lineReader
	lowest, highest int
}

func libsvmParsers(lowest, highest int) func(*lineReader) parser {
	return func(lines *lineReader) parser { return &libsvmParser{lines, lowest, highest} }
}

func (p *libsvmParser) next(r *record) error {
	for {
		line, err := p.lines.next()
		if err != nil {
			return err
		}
		line, _, _ = bytes.Cut(line, []byte("#"))
		if line = trim(line); len(line) == 0 || isFence(line) {
			continue
		}
		r.reset(p.lines.number, true)
		if err := p.readRow(line, r); err != nil {
			return fmt.Errorf("line %d: %w", r.line, err)
		}
		return nil
	}
}

func (p *libsvmParser) readRow(line []byte, r *record) error {
	label, pairs := cutWord(line)
	if bytes.IndexByte(label, ':') >= 0 {
		label, pairs = nil, line
	} else if bytes.IndexByte(label, ',') >= 0 {
		return fmt.Errorf("%s is a list of labels, and a LIBSVM row may have only one; if the file is CSV, set the format option", quote(label))
	}
	r.add(0, label)
	for len(pairs) > 0 {
		var pair []byte
		pair, pairs = cutWord(pairs)
		digits, value, _ := bytes.Cut(pair, []byte(":"))
		if string(digits) == "qid" {
			continue
		}
		index, ok := parseDigits(digits, maxColumns+1)
		if !ok || len(value) == 0 {
			return fmt.Errorf("%s is not a LIBSVM pair of index:value; the file may be truncated, or need the format option", quote(pair))
		}
		if index < p.lowest || index > p.highest {
			return fmt.Errorf("the index %s is past the limit of %d", quote(digits), p.highest)
		}
		r.add(index-p.lowest+1, value)
	}
	if column, ok := r.repeatedColumn(); ok {
		return fmt.Errorf("index %d comes twice", column-1+p.lowest)
	}
	return nil
}
