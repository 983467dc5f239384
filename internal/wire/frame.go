package wire

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/golearnelm/elm/internal/memory"
)

// MaxBody is the size limit of a file's contents.
const MaxBody = 1<<31 - 1<<10

// A Format is a kind of file, which holds a T. The file is 8 magic bytes, a 4-byte version,
// the 8-byte length of the body, the body, and the SHA-256 of all that. The body is the
// core, and then the sections.
type Format[T any] struct {
	Name  string // for messages
	Magic string
	// Core visits what every version of the file begins with, so it can never change.
	Core     func(*Codec, *T)
	Sections []Section[T]
}

const (
	headerSize = 8 + 4 + 8
	newest     = 3
)

// Write writes the file of v, in the newest version.
func (f Format[T]) Write(w io.Writer, v *T) (int64, error) {
	c := Codec{data: make([]byte, headerSize)}
	f.Core(&c, v)
	f.encodeSections(v).layout(&c)
	file := c.data
	if len(file)-headerSize > MaxBody {
		return 0, fmt.Errorf("a %s file may hold at most 2 GiB", f.Name)
	}
	copy(file, f.Magic)
	binary.LittleEndian.PutUint32(file[8:], newest)
	binary.LittleEndian.PutUint64(file[12:], uint64(len(file)-headerSize))
	sum := sha256.Sum256(file)
	n, err := w.Write(append(file, sum[:]...))
	return int64(n), err
}

// Read reads a file of any version from all of r into v.
func (f Format[T]) Read(r io.Reader, v *T) error {
	version, body, err := f.unframe(r)
	if err != nil {
		return err
	}
	var found sections
	err = Decode(body, func(c *Codec) {
		f.Core(c, v)
		if version < 3 {
			found = upgrade(c, version)
		} else {
			found.layout(c)
		}
	})
	if err != nil {
		return fmt.Errorf("the file is corrupt: %w", err)
	}
	return f.decodeSections(found, v)
}

// unframe's memory grows with the bytes that arrive, not with the length that they
// claim.
func (f Format[T]) unframe(r io.Reader) (version uint32, body []byte, err error) {
	var file bytes.Buffer
	if _, err := file.ReadFrom(io.LimitReader(r, headerSize)); err != nil {
		return 0, nil, err
	}
	header := file.Bytes()
	if n := min(len(header), len(f.Magic)); n == 0 || string(header[:n]) != f.Magic[:n] {
		return 0, nil, fmt.Errorf("not an ELM %s file", f.Name)
	}
	truncated := errors.New("the file is truncated")
	if len(header) < headerSize {
		return 0, nil, truncated
	}
	version, size := binary.LittleEndian.Uint32(header[8:]), binary.LittleEndian.Uint64(header[12:])
	if version > newest {
		return 0, nil, fmt.Errorf("the file has format version %d, which is newer than this library's %d", version, newest)
	}
	if version == 0 || size > MaxBody {
		return 0, nil, errors.New("the file is corrupt: its header is invalid")
	}
	if err := f.readBody(&file, r, int64(size)+sha256.Size+1); err != nil {
		return 0, nil, err
	}
	end := headerSize + int(size)
	if file.Len() < end+sha256.Size {
		return 0, nil, truncated
	}
	if file.Len() > end+sha256.Size {
		return 0, nil, errors.New("the file is corrupt: it is longer than its header says")
	}
	if sum := sha256.Sum256(file.Bytes()[:end]); !bytes.Equal(sum[:], file.Bytes()[end:]) {
		return 0, nil, errors.New("the file is corrupt: its checksum does not match")
	}
	return version, file.Bytes()[headerSize:end], nil
}

// readBody appends at most so many bytes. Once a few megabytes have shown that the file is
// large, it makes room for all, or refuses a file that could not be used.
func (f Format[T]) readBody(file *bytes.Buffer, r io.Reader, most int64) error {
	const (
		trusted = 4 << 20
		copies  = 4 // the bytes, their values, and what a model makes of those
	)
	n, err := file.ReadFrom(io.LimitReader(r, min(most, trusted)))
	if err != nil || n < trusted {
		return err
	}
	if err := memory.Check("the "+f.Name, copies*float64(most), math.MaxInt64, nil, errLarge); err != nil {
		return err
	}
	file.Grow(int(most-n) + bytes.MinRead)
	_, err = file.ReadFrom(io.LimitReader(r, most-n))
	return err
}

var errLarge = errors.New("give it more memory, or train with fewer neurons")
