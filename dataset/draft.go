package dataset

import (
	"math"
	"slices"

	"github.com/sjwhitworth/golearn/base"

	"github.com/golearnelm/elm/dataset/internal/layout"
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

// addRow returns the space for one more row. It returns nil if the row is sparse,
// or the draft is nil or too large.
func (d *draft) addRow(r *layout.Row) []uint64 {
	if d == nil || r.Sparse || len(r.Cells) != d.width || len(d.blocks)*max(draftBlockCells, d.width) > maxDraftCells {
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
// dates or texts, and took a doubtful mark for a decimal point.
func (t *table) draftHolds() bool {
	return t.draft != nil && !slices.ContainsFunc(t.columns.kept(), func(c *column) bool {
		return c.kind == Date || c.kind == Text || c.decimal == ',' && c.seen.EitherMark.Found()
	})
}

// gridFrom overwrites the draft.
func (t *table) gridFrom(d *draft) *base.DenseInstances {
	columns, targets := t.columns.kept(), t.columns.withRole(RoleTarget)
	w := newGridWriter(columns, columns.attributes(), t.keptRows())
	categorical := slices.DeleteFunc(columns, func(c *column) bool { return c.kind != Categorical })
	codes := make([][]uint64, len(categorical))
	for i, c := range categorical {
		codes[i] = make([]uint64, len(c.seen.Words.Entries))
		for word, e := range c.seen.Words.Entries {
			codes[i][e.Ordinal] = uint64(c.codes[word])
		}
	}
	for _, block := range d.blocks {
		for row := range slices.Chunk(block, d.width) {
			if t.settings.schema.forTraining() && slices.ContainsFunc(targets, func(c *column) bool { return row[c.Index] == missingCell }) {
				continue
			}
			for i, c := range categorical {
				code := uint64(c.missingCode)
				if row[c.Index] != missingCell {
					code = codes[i][row[c.Index]]
				}
				row[c.Index] = code
			}
			w.write(row)
		}
	}
	return w.grid
}
