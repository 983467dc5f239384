package dataset

import (
	"slices"

	"github.com/golearnelm/elm/dataset/internal/layout"
	"github.com/golearnelm/elm/dataset/internal/profile"
	"github.com/golearnelm/elm/internal/data/cell"
)

// mostParts bounds the parts of the work on a block of rows, each of which should be worth a core's while.
const mostParts = 32

// span returns the range that is one part of n things.
func span(part, parts, n int) (lo, hi int) { return part * n / parts, (part + 1) * n / parts }

// observeRows divides the work of profiling and drafting some rows. A column's cells must be
// seen in their order, so a part is some of the columns.
func (t *table) observeRows(rows []layout.Row) (parts int, do func(part int)) {
	width := len(t.ownColumns())
	if slices.ContainsFunc(rows, func(r layout.Row) bool { return r.Sparse || len(r.Cells) != width }) {
		t.draft = nil
		return 1, func(int) {
			for k := range rows {
				for i := range rows[k].Cells {
					t.columns[rows[k].ColumnOf(i)].observeCell(&rows[k], i)
				}
			}
		}
	}
	drafted, ok := t.draft.addBlock(len(rows), width)
	if !ok {
		t.draft = nil
	}
	parts = min(width, mostParts)
	return parts, func(part int) {
		lo, hi := span(part, parts, width)
		for _, c := range t.columns[lo:hi] {
			var values []uint64
			if ok {
				values = drafted.column(c)
			}
			c.observeAll(rows, values)
		}
	}
}

// observeAll observes the column's cell in each of some full rows. It stores them in drafted, unless that is nil.
func (c *column) observeAll(rows []layout.Row, drafted []uint64) {
	for k := range rows {
		var value uint64
		if r := &rows[k]; r.Numbers == nil && c.Omitted == nil {
			value = c.observe(r.Cells[c.Index], r.Line, 1)
		} else {
			value = c.observeCell(r, c.Index)
		}
		if drafted != nil {
			drafted[k] = value
		}
	}
}

// observeCell is observe for the i'th cell of a row.
func (c *column) observeCell(r *layout.Row, i int) (value uint64) {
	if v, ok := c.numberIn(r, i); ok {
		value = c.seen.AddNumber(v, r.Line)
	} else if _, ok := r.Time(i); !ok || len(c.missing) > 0 || !c.seen.AddTime() {
		value = c.observe(r.Text(i), r.Line, 1)
	}
	if c.couldOmit(r.Cells[i], value) {
		c.zeros++
	}
	return value
}

// observe adds a cell that comes the given number of times to c.seen, and
// returns it as a draft holds it.
func (c *column) observe(text []byte, line, times int) uint64 {
	if c.isMissing(text) {
		c.seen.Cells += times
		c.seen.Missing += times
		if len(text) > 1 && !c.missingWord.Found() && !cell.IsCode(c.missing, text) {
			c.missingWord = profile.Sample{Line: line, Text: string(text)}
		}
		return missingCell
	}
	return c.seen.Add(text, line, times)
}
