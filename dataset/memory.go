package dataset

import (
	"errors"
	"fmt"

	"github.com/golearnelm/elm/dataset/internal/layout"
	"github.com/golearnelm/elm/internal/data/advice"
	"github.com/golearnelm/elm/internal/data/csr"
	"github.com/golearnelm/elm/internal/memory"
)

// MaxMemory sets the most bytes that a file's columns and its grid may take. Past that, or
// past what the system has left for the process, reading is refused. The default is 8 GiB,
// or 1 GiB on a 32-bit system.
func MaxMemory(bytes int64) Option {
	return func(s *settings) {
		s.MaxMemory = bytes
		s.require(bytes > 0, "max-memory", "positive", fmt.Sprint(bytes))
	}
}

// Whole tells [Open] that the rows will be read into one grid, as [Load] reads them. Most files are
// then parsed once, not twice. A file that states its number of rows, as Parquet does, is then refused at once if that grid is
// past [MaxMemory], and not after a pass over the rows.
func Whole() Option { return func(s *settings) { s.drafting, s.whole = true, true } }

// UsedIndexes gives a LIBSVM file columns only for the indexes that it or the model uses, if
// they run past 10,000 and at most a quarter are used, as with hashed features. [Indexes]
// and the options that name columns overrule it.
func UsedIndexes() Option { return func(s *settings) { s.UsedIndexes = true } }

// Memory returns about how many bytes the File and the grid of [File.Compact] take.
func (f *File) Memory() int64 { return int64(f.table.gridBytes(f.table.isSparse())) }

// The memory that a column and one of its categories take, in a File and in a grid.
const columnBytes, categoryBytes = 1700, 250

// textCopies is how often a text is in memory while a grid is made.
const textCopies = 3

// ownBytes returns the memory of a table without its cells.
func (t *table) ownBytes() float64 {
	bytes := float64(len(t.head.Columns)) * columnBytes
	for _, c := range t.columns {
		bytes += float64(c.seen.Words.Size()+c.seen.Labels.Size())*categoryBytes + float64(c.seen.Words.Bytes())
	}
	return bytes
}

// gridBytes returns the memory of the table with a grid of all its rows.
func (t *table) gridBytes(sparse bool) float64 {
	if sparse {
		return t.ownBytes() + float64(t.sparseCells())*csr.CellBytes + float64(t.rows)*cellBytes
	}
	bytes := t.ownBytes()
	for _, c := range t.columns.kept() {
		bytes += float64(t.keptRows()) * cellBytes
		if later := &c.seen.Words.Later; c.isText() && c.seen.Words.Full {
			bytes += (1 - later.Share()) * (float64(t.keptRows())*categoryBytes + textCopies*float64(later.Bytes))
		}
	}
	return bytes
}

var (
	errStream = errors.New("stream the file in batches")
	errSparse = errors.New("keep its rows sparse with File.Compact, or stream them")
	errFewer  = errors.New("leave out some columns")
)

// checkGrid refuses a grid of all rows that would be too large.
func (t *table) checkGrid(sparse bool) error {
	remedy := errStream
	if !sparse && t.isSparse() {
		remedy = errSparse
	}
	bytes := t.gridBytes(sparse)
	what := fmt.Sprintf("a grid of %d rows of %d columns, with %.3g GiB of cells,", t.keptRows(), len(t.columns.kept()), (bytes-t.ownBytes())/(1<<30))
	return memory.Check(what, bytes, t.settings.MaxMemory, advice.Errorf("%w, or raise %v", remedy, advice.Option("max-memory")), remedy)
}

// checkStatedRows is checkGrid before the first pass, for a file that states its number of rows.
func (t *table) checkStatedRows() error {
	if !t.settings.whole || t.head.Rows == 0 {
		return nil
	}
	t.rows = t.head.Rows
	return t.checkGrid(false)
}

// checkColumns refuses columns, and their words so far, that are too many to go on with. A
// few megabytes are always allowed, so that a limit meets the larger need of a grid first.
func (t *table) checkColumns() error {
	const allowed = 16 << 20
	what := fmt.Sprintf("reading %s and their categories", layout.Count(len(t.head.Columns), "column"))
	return memory.Check(what, t.ownBytes(), max(t.settings.MaxMemory, allowed), advice.Errorf("raise %v", advice.Option("max-memory")), errFewer)
}
