package dataset

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/golearnelm/elm/dataset/internal/layout"
	"github.com/golearnelm/elm/dataset/internal/source"
)

// OpenAll is [Open] for the rows of several files, one after another, as if they were one
// file. So the type of each column is judged from them all.
//
// The files must be of one format, and have the same columns. Those with names may come in
// any order, and a CSV file without a header takes that of the first. LIBSVM files need
// not use the same indexes.
func OpenAll(ctx context.Context, paths []string, options ...Option) (*File, error) {
	switch len(paths) {
	case 0:
		return nil, errors.New("no file is named")
	case 1:
		return Open(ctx, paths[0], options...)
	}
	s, err := newSettings(options)
	if err != nil {
		return nil, err
	}
	s.drafting = false // the parts are read once alone, and once joined
	t := &table{settings: s, parts: new(parts)}
	for _, path := range paths {
		if err := t.addPart(ctx, path); err != nil {
			return nil, errors.Join(inFile(nameOf(path), err), t.close())
		}
	}
	name := fmt.Sprintf("%s and %s", nameOf(paths[0]), layout.Count(len(paths)-1, "more file"))
	if err := t.joinParts(ctx); err != nil {
		return nil, errors.Join(inFile(name, err), t.close())
	}
	return newFile(name, t), nil
}

// parts are the files of one table. Their lines are numbered through.
type parts []*part

type part struct {
	name       string
	file       *source.File
	head       *layout.Layout
	totalsLine int
	// before counts the lines of the earlier parts, and last is the number of this one's last row.
	before, last int
	// columns has the table's index for each of the file's columns, or is nil if they are the same.
	columns []int
}

// line names a line of the table, or a row where there are no lines.
func (t *table) line(number int) string {
	noun := "line"
	if t.head.Pass != nil {
		noun = "row"
	}
	if t.parts != nil {
		for _, p := range *t.parts {
			if number <= p.before+p.last {
				return fmt.Sprintf("%s %d of %s", noun, number-p.before, strconv.Quote(p.name))
			}
		}
	}
	return fmt.Sprint(noun, " ", number)
}

// addPart opens a file, and goes through it alone, for what is particular to it: its
// dialect, its malformed rows, and its row of totals.
func (t *table) addPart(ctx context.Context, path string) error {
	file, err := openSource(ctx, path, nil, t.settings)
	if err != nil {
		return err
	}
	p := &part{name: nameOf(path), file: file}
	if n := len(*t.parts); n > 0 {
		p.before = (*t.parts)[n-1].before + (*t.parts)[n-1].last
	}
	*t.parts = append(*t.parts, p)
	if err := t.readPartHead(ctx, p); err != nil {
		return err
	}
	alone := &table{file: file, settings: t.settings, format: t.format, head: copyOf(p.head, p.head.Columns), notes: slices.Clone(p.head.Notes)}
	if err := alone.addColumns(); err != nil {
		return err
	}
	end, err := alone.scanWithoutTotals(ctx)
	if errors.Is(err, layout.ErrNoRows) {
		err = nil
		alone.notes.Add("it has no rows")
	}
	p.totalsLine, p.last = alone.totalsLine, end.last.Line
	for _, note := range slices.Concat(alone.notes, end.Notes) {
		t.notes.Add("%s: %w", strconv.Quote(p.name), note)
	}
	return err
}

// eachRow is table.eachRow for the rows of all parts.
func (ps parts) eachRow(ctx context.Context, head *layout.Layout, visit func(*layout.Row) error) error {
	var joined layout.Row
	for _, p := range ps {
		var differing []*layout.Column // those whose omitted cell is not the table's
		for j, column := range p.columns {
			if c := p.head.Columns[j]; string(c.Omitted) != string(head.Columns[column].Omitted) {
				differing = append(differing, c)
			}
		}
		_, err := p.head.EachRow(ctx, p.file, func(r *layout.Row) error {
			switch {
			case r.Line == p.totalsLine:
				return nil
			case p.columns == nil:
				r.Line += p.before
				return visit(r)
			}
			joined.Scatter(r, p.before+r.Line, p.columns)
			for _, c := range differing {
				if r.Sparse && !slices.Contains(r.Columns, c.Index) {
					joined.Add(p.columns[c.Index], c.Omitted)
				}
			}
			return visit(&joined)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// close releases the table's files.
func (t *table) close() (err error) {
	if t.file != nil {
		return t.file.Close()
	}
	if t.parts == nil {
		return nil
	}
	for _, p := range *t.parts {
		err = errors.Join(err, p.file.Close())
	}
	return err
}
