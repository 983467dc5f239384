package dataset

import (
	"cmp"
	"context"
	"errors"
	"fmt"
)

// readCSVHead finds the separator, the columns and the first row of data.
func (t *table) readCSVHead(ctx context.Context, lines *lineReader) error {
	p, err := readPreview(lines)
	if err != nil {
		return err
	}
	var s split
	if separator := cmp.Or(t.settings.separator, p.cutSeparatorHint()); separator != 0 {
		s = p.split(ctx, separator)
	} else {
		s = p.bestSplit(ctx)
	}
	if s.width == 0 {
		return cmp.Or(s.err, errNoRows)
	}
	finder := newHeadFinder(&s, t.settings)
	if finder.width == 1 && t.settings.schema == nil {
		return cmp.Or(s.err, errors.New("there is only one column, where features and a target are needed; if the cells are separated, set the separator option"))
	}
	h, err := finder.find()
	if err != nil {
		return cmp.Or(s.err, err)
	}
	if h.first > 0 {
		t.notice(fmt.Sprintf("skipped %s above the table, which starts on line %d", count(h.first, "row"), s.rows[h.first].line))
	}

	t.separator, t.decimal, t.named = s.separator, t.settings.decimal, h.named
	t.dataAfter = p.after
	if h.data > 0 {
		t.dataAfter = s.rows[h.data-1].lastLine
	}
	var header [][]byte
	if h.named {
		if h.data > h.first+1 {
			t.notice(fmt.Sprintf("skipped %s of units or notes below the header, from line %d", count(h.data-h.first-1, "row"), s.rows[h.first+1].line))
		}
		values, words := finder.inNumericColumns(h.first)
		if words > 0 {
			header = s.rows[h.first].cells
		}
		if values > 0 && t.settings.header == nil {
			t.notice(fmt.Sprintf("line %d is read as column names, though it has numbers; the header option says otherwise", s.rows[h.first].line))
		}
		t.addNamedColumns(finder.names(h.first))
	} else {
		if err := t.addUnnamedColumns(ctx, finder.width, s.width); err != nil {
			return err
		}
		t.notice(fmt.Sprintf("line %d is read as data, so the columns go by position; the header option says otherwise", s.rows[h.first].line))
	}
	t.newParser = func(lines *lineReader) parser {
		rows := csvParser{splitter{lines: lines, separator: t.separator, width: len(t.columns)}, header}
		if t.settings.schema != nil {
			return &gapParser{csvParser: rows}
		}
		return &rows
	}
	return nil
}

func (t *table) addNamedColumns(names []string) {
	for _, name := range names {
		t.addColumn(name)
	}
	// R and pandas write row names without a heading; pandas reads that back as "Unnamed: 0".
	if names[0] == "" || names[0] == "Unnamed: 0" {
		t.columns[0].role, t.columns[0].reason = RoleRowNames, "row names"
	}
	t.makeNamesUnique()
}

// addUnnamedColumns is given the cells that the first rows use and have. Only
// the other rows can tell trailing separators from a column that starts blank.
func (t *table) addUnnamedColumns(ctx context.Context, used, width int) error {
	if used < width {
		t.newParser = func(lines *lineReader) parser {
			return &splitter{lines: lines, separator: t.separator, width: width}
		}
		_, err := t.eachRow(ctx, func(r *record) error {
			if len(r.cells) == width && !isRemark(r.cells) {
				used = max(used, usedWidth(r.cells))
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	for range used {
		t.addColumn("")
	}
	t.spare = width - used
	return nil
}
