package dataset

import (
	"math"
	"slices"

	"github.com/sjwhitworth/golearn/base"

	"github.com/golearnelm/elm/internal/memory"
	"github.com/golearnelm/elm/parallel"
)

// A draft holds the cells as the scan understood them, before the types were
// settled: the bits of a number, the ordinal of a word, or missingCell. Most
// files bear the draft out, and their grid then needs no second pass.
type draft struct {
	blocks []draftBlock
	cells  int
	spare  []uint64 // room for the next blocks
}

// A draftBlock has the cells of some rows, column by column.
type draftBlock struct {
	rows  int
	cells []uint64
}

func (b draftBlock) column(c *column) []uint64 { return b.cells[c.Index*b.rows:][:b.rows] }

var missingCell = math.Float64bits(math.NaN())

// maxDraftCells bounds the memory that a draft adds to the grid's.
const maxDraftCells = 128 << 20 / cellBytes

// addBlock returns the space for some more rows, unless the draft is nil or too large.
func (d *draft) addBlock(rows, width int) (b draftBlock, ok bool) {
	if d == nil || d.cells > maxDraftCells {
		return b, false
	}
	const mostSpare = 16 << 20 / cellBytes
	n := rows * width
	if len(d.spare) < n {
		d.spare = make([]uint64, max(n, min(d.cells/2/n*n, mostSpare)))
		memory.AskForHugePages(d.spare)
	}
	b = draftBlock{rows, d.spare[:n]}
	d.blocks, d.cells, d.spare = append(d.blocks, b), d.cells+n, d.spare[n:]
	return b, true
}

// draftHolds reports whether there is a draft with the right values. It has no
// dates or texts, and took a doubtful mark for a decimal point.
func (t *table) draftHolds() bool {
	return t.draft != nil && !slices.ContainsFunc(t.columns.kept(), func(c *column) bool {
		return c.kind == Date || c.kind == Text || c.decimal == ',' && c.seen.EitherMark.Found()
	})
}

// gridFrom returns the grid of a draft that holds.
func (t *table) gridFrom(d *draft) *base.DenseInstances {
	columns := t.columns.kept()
	codes := make([][]uint64, len(columns)) // by the ordinal of a word
	for k, c := range columns {
		codes[k] = make([]uint64, len(c.seen.Words.Entries))
		for word, e := range c.seen.Words.Entries {
			codes[k][e.Ordinal] = uint64(c.codes[word])
		}
	}
	kept, starts := make([][]int32, len(d.blocks)), make([]int, len(d.blocks)+1)
	parallel.For(len(d.blocks), func(n int) { kept[n] = t.keptRowsOf(d.blocks[n]) })
	for n, rows := range kept {
		starts[n+1] = starts[n] + len(rows)
	}
	w := newGridWriter(columns, columns.attributes(), t.keptRows())
	parallel.For(len(d.blocks), func(n int) {
		for k, c := range columns {
			cells, place := d.blocks[n].column(c), w.places[k]
			for i, row := range kept[n] {
				value := cells[row]
				switch {
				case c.kind != Categorical:
				case value == missingCell:
					value = uint64(c.missingCode)
				default:
					value = codes[k][value]
				}
				place.set(starts[n]+i, value)
			}
		}
	})
	return w.finish()
}

// keptRowsOf lists the rows of a block that the grids have.
func (t *table) keptRowsOf(b draftBlock) []int32 {
	rows := make([]int32, b.rows)
	for i := range rows {
		rows[i] = int32(i)
	}
	for _, c := range t.columns {
		if c.role == RoleTarget && t.settings.schema.forTraining() {
			rows = slices.DeleteFunc(rows, func(i int32) bool { return b.column(c)[i] == missingCell })
		}
	}
	return rows
}
