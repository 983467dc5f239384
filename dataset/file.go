package dataset

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"unicode/utf8"

	"github.com/sjwhitworth/golearn/base"

	"github.com/golearnelm/elm/dataset/internal/source"
	"github.com/golearnelm/elm/internal/data/advice"
)

// Load reads the file at path into a grid. The path "-" is standard input.
func Load(path string, options ...Option) (*base.DenseInstances, error) {
	return wholeGrid(Open(context.Background(), path, append(slices.Clip(options), Whole())...))
}

// Read is like [Load] for the content of r.
func Read(r io.Reader, options ...Option) (*base.DenseInstances, error) {
	return wholeGrid(OpenReader(context.Background(), r, append(slices.Clip(options), Whole())...))
}

func wholeGrid(f *File, err error) (*base.DenseInstances, error) {
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return f.Grid(context.Background())
}

// A File is a data file that has been checked and whose columns are known. It
// can be read any number of times, also from several goroutines at once.
type File struct {
	name  string
	table *table
	// draft is the table's, until a grid has been made of it.
	draft atomic.Pointer[draft]
}

// Open reads through the file at path to check it and to find the type of each
// column. The path "-" is standard input. The caller must close the File.
func Open(ctx context.Context, path string, options ...Option) (*File, error) {
	return open(ctx, path, nil, options)
}

// nameOf returns what messages call the file at path.
func nameOf(path string) string {
	if path == "-" {
		return "standard input"
	}
	return path
}

// openSource opens the stream or, if that is nil, the file at path.
func openSource(ctx context.Context, path string, stream io.Reader, s *settings) (file *source.File, err error) {
	if stream == nil && path == "-" {
		stream = os.Stdin
	}
	if stream != nil {
		file, err = source.Spool(ctx, stream, s.encoding)
	} else {
		file, err = source.Open(ctx, path, s.encoding)
	}
	if err == nil {
		file.Progress = s.progress
	}
	return file, err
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

// open reads the stream or, if that is nil, the file at path.
func open(ctx context.Context, path string, stream io.Reader, options []Option) (*File, error) {
	s, err := newSettings(options)
	if err != nil {
		return nil, err
	}
	name := nameOf(path)
	src, err := openSource(ctx, path, stream, s)
	if err != nil {
		return nil, inFile(name, err)
	}
	t, err := analyse(ctx, src, s)
	if err != nil {
		return nil, errors.Join(inFile(name, err), src.Close())
	}
	return newFile(name, t), nil
}

// newFile returns the file of a table that has been analysed, and takes over its draft.
func newFile(name string, t *table) *File {
	f := &File{name: name, table: t}
	if t.draftHolds() && !t.isSparse() {
		f.draft.Store(t.draft)
	}
	t.draft = nil
	return f
}

// Summary describes the file.
func (f *File) Summary() Summary { return f.table.summary() }

// NoticesFor returns the notices of [File.Summary] with other names for the
// options, such as a command's flags. The function name is given "date-format"
// and the like.
func (f *File) NoticesFor(name func(option string) string) []string {
	return f.table.notices(advice.Words{Option: func(o advice.Option) string { return name(string(o)) }})
}

// Notices has report called with each of [Summary.Notices] once the columns are known. It is
// for [Load], [FromStructs] and the others that return only a grid.
func Notices(report func(notice string)) Option {
	return func(s *settings) { s.notify = report }
}

func (t *table) reportNotices() {
	if t.settings.notify != nil {
		for _, notice := range t.notices(advice.Words{}) {
			t.settings.notify(notice)
		}
	}
}

// Grid reads all the rows into one grid. It refuses to make one that is past
// [MaxMemory].
func (f *File) Grid(ctx context.Context) (*base.DenseInstances, error) {
	if err := f.table.checkGrid(false); err != nil {
		return nil, inFile(f.name, err)
	}
	if d := f.draft.Swap(nil); d != nil {
		return f.table.gridFrom(d), ctx.Err()
	}
	var whole *base.DenseInstances
	err := f.table.readGrids(ctx, f.table.keptRows(), func(grid *base.DenseInstances) bool {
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
		rows := min(maxBatchRows, maxBatchBytes/(cellBytes*len(f.table.columns.kept())))
		err := f.table.readGrids(ctx, rows, func(grid *base.DenseInstances) bool { return yield(grid, nil) })
		if err != nil {
			yield(nil, inFile(f.name, err))
		}
	}
}

// Close releases the file. Grids that were read from it stay valid.
func (f *File) Close() error { return f.table.close() }

// inFile puts the file's name before an error.
func inFile(name string, err error) error {
	if name == "" || strings.ContainsFunc(name, isUnprintable) {
		name = strconv.Quote(name)
	}
	return fmt.Errorf("%s: %w", name, err)
}

func isUnprintable(r rune) bool { return r == utf8.RuneError || !strconv.IsPrint(r) }
