// Package parquet lets package dataset read Parquet files:
//
//	grid, err := dataset.Load("loans.parquet", dataset.Using(parquet.Reader()))
//
// It reads every compression but LZO and Hadoop's framed LZ4, and holds one page of each
// column at a time. Lists, maps and records are left out, with a notice.
package parquet

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/parquet-go/parquet-go"

	"github.com/golearnelm/elm/dataset"
	"github.com/golearnelm/elm/dataset/internal/layout"
	"github.com/golearnelm/elm/dataset/internal/source"
	"github.com/golearnelm/elm/internal/data/cell"
)

// Reader returns the reader of Parquet, for [dataset.Using].
func Reader() dataset.Reader {
	return dataset.Reader{Name: "parquet", Magic: source.ParquetMagic, Read: readHead}
}

// A table is an open file.
type table struct {
	source  *source.File
	file    *parquet.File
	columns []column
	rows    int64
}

// A column is one field of the file's schema.
type column struct {
	*parquet.Column
	decode decoder // nil if the cells cannot be read
	opaque string  // and then why
}

func damaged(cause error) error { return layout.Damaged("the Parquet file", cause) }

func readHead(ctx context.Context, file *source.File, hints layout.Hints) (*layout.Layout, error) {
	t := &table{source: file}
	var written pandasNotes
	err := layout.Guard(func() (err error) {
		content := file.Bytes()
		if t.file, err = parquet.OpenFile(content, content.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true)); err != nil {
			return err
		}
		written = pandasNotesOf(t.file)
		return t.countRows()
	})
	if err != nil {
		return nil, damaged(err)
	}
	var names []string
	for _, field := range written.indexFirst(t.file.Root().Columns()) {
		zone, err := written.zoneOf(field.Name())
		if err != nil {
			return nil, err
		}
		c := column{Column: field}
		c.decode, c.opaque = decoderOf(field, isHalf(t.file, field), zone)
		t.columns, names = append(t.columns, c), append(names, field.Name())
	}
	l := &layout.Layout{Rows: int(t.rows), Pass: t.pass}
	if err := l.AddNamed(names); err != nil {
		return nil, err
	}
	for j, c := range t.columns {
		l.Columns[j].Opaque = c.opaque
		if written.isRowNames(c.Name()) {
			l.Columns[j].Use = layout.RowNames
		}
	}
	if !slices.ContainsFunc(t.columns, func(c column) bool { return c.decode != nil }) {
		return nil, errors.New("every column is nested or binary")
	}
	return l, t.checkPages(ctx, hints)
}

func (t *table) countRows() error {
	for _, group := range t.file.RowGroups() {
		if n := group.NumRows(); n < 0 || n > math.MaxInt-t.rows {
			return fmt.Errorf("a row group has %d rows", n)
		}
		t.rows += group.NumRows()
	}
	if t.rows != t.file.NumRows() {
		return fmt.Errorf("it states %d rows, but its row groups have %d", t.file.NumRows(), t.rows)
	}
	return nil
}

// pass is [layout.Layout.Pass].
func (t *table) pass(ctx context.Context, visit func(*layout.Row) error) (end layout.Ending, err error) {
	var r layout.Row
	for _, group := range t.file.RowGroups() {
		if err := t.passGroup(ctx, group, &r, visit); err != nil {
			return end, err
		}
	}
	t.reportProgress(r.Line)
	return end, nil
}

// passGroup numbers its rows on from r's.
func (t *table) passGroup(ctx context.Context, group parquet.RowGroup, r *layout.Row, visit func(*layout.Row) error) error {
	const checkEvery = 1024 // rows
	cursors := make([]cursor, len(t.columns))
	for j, c := range t.columns {
		if c.decode != nil {
			cursors[j] = cursor{column: c, pages: group.ColumnChunks()[c.Index()].Pages()}
			defer cursors[j].close()
		}
	}
	for range group.NumRows() {
		if r.Line%checkEvery == 0 {
			if err := ctx.Err(); err != nil {
				return err
			}
			t.reportProgress(r.Line)
		}
		r.Reset(r.Line+1, false)
		if err := layout.Guard(func() error { return appendRow(r, cursors) }); err != nil {
			return fmt.Errorf("row %d, column %s: %w", r.Line, cell.Quote(t.columns[len(r.Cells)].Name()), damaged(err))
		}
		if err := visit(r); err != nil {
			return err
		}
	}
	return nil
}

func (t *table) reportProgress(rows int) {
	if size := t.file.Size(); t.source.Progress != nil && t.rows > 0 {
		t.source.Progress(int64(float64(rows)/float64(t.rows)*float64(size)), size)
	}
}
