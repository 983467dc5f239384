// Package csv reads separated text as people and programs really write it. It
// finds the separator, and tells titles, header and data apart.
package csv

import (
	"cmp"
	"context"

	"github.com/golearnelm/elm/dataset/internal/layout"
	"github.com/golearnelm/elm/dataset/internal/source"
	"github.com/golearnelm/elm/internal/data/advice"
)

// ReadHead finds the separator, the columns and the first row of data.
func ReadHead(ctx context.Context, file *source.File, hints layout.Hints) (*layout.Layout, error) {
	lines, err := file.Head(ctx, hints.Skip)
	if err != nil {
		return nil, err
	}
	p, err := readPreview(lines)
	if err != nil {
		return nil, err
	}
	s, err := p.divide(ctx, hints)
	if err != nil {
		return nil, err
	}
	if s.width == 0 {
		return nil, cmp.Or(s.err, layout.ErrNoRows)
	}
	finder := newHeadFinder(&s, hints)
	if finder.width == 1 && hints.Features == nil {
		return nil, cmp.Or(s.err, advice.Errorf("there is only one column, where features and a target are needed; if the cells are separated, set %v", advice.Option("separator")))
	}
	h, err := finder.find()
	if err != nil {
		return nil, cmp.Or(s.err, err)
	}
	l := &layout.Layout{Separator: s.separator, Decimal: hints.Decimal, Named: h.named, DataAfter: p.after}
	if h.first > 0 {
		l.Notes.Add("skipped %s above the table, which starts on line %d", layout.Count(h.first, "row"), s.rows[h.first].Line)
	}

	if h.data > 0 {
		l.DataAfter = s.rows[h.data-1].lastLine
	}
	var header [][]byte
	if h.named {
		if h.data > h.first+1 {
			l.NoteRows = true
			l.Notes.Add("skipped %s of units or notes below the header, from line %d", layout.Count(h.data-h.first-1, "row"), s.rows[h.first+1].Line)
		}
		values, words := finder.inNumericColumns(h.first)
		if words > 0 || values == 0 && finder.cannotBeData(h.first) {
			header = s.rows[h.first].Cells
		}
		if values > 0 && hints.Header == nil {
			l.Notes.Add("line %d is read as column names, though it has numbers; %v says otherwise", s.rows[h.first].Line, advice.Option("header"))
		}
		if err := l.AddNamed(finder.names(h.first)); err != nil {
			return nil, err
		}
	} else {
		if err := addUnnamedColumns(ctx, file, l, finder.width, s.width); err != nil {
			return nil, err
		}
		l.Notes.Add("line %d is read as data, so the columns go by position; %v says otherwise", s.rows[h.first].Line, advice.Option("header"))
	}
	l.NewParser = func(lines *source.Lines, notes *layout.Notes) layout.Parser {
		rows := parser{splitter: splitter{lines: lines, separator: l.Separator, width: len(l.Columns)}, header: header, notes: notes, keepGoing: hints.KeepGoing}
		if hints.Features != nil {
			return &gapParser{parser: rows}
		}
		return &rows
	}
	return l, nil
}

// addUnnamedColumns is given the cells that the first rows use and have. Only
// the other rows can tell trailing separators from a column that starts blank.
func addUnnamedColumns(ctx context.Context, file *source.File, l *layout.Layout, used, width int) error {
	if used < width {
		l.NewParser = func(lines *source.Lines, _ *layout.Notes) layout.Parser {
			return &splitter{lines: lines, separator: l.Separator, width: width}
		}
		_, err := l.EachRow(ctx, file, func(r *layout.Row) error {
			if len(r.Cells) == width && !isRemark(r.Cells) {
				used = max(used, layout.UsedWidth(r.Cells))
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	for range used {
		l.Add("")
	}
	l.Spare = width - used
	return nil
}
