package dataset

import (
	"math"
	"slices"

	"github.com/sjwhitworth/golearn/base"
)

// A draft holds the cells as the scan understood them, before the types were
// settled: the bits of a number, the ordinal of a word, or missingCell. Most
// files bear the draft out, and their grid then needs no second pass.
type draft struct {
	width  int
	blocks [][]uint64
}

var missingCell = math.Float64bits(math.NaN())

const (
	draftBlockCells = 1 << 14
	// maxDraftCells bounds the memory that a draft adds to the grid's.
	maxDraftCells = 128 << 20 / cellBytes
)

// draftRow returns the space for one more row of the draft. It returns nil, and
// gives the draft up, if the row is sparse or the draft too large.
func (t *table) draftRow(r *record) []uint64 {
	d := t.draft
	if d == nil || r.sparse || len(r.cells) != d.width || t.rows > maxDraftCells/d.width {
		t.draft = nil
		return nil
	}
	last := len(d.blocks) - 1
	if last < 0 || len(d.blocks[last])+d.width > cap(d.blocks[last]) {
		d.blocks, last = append(d.blocks, make([]uint64, 0, max(draftBlockCells, d.width))), last+1
	}
	start := len(d.blocks[last])
	d.blocks[last] = d.blocks[last][:start+d.width]
	return d.blocks[last][start:]
}

// draftHolds reports whether there is a draft with the right values. It has no
// dates, and took a doubtful mark for a decimal point.
func (t *table) draftHolds() bool {
	return t.draft != nil && !slices.ContainsFunc(t.keptColumns(), func(c *column) bool {
		return c.kind == Date || c.decimal == ',' && c.seen.eitherMark.found()
	})
}

// gridFromDraft uses the draft up.
func (t *table) gridFromDraft() (*base.DenseInstances, error) {
	columns, targets := t.keptColumns(), t.withRole(RoleTarget)
	attributes, err := newCategoricalAttributes(columns)
	if err != nil {
		return nil, err
	}
	w, err := newGridWriter(columns, attributes, t.keptRows())
	if err != nil {
		return nil, err
	}
	categorical := slices.DeleteFunc(columns, func(c *column) bool { return c.kind != Categorical })
	codes := make([][]uint64, len(categorical))
	for i, c := range categorical {
		codes[i] = make([]uint64, len(c.seen.words.entries))
		for word, e := range c.seen.words.entries {
			codes[i][e.ordinal] = uint64(c.codes[word])
		}
	}
	for _, block := range t.draft.blocks {
		for row := range slices.Chunk(block, t.draft.width) {
			if t.settings.schema == nil && slices.ContainsFunc(targets, func(c *column) bool { return row[c.index] == missingCell }) {
				continue
			}
			for i, c := range categorical {
				if cell := &row[c.index]; *cell == missingCell {
					*cell = uint64(len(c.categories))
				} else {
					*cell = codes[i][*cell]
				}
			}
			w.write(row)
		}
	}
	t.draft = nil
	return w.grid, nil
}
