package dataset

import (
	"context"
	"slices"
	"strings"

	"github.com/golearnelm/elm/dataset/internal/layout"
	"github.com/golearnelm/elm/dataset/internal/profile"
	"github.com/golearnelm/elm/internal/data/cell"
)

// An ending is what a pass saw of the end of the file.
type ending struct {
	layout.Ending
	totals []int          // the first lines that are labelled as totals
	last   profile.Sample // the last cell of the last row
}

// scan passes over the rows to count them and to profile every column.
func (t *table) scan(ctx context.Context) (end ending, err error) {
	t.rows, t.unlabelled, t.unreadable, t.cells = 0, 0, 0, 0
	for _, c := range t.columns {
		c.seen, c.missingWord, c.zeros = profile.Profile{Rules: t.rulesFor(c)}, profile.Sample{}, 0
	}
	if t.settings.drafting {
		t.draft = new(draft)
	}
	const checkCells = 1 << 20 // after so many, the words that have come are checked
	var lastCell []byte
	targets := t.columns.withRole(RoleTarget)
	blocks := layout.Blocks{Divide: t.observeRows}
	end.Ending, err = t.eachRow(ctx, func(r *layout.Row) error {
		t.rows++
		t.cells += len(r.Cells)
		if t.cells%checkCells < len(r.Cells) {
			blocks.Flush()
			if err := t.checkColumns(); err != nil {
				return err
			}
		}
		if targets.areMissingIn(r) {
			t.unlabelled++
		}
		if r.Fault != nil {
			t.unreadable++
		}
		blocks.Add(r)
		end.last.Line = r.Line
		if t.isSeparated() && len(r.Cells) > 0 {
			lastCell = append(lastCell[:0], r.Cells[len(r.Cells)-1]...)
			if len(end.totals) < 2 && t.columns[0].isTotalsLabel(r.Cells[0]) {
				end.totals = append(end.totals, r.Line)
			}
		}
		return nil
	})
	blocks.Flush()
	if err != nil {
		return end, err
	}
	if t.rows == 0 {
		return end, layout.ErrNoRows
	}
	end.last.Text = string(lastCell)

	if t.head.Weighted && t.columns[len(t.columns)-1].seen.Cells == 0 {
		t.columns, t.head.Weighted = t.ownColumns(), false
	}
	for _, c := range t.columns {
		if omitted := t.rows - c.seen.Cells; omitted > 0 {
			c.observe(c.Omitted, end.last.Line, omitted)
		}
	}
	return end, nil
}

func (t *table) rulesFor(c *column) profile.Rules {
	rules := profile.Rules{
		AllWords: c.Type >= layout.Text, Decimal: t.head.Decimal, Dates: c.Dates,
		IsTarget: c.role == RoleTarget, Limit: maxCategories,
	}
	if t.declaresTypes() {
		rules.OnlyNumbers = c.Type == layout.Numbers
	} else {
		rules.Offered = c.offered
	}
	if c.Declared != nil {
		rules.Declared = c.listed
	}
	if c.isKept() && c.Type == layout.Categories || rules.IsTarget && t.settings.task == taskClassify {
		rules.Limit = maxForcedCategories
	}
	if c.isText() {
		rules.Limit = 0
	}
	return rules
}

// scanWithoutTotals is scan, with a further pass if the first finds a row of totals. The
// parts of a table have found their own.
func (t *table) scanWithoutTotals(ctx context.Context) (ending, error) {
	end, err := t.scan(ctx)
	if err == nil && t.parts == nil && t.rows > 2 && slices.Equal(end.totals, []int{end.last.Line}) {
		err = t.findTotals(ctx, end.last.Line)
	}
	if err != nil || t.totalsLine == 0 {
		return end, err
	}
	return t.scan(ctx)
}

// scanAll profiles the columns, with a further pass if it finds categories that look like
// numbers, dates or times. It returns the cell with which the file stops, if its last line has
// no end.
func (t *table) scanAll(ctx context.Context) (cut profile.Sample, err error) {
	end, err := t.scanWithoutTotals(ctx)
	if err != nil {
		return cut, err
	}
	again := false
	for _, c := range t.columns {
		if c.isKept() && c.Type == layout.Anything && c.seen.IsMixed() {
			c.Type, c.mixed, again = layout.Text, new(c.seen), true
		}
		hasWords := c.Type >= layout.Text || c.Type == layout.Anything && c.seen.Count[profile.Word] == c.seen.Filled()
		if hasWords && c.Declared == nil && c.missingWord.Found() && t.settings.notMissing != nil {
			c.list(t.settings.notMissing)
			again = true
		}
		// A few times of day serve well as categories, but many would be left out like IDs.
		clock := cell.ClockOf([]byte(c.seen.First[profile.Word].Text))
		if !clock.IsZero() && c.role == RoleFeature && c.Type == layout.Anything && c.seen.LooksLikeIDs() {
			c.offered, again = clock, true
		}
	}
	if again {
		end, err = t.scan(ctx)
	}
	t.notes = append(t.notes, end.Notes...)
	if end.Unterminated == end.last.Line {
		cut = end.last
	}
	return cut, err
}

// checkEnding refuses a file that stops inside its last cell, which shows as
// the start of a common category.
func (c *column) checkEnding(cut profile.Sample) error {
	words := &c.seen.Words
	if !cut.Found() || !c.isKept() || words.Count(cut.Text) != 1 || c.listed[cut.Text] {
		return nil
	}
	for _, category := range c.categories {
		if words.Count(category) > 2 && strings.HasPrefix(category, cut.Text) {
			return c.cellError(cut, "looks like the start of %s, so the file may be truncated; if it is whole, end its last line", cell.Quote(category))
		}
	}
	return nil
}
