package dataset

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

// A source is the bytes of a file, which can be read again and again.
type source struct {
	data  io.ReaderAt
	size  int64
	close func() error
}

func openSource(ctx context.Context, path string, charset encoding.Encoding) (*source, error) {
	f, err := os.Open(path)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err // The caller adds the path.
	}
	if err != nil {
		return nil, err
	}
	info, err := f.Stat()
	if err == nil && info.Mode().IsRegular() {
		return &source{f, info.Size(), f.Close}, nil
	}
	defer f.Close()
	if err == nil && info.IsDir() {
		return nil, errors.New("this is a folder, not a file")
	}
	return spool(ctx, f, charset)
}

// spoolMemory is the length from which spool uses a temporary file.
const spoolMemory = 1 << 20

// spool makes a source of a stream that can be read only once.
func spool(ctx context.Context, stream io.Reader, charset encoding.Encoding) (*source, error) {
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
		return &source{bytes.NewReader(head), int64(len(head)), func() error { return nil }}, nil
	}
	// An endless binary stream must not fill the disk.
	if _, err := decode(bytes.NewReader(head), charset); errors.Is(err, errNotText) {
		return nil, err
	}
	return spoolToDisk(io.MultiReader(bytes.NewReader(head), r))
}

func spoolToDisk(r io.Reader) (*source, error) {
	f, err := os.CreateTemp("", "dataset-")
	if err != nil {
		return nil, fmt.Errorf("keeping a copy of the input: %w", err)
	}
	src := &source{data: f, close: f.Close}
	// Where an open file can be removed, not even a killed process leaves it behind.
	if os.Remove(f.Name()) != nil {
		src.close = func() error { return errors.Join(f.Close(), os.Remove(f.Name())) }
	}
	if src.size, err = io.Copy(f, r); err != nil {
		return nil, errors.Join(fmt.Errorf("keeping a copy of the input: %w", err), src.close())
	}
	return src, nil
}

// reader starts a pass over the source. The function progress may be nil.
func (s *source) reader(progress func(done, total int64)) io.Reader {
	r := io.NewSectionReader(s.data, 0, s.size)
	if progress == nil {
		return r
	}
	var done int64
	return readerFunc(func(p []byte) (int, error) {
		n, err := r.Read(p)
		done += int64(n)
		progress(done, s.size)
		return n, err
	})
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }
