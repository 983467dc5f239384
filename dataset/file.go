package dataset

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"slices"

	"github.com/sjwhitworth/golearn/base"
)

// Load reads the file at path into a grid. The path "-" is standard input.
func Load(path string, options ...Option) (*base.DenseInstances, error) {
	return wholeGrid(Open(context.Background(), path, withDraft(options)...))
}

// Read is like [Load] for the content of r.
func Read(r io.Reader, options ...Option) (*base.DenseInstances, error) {
	return wholeGrid(OpenReader(context.Background(), r, withDraft(options)...))
}

func withDraft(options []Option) []Option {
	return append(slices.Clip(options), func(s *settings) { s.drafting = true })
}

func wholeGrid(f *File, err error) (*base.DenseInstances, error) {
	if err != nil {
		return nil, err
	}
	defer f.Close()
	if f.table.draftHolds() {
		return f.table.gridFromDraft()
	}
	return f.Grid(context.Background())
}

// A File is a data file that has been checked and whose columns are known. It
// can be read any number of times, also from several goroutines at once.
type File struct {
	name  string
	table *table
}

// Open reads through the file at path to check it and to find the type of each
// column. The path "-" is standard input. The caller must close the File.
func Open(ctx context.Context, path string, options ...Option) (*File, error) {
	if path == "-" {
		return open(ctx, "standard input", os.Stdin, options)
	}
	return open(ctx, path, nil, options)
}

// OpenReader is like [Open] for the content of r. Long input is kept in a
// temporary file until the File is closed. If ctx ends, OpenReader returns at
// once, though a call of r.Read may still be under way.
func OpenReader(ctx context.Context, r io.Reader, options ...Option) (*File, error) {
	if r == nil {
		return nil, errors.New("the reader is nil")
	}
	return open(ctx, "input", r, options)
}

// open reads the stream or, if that is nil, the named file.
func open(ctx context.Context, name string, stream io.Reader, options []Option) (*File, error) {
	s, err := newSettings(options)
	if err != nil {
		return nil, err
	}
	var src *source
	if stream != nil {
		src, err = spool(ctx, stream, s.encoding)
	} else {
		src, err = openSource(ctx, name, s.encoding)
	}
	if err != nil {
		return nil, inFile(name, err)
	}
	t := &table{source: src, settings: s}
	if err := t.analyse(ctx); err != nil {
		return nil, errors.Join(inFile(name, err), src.close())
	}
	return &File{name, t}, nil
}

// Summary describes the file.
func (f *File) Summary() Summary { return f.table.summary() }

// Grid reads all the rows into one grid. It refuses to make one of more than
// 8 GiB, or 1 GiB on a 32-bit system.
func (f *File) Grid(ctx context.Context) (*base.DenseInstances, error) {
	rows, columns := f.table.keptRows(), len(f.table.keptColumns())
	if size := int64(rows) * int64(columns) * cellBytes; size > maxGridBytes {
		return nil, inFile(f.name, fmt.Errorf("%d rows of %d columns need %.1f GiB, and the limit for one grid is %d GiB; stream the file in batches",
			rows, columns, float64(size)/(1<<30), maxGridBytes>>30))
	}
	var whole *base.DenseInstances
	err := f.table.readGrids(ctx, rows, func(grid *base.DenseInstances) bool {
		whole = grid
		return true
	})
	if err != nil {
		return nil, inFile(f.name, err)
	}
	return whole, nil
}

// Batches returns the rows in order, as grids of at most 8192 rows and 4 MiB
// that all have the same columns and categories. Each loop over the sequence
// reads the file from its start. An error comes with a nil grid and ends it.
func (f *File) Batches(ctx context.Context) iter.Seq2[base.FixedDataGrid, error] {
	return func(yield func(base.FixedDataGrid, error) bool) {
		rows := min(maxBatchRows, maxBatchBytes/(cellBytes*len(f.table.keptColumns())))
		err := f.table.readGrids(ctx, rows, func(grid *base.DenseInstances) bool { return yield(grid, nil) })
		if err != nil {
			yield(nil, inFile(f.name, err))
		}
	}
}

// Close releases the file. Grids that were read from it stay valid.
func (f *File) Close() error { return f.table.source.close() }
