package source

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"compress/gzip"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var errNotText = errors.New("not a text file")

// The first bytes of the binary formats that have a reader.
const (
	ParquetMagic = "PAR1\x15"
	ZipMagic     = "PK\x03\x04"
)

// binaryFormats are the files most often given in place of a text file.
var binaryFormats = []struct{ magic, advice string }{
	{ZipMagic, "it is a workbook or a zip archive; a workbook is read by package dataset/xlsx, and must not be compressed again"},
	{"\xd0\xcf\x11\xe0", "it is an old Excel workbook, or one with a password; save it as CSV, or as .xlsx without a password"},
	{ParquetMagic, "it is a Parquet file, which is read by package dataset/parquet, and must not be compressed again"},
	{"\xfd7zXZ", "it is compressed with xz; unpack it"},
	{"\x28\xb5\x2f\xfd", "it is compressed with zstd; unpack it"},
	{"%PDF-", "it is a PDF document"},
}

// tarMagicAt is the place of the mark of a tar archive, which may be nearly all text.
const tarMagicAt = 257

// decode undoes the compression and the encoding of r. With a nil charset, all
// but UTF-16 is passed on as it is.
func decode(r io.Reader, charset encoding.Encoding) (io.Reader, error) {
	r, err := decompress(peek(r))
	if err != nil {
		return nil, err
	}
	r, head := peek(r)
	for _, format := range binaryFormats {
		if bytes.HasPrefix(head, []byte(format.magic)) {
			return nil, fmt.Errorf("%w: %s", errNotText, format.advice)
		}
	}
	if bytes.HasPrefix(head[min(len(head), tarMagicAt):], []byte("ustar")) && bytes.IndexByte(head, 0) >= 0 {
		return nil, fmt.Errorf("%w: it is a tar archive; unpack it", errNotText)
	}
	if charset == nil {
		charset = guessCharset(head)
	}
	r, head = peek(transform.NewReader(r, unicode.BOMOverride(charset.NewDecoder())))
	if looksBinary(head) {
		return nil, fmt.Errorf("%w: it holds binary data, and starts like no format that is read", errNotText)
	}
	return r, nil
}

// peek returns a reader that is as good as r, and its first bytes.
func peek(r io.Reader) (io.Reader, []byte) {
	buffered := bufio.NewReader(r)
	head, _ := buffered.Peek(buffered.Size()) // An error comes again at the next read.
	return buffered, head
}

func decompress(r io.Reader, head []byte) (io.Reader, error) {
	damaged := func(err error) error {
		return fmt.Errorf("the compressed data is truncated or damaged: %w", err)
	}
	switch {
	case bytes.HasPrefix(head, []byte("\x1f\x8b")):
		var err error
		if r, err = gzip.NewReader(r); err != nil {
			return nil, damaged(err)
		}
	case bytes.HasPrefix(head, []byte("BZh")) && bytes.Index(head, []byte("1AY&SY")) == 4:
		r = bzip2.NewReader(r)
	default:
		return r, nil
	}
	return readerFunc(func(p []byte) (int, error) {
		n, err := r.Read(p)
		if err != nil && !errors.Is(err, io.EOF) {
			err = damaged(err)
		}
		return n, err
	}), nil
}

// guessCharset recognises UTF-16 without a byte order mark by the zero half of
// its ASCII characters.
func guessCharset(head []byte) encoding.Encoding {
	var zeros [2]int
	for i, b := range head {
		if b == 0 {
			zeros[i%2]++
		}
	}
	for half, order := range []unicode.Endianness{unicode.BigEndian, unicode.LittleEndian} {
		if zeros[half] > len(head)/4 && zeros[1-half] <= zeros[half]/16 {
			return unicode.UTF16(order, unicode.IgnoreBOM)
		}
	}
	return encoding.Nop
}

// looksBinary reports whether head has more control codes than text does, even
// text that is coloured for a terminal or padded with zeros.
func looksBinary(head []byte) bool {
	var zeros, controls int
	for _, b := range head {
		switch {
		case b == 0:
			zeros++
		case b < '\t', b > '\r' && b < ' ' && b != '\x1a' && b != '\x1b':
			controls++
		}
	}
	return zeros > len(head)/3 || controls > len(head)/100+1
}
