package dataset

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

// A lineReader splits text at line ends of any kind, and gives valid UTF-8.
type lineReader struct {
	scanner  *bufio.Scanner
	searched int // how much of the unfinished line is known to hold no line end

	number       int  // of the last line, from 1
	unterminated bool // the last line had no line end
	firstRecoded int  // the first line that was not UTF-8, or 0
	emptyRows    int  // of nothing but separators, which a splitter has passed over
	headers      int  // repeats of the header, which a csvParser has passed over
}

func newLineReader(ctx context.Context, r io.Reader) *lineReader {
	l := &lineReader{scanner: bufio.NewScanner(readerFunc(func(p []byte) (int, error) {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		return r.Read(p)
	}))}
	l.scanner.Buffer(make([]byte, 64<<10), maxLineBytes)
	l.scanner.Split(l.split)
	return l
}

// next returns the next line, valid until the next call, or io.EOF.
func (l *lineReader) next() ([]byte, error) {
	more := l.scanner.Scan()
	// A line that a failed read cut short must not be taken for a whole one.
	if err := l.scanner.Err(); errors.Is(err, bufio.ErrTooLong) {
		return nil, fmt.Errorf("line %d is longer than the limit of %d MiB", l.number+1, maxLineBytes>>20)
	} else if err != nil {
		return nil, err
	}
	if !more {
		return nil, io.EOF
	}
	l.number++
	line := l.scanner.Bytes()
	if utf8.Valid(line) {
		return bytes.TrimPrefix(line, []byte("\ufeff")), nil // Joined files have marks inside.
	}
	if l.firstRecoded == 0 {
		l.firstRecoded = l.number
	}
	return charmap.Windows1252.NewDecoder().Bytes(line)
}

// skipTo discards lines until the one with the given number has been read.
func (l *lineReader) skipTo(number int) error {
	for l.number < number {
		if _, err := l.next(); err != nil {
			return ignoreEOF(err)
		}
	}
	return nil
}

func (l *lineReader) split(data []byte, atEOF bool) (advance int, line []byte, err error) {
	end := l.searched + indexLineEnd(data[l.searched:])
	l.searched = 0
	switch {
	case len(data) == 0:
		return 0, nil, nil
	case !atEOF && (end == len(data) || end == len(data)-1 && data[end] == '\r'):
		l.searched = end
		return 0, nil, nil
	case end == len(data):
		l.unterminated = true
		return end, data, nil
	case bytes.HasPrefix(data[end:], []byte("\r\n")):
		return end + 2, data[:end], nil
	}
	return end + 1, data[:end], nil
}

// indexLineEnd returns the index of the first CR or LF, or else len(data). It
// looks through short windows, since a file may never use one of the two.
func indexLineEnd(data []byte) int {
	const width = 512
	for start := 0; start < len(data); start += width {
		window := data[start:min(start+width, len(data))]
		beforeLF, _, found := bytes.Cut(window, []byte("\n"))
		if cr := bytes.IndexByte(beforeLF, '\r'); cr >= 0 {
			return start + cr
		}
		if found {
			return start + len(beforeLF)
		}
	}
	return len(data)
}

func ignoreEOF(err error) error {
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// trim removes padding: white space of any script, zero bytes and the
// end-of-file mark of DOS.
func trim(text []byte) []byte {
	if n := len(text); n == 0 || isGraphicASCII(text[0]) && isGraphicASCII(text[n-1]) {
		return text
	}
	return bytes.TrimSpace(bytes.Trim(text, " \t\x00\x1a"))
}

func isGraphicASCII(b byte) bool { return ' ' < b && b < utf8.RuneSelf }

func isBlank(b byte) bool { return b == ' ' || b == '\t' }

func isDigit(b byte) bool { return b-'0' <= 9 }

func skipBlanks(text []byte) []byte {
	for len(text) > 0 && isBlank(text[0]) {
		text = text[1:]
	}
	return text
}

// cutWord splits text at its first space or tab.
func cutWord(text []byte) (word, rest []byte) {
	for i, b := range text {
		if isBlank(b) {
			return text[:i], skipBlanks(text[i:])
		}
	}
	return text, nil
}
