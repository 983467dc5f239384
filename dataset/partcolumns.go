package dataset

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/golearnelm/elm/dataset/internal/layout"
	"github.com/golearnelm/elm/dataset/internal/libsvm"
	"github.com/golearnelm/elm/internal/data/advice"
	"github.com/golearnelm/elm/internal/data/cell"
)

// readPartHead reads the head of a file, and checks it against that of the first.
func (t *table) readPartHead(ctx context.Context, p *part) error {
	format, head, err := readHead(ctx, p.file, t.settings)
	if err != nil {
		return err
	}
	p.head = head
	first := (*t.parts)[0]
	switch {
	case p == first:
		t.format = format
		return nil
	case format != t.format:
		return fmt.Errorf("its format is %s, but that of %s is %s", format, strconv.Quote(first.name), t.format)
	case head.MultiLabel != first.head.MultiLabel:
		return advice.Errorf("only one of it and %s has lists of labels; set %v to multilabel", strconv.Quote(first.name), advice.Option("task"))
	case format == formatLIBSVM:
		return nil
	}
	if first.head.Named && !head.Named && t.settings.Header == nil { // a few rows may not show that the first is a header
		named := *t.settings
		named.Header = new(true)
		if _, other, err := readHead(ctx, p.file, &named); err == nil && matchColumns(first, other) == nil {
			p.head = other
		}
	}
	return matchColumns(first, p.head)
}

// matchColumns returns an error unless a head has the columns of the first part.
func matchColumns(first *part, head *layout.Layout) error {
	other := strconv.Quote(first.name)
	switch {
	case head.Named && !first.head.Named:
		return fmt.Errorf("it has a header, but %s, which comes first, has none", other)
	case !head.Named && len(head.Columns) != len(first.head.Columns):
		return fmt.Errorf("it has %s, but %s has %d", layout.Count(len(head.Columns), "column"), other, len(first.head.Columns))
	case !head.Named:
		return nil
	}
	if absent := namesNotIn(first.head, head); len(absent) > 0 {
		return fmt.Errorf("it lacks %s of %s: %s", layout.Count(len(absent), "column"), other, cell.QuoteList(absent))
	}
	if extra := namesNotIn(head, first.head); len(extra) > 0 {
		return fmt.Errorf("it has %s that %s lacks: %s", layout.Count(len(extra), "column"), other, cell.QuoteList(extra))
	}
	index := indexByName(first.head)
	for _, c := range head.Columns {
		like := first.head.Columns[index[c.Name]]
		if c.Type != like.Type || c.Dates != like.Dates || (c.Declared == nil) != (like.Declared == nil) {
			return fmt.Errorf("%v is declared with another type than in %s", c, other)
		}
	}
	return nil
}

func indexByName(head *layout.Layout) map[string]int {
	index := make(map[string]int, len(head.Columns))
	for j, c := range head.Columns {
		index[c.Name] = j
	}
	return index
}

// namesNotIn lists the columns of a that b lacks.
func namesNotIn(a, b *layout.Layout) (names []string) {
	index := indexByName(b)
	for _, c := range a.Columns {
		if _, ok := index[c.Name]; !ok {
			names = append(names, c.Name)
		}
	}
	return names
}

// joinParts gives the table the columns of its parts, and analyses their rows together.
func (t *table) joinParts(ctx context.Context) error {
	t.head = t.joinedHead()
	index := indexByName(t.head)
	for _, p := range *t.parts {
		if !p.head.Named && t.format != formatLIBSVM {
			continue
		}
		inOrder := true
		for j, c := range p.head.Columns {
			joined := t.head.Columns[index[c.Name]]
			joined.Declared, joined.Opaque = union(joined.Declared, c.Declared), cmp.Or(joined.Opaque, c.Opaque)
			p.columns = append(p.columns, joined.Index)
			inOrder = inOrder && joined.Index == j && string(joined.Omitted) == string(c.Omitted)
		}
		if inOrder {
			p.columns = nil
		}
	}
	return t.analyse(ctx)
}

// union returns a followed by the values that only b has.
func union(a, b []string) []string {
	if slices.Equal(a, b) {
		return a
	}
	known := make(map[string]bool, len(a))
	for _, value := range a {
		known[value] = true
	}
	return slices.Concat(a, slices.DeleteFunc(slices.Clone(b), func(value string) bool { return known[value] }))
}

// joinedHead returns a copy of the first part's head or, for LIBSVM, one with the indexes of all.
func (t *table) joinedHead() *layout.Layout {
	first := (*t.parts)[0].head
	columns, separator := first.Columns, first.Separator
	for _, p := range (*t.parts)[1:] {
		if t.format == formatLIBSVM {
			columns = libsvm.Union(columns, p.head.Columns)
		}
		if p.head.Separator == ';' { // it casts doubt on what a point means
			separator = ';'
		}
	}
	head := copyOf(first, columns)
	head.Separator = separator
	head.Thinned = slices.ContainsFunc(*t.parts, func(p *part) bool { return p.head.Thinned })
	return head
}

// copyOf returns a head with the given columns and no notes, for an analysis to change.
func copyOf(original *layout.Layout, columns []*layout.Column) *layout.Layout {
	head := *original
	head.Columns, head.Notes = nil, nil
	for j, c := range columns {
		head.Columns = append(head.Columns, new(*c))
		head.Columns[j].Index = j
	}
	return &head
}
