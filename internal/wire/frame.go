package wire

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
)

// MaxBody is the size limit of a file's contents.
const MaxBody = 1<<31 - 1<<10

// A Format frames a kind of file as 8 magic bytes, a 4-byte version, the 8-byte
// length of the body, the body, and the SHA-256 of all that.
type Format struct {
	Name    string // for messages
	Magic   string
	Version uint32
}

const headerSize = 8 + 4 + 8

// Frame returns the file for a body.
func (f Format) Frame(body []byte) ([]byte, error) {
	if len(body) > MaxBody {
		return nil, fmt.Errorf("a %s file may hold at most 2 GiB", f.Name)
	}
	file := append(make([]byte, 0, headerSize+len(body)+sha256.Size), f.Magic...)
	file = binary.LittleEndian.AppendUint32(file, f.Version)
	file = binary.LittleEndian.AppendUint64(file, uint64(len(body)))
	file = append(file, body...)
	sum := sha256.Sum256(file)
	return append(file, sum[:]...), nil
}

// Unframe reads r to its end, and returns the body. Its memory grows with the
// bytes that arrive, not with the length that they claim.
func (f Format) Unframe(r io.Reader) ([]byte, error) {
	var file bytes.Buffer
	if _, err := file.ReadFrom(io.LimitReader(r, headerSize)); err != nil {
		return nil, err
	}
	header := file.Bytes()
	if n := min(len(header), len(f.Magic)); n == 0 || string(header[:n]) != f.Magic[:n] {
		return nil, fmt.Errorf("not an ELM %s file", f.Name)
	}
	truncated := errors.New("the file is truncated")
	if len(header) < headerSize {
		return nil, truncated
	}
	version, size := binary.LittleEndian.Uint32(header[8:]), binary.LittleEndian.Uint64(header[12:])
	if version > f.Version {
		return nil, fmt.Errorf("the file has format version %d, which is newer than this library's %d", version, f.Version)
	}
	if version == 0 || size > MaxBody {
		return nil, errors.New("the file is corrupt: its header is invalid")
	}
	if _, err := file.ReadFrom(io.LimitReader(r, int64(size)+sha256.Size+1)); err != nil {
		return nil, err
	}
	end := headerSize + int(size)
	if file.Len() < end+sha256.Size {
		return nil, truncated
	}
	if file.Len() > end+sha256.Size {
		return nil, errors.New("the file is corrupt: it is longer than its header says")
	}
	if sum := sha256.Sum256(file.Bytes()[:end]); !bytes.Equal(sum[:], file.Bytes()[end:]) {
		return nil, errors.New("the file is corrupt: its checksum does not match")
	}
	return file.Bytes()[headerSize:end], nil
}
