package dataset

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
)

var errNoRows = errors.New("the file has no rows of data")

// An ending is what a pass saw of the end of the file.
type ending struct {
	totals       []int  // the first lines that are labelled as totals
	last         sample // the last cell of the last row
	unterminated bool   // the file ends with that cell
	firstRecoded int
	emptyRows    int // after the last row, if the file is read for a model
	headers      int // repeats of the header
	hashed       int // rows that start with "#"
	firstHashed  int
}

// scan passes over the rows to count them and to profile every column.
func (t *table) scan(ctx context.Context) (ending, error) {
	t.rows, t.unlabelled = 0, 0
	for _, c := range t.columns {
		c.seen = profile{}
	}
	if t.settings.drafting {
		t.draft = &draft{width: len(t.ownColumns())}
	}
	var end ending
	var lastCell []byte
	targets := t.withRole(RoleTarget)
	lines, err := t.eachRow(ctx, func(r *record) error {
		t.rows++
		if t.isUnlabelled(r, targets) {
			t.unlabelled++
		}
		drafted := t.draftRow(r)
		for i, cell := range r.cells {
			if value := t.observe(t.columns[r.columnOf(i)], cell, r.line, 1); drafted != nil {
				drafted[i] = value
			}
		}
		if end.last.line = r.line; t.format == formatCSV {
			lastCell = append(lastCell[:0], r.cells[len(r.cells)-1]...)
			if len(end.totals) < 2 && t.isTotalsLabel(r.cells[0]) {
				end.totals = append(end.totals, r.line)
			}
			if isComment(r.cells) {
				end.hashed, end.firstHashed = end.hashed+1, cmp.Or(end.firstHashed, r.line)
			}
		}
		return nil
	})
	if err != nil {
		return end, err
	}
	if t.rows == 0 {
		return end, errNoRows
	}
	end.last.text, end.firstRecoded, end.emptyRows = string(lastCell), lines.firstRecoded, lines.emptyRows
	end.unterminated, end.headers = lines.unterminated && lines.number == end.last.line, lines.headers

	if t.weights != nil && t.weights.seen.cells == 0 {
		t.columns, t.weights = t.ownColumns(), nil
	}
	for _, c := range t.columns {
		if omitted := t.rows - c.seen.cells; omitted > 0 {
			t.observe(c, c.omitted, end.last.line, omitted)
		}
	}
	return end, nil
}

func (t *table) isTotalsLabel(cell []byte) bool {
	if len(cell) < len("sum") || len(cell) > len("grand total:") || !isLetter(cell[0]) {
		return false
	}
	label := bytes.TrimSuffix(cell, []byte(":"))
	return slices.ContainsFunc([]string{"total", "totals", "grand total", "sum"}, func(word string) bool {
		return bytes.EqualFold(label, []byte(word))
	}) && !t.columns[0].listed[string(cell)]
}

// scanAll profiles the columns, with a further pass if the first finds a row of
// totals, and another if it finds categories that look like numbers or dates.
func (t *table) scanAll(ctx context.Context) (ending, error) {
	end, err := t.scan(ctx)
	if err == nil && t.rows > 2 && slices.Equal(end.totals, []int{end.last.line}) {
		t.totalsLine = end.last.line
		t.notice(fmt.Sprintf("skipped line %d, a row of totals", t.totalsLine))
		end, err = t.scan(ctx)
	}
	if err != nil {
		return end, err
	}
	again := false
	for _, c := range t.columns {
		if c.isKept() && c.want == wantAnything && c.seen.isMixed() {
			c.want, c.mixed, again = wantText, new(c.seen), true
		}
	}
	if again {
		end, err = t.scan(ctx)
	}
	t.noticeOddRows(end)
	return end, err
}

func (t *table) noticeOddRows(end ending) {
	if end.headers > 0 {
		t.notice(fmt.Sprintf("skipped %s of the header", count(end.headers, "repeat")))
	}
	if end.hashed > 0 && end.hashed < t.rows { // If all do, the marks belong to IDs or colours.
		t.notice(fmt.Sprintf("line %d starts with #, but has a cell for each column; such lines are read as data, not as comments", end.firstHashed))
	}
	if end.emptyRows > 0 && t.settings.schema != nil {
		t.notice(fmt.Sprintf("skipped %s of nothing but separators at the end", count(end.emptyRows, "row")))
	}
	if end.firstRecoded > 0 {
		t.notice(fmt.Sprintf("line %d is not UTF-8, and such lines are read as Windows-1252; the encoding option names another", end.firstRecoded))
	}
}

// checkEnding refuses a file that stops inside its last cell, which shows as
// the start of a common category.
func (t *table) checkEnding(end ending) error {
	c := t.columns[len(t.columns)-1]
	words := &c.seen.words
	if !end.unterminated || !c.isKept() || words.count(end.last.text) != 1 || c.listed[end.last.text] {
		return nil
	}
	for _, category := range c.categories {
		if words.count(category) > 2 && strings.HasPrefix(category, end.last.text) {
			return c.cellError(end.last, fmt.Sprintf("looks like the start of %s, so the file may be truncated; if it is whole, end its last line", quote(category)))
		}
	}
	return nil
}
