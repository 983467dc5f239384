// Package source gives the lines of a file or a stream, as often as they are
// needed, whatever its compression, encoding and line ends.
package source

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"golang.org/x/text/encoding"
)

// A File is bytes that can be read again and again.
type File struct {
	// Progress, unless it is nil, is told how far each [File.Pass] has come.
	Progress func(done, total int64)
	// Close releases the file.
	Close func() error

	data    io.ReaderAt
	size    int64
	charset encoding.Encoding
}

// Open opens the file at path. The charset may be nil.
func Open(ctx context.Context, path string, charset encoding.Encoding) (*File, error) {
	f, err := os.Open(path)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err // The caller adds the path.
	}
	if err != nil {
		return nil, err
	}
	info, err := f.Stat()
	if err == nil && info.Mode().IsRegular() {
		return &File{data: f, size: info.Size(), charset: charset, Close: f.Close}, nil
	}
	defer f.Close()
	if err == nil && info.IsDir() {
		return nil, errors.New("this is a folder, not a file")
	}
	return Spool(ctx, f, charset)
}

// InMemory returns the File with the given content.
func InMemory(content []byte, charset encoding.Encoding) *File {
	return &File{data: bytes.NewReader(content), size: int64(len(content)), charset: charset, Close: func() error { return nil }}
}

// Bytes returns the content as it is stored.
func (f *File) Bytes() *io.SectionReader { return io.NewSectionReader(f.data, 0, f.size) }

// HasPrefix reports whether the stored content starts with magic.
func (f *File) HasPrefix(magic string) bool {
	start := make([]byte, len(magic))
	n, _ := f.data.ReadAt(start, 0) // An error comes again when the file is read.
	return string(start[:n]) == magic
}

// spoolMemory is the length from which Spool uses a temporary file.
const spoolMemory = 1 << 20

// Spool makes a File of a stream that can be read only once.
func Spool(ctx context.Context, stream io.Reader, charset encoding.Encoding) (*File, error) {
	// The pipe lets ctx interrupt a wait for a silent stream.
	r, w := io.Pipe()
	defer r.Close()
	defer context.AfterFunc(ctx, func() { w.CloseWithError(ctx.Err()) })()
	go func() {
		_, err := io.Copy(w, stream)
		w.CloseWithError(err)
	}()

	head, err := io.ReadAll(io.LimitReader(r, spoolMemory))
	if err != nil {
		return nil, err
	}
	if len(head) < spoolMemory {
		return InMemory(head, charset), nil
	}
	// An endless binary stream must not fill the disk.
	if _, err := decode(bytes.NewReader(head), charset); errors.Is(err, errNotText) && !bytes.HasPrefix(head, []byte(ParquetMagic)) && !bytes.HasPrefix(head, []byte(ZipMagic)) {
		return nil, err
	}
	return spoolToDisk(io.MultiReader(bytes.NewReader(head), r), charset)
}

func spoolToDisk(r io.Reader, charset encoding.Encoding) (*File, error) {
	f, err := os.CreateTemp("", "dataset-")
	if err != nil {
		return nil, fmt.Errorf("keeping a copy of the input: %w", err)
	}
	src := &File{data: f, charset: charset, Close: f.Close}
	// Where an open file can be removed, not even a killed process leaves it behind.
	if os.Remove(f.Name()) != nil {
		src.Close = func() error { return errors.Join(f.Close(), os.Remove(f.Name())) }
	}
	if src.size, err = io.Copy(f, r); err != nil {
		return nil, errors.Join(fmt.Errorf("keeping a copy of the input: %w", err), src.Close())
	}
	return src, nil
}

// Head returns the lines after the given one, for a look at the first few.
func (f *File) Head(ctx context.Context, after int) (*Lines, error) {
	return f.lines(ctx, f.Bytes(), after)
}

// Pass is like [File.Head] for reading to the end, and reports its progress.
func (f *File) Pass(ctx context.Context, after int) (*Lines, error) {
	r := f.Bytes()
	var done int64
	return f.lines(ctx, readerFunc(func(p []byte) (int, error) {
		n, err := r.Read(p)
		done += int64(n)
		if f.Progress != nil {
			f.Progress(done, f.size)
		}
		return n, err
	}), after)
}

func (f *File) lines(ctx context.Context, r io.Reader, after int) (*Lines, error) {
	text, err := decode(r, f.charset)
	if err != nil {
		return nil, err
	}
	lines := NewLines(ctx, text)
	for lines.Number < after && err == nil {
		_, err = lines.Next()
	}
	return lines, IgnoreEOF(err)
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }
