package dataset

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"strings"
)

// A preview is the first lines of a CSV file, from which its layout is judged.
type preview struct {
	text  []byte
	after int // the number of the line before the first
}

// maxPreviewLines includes blank lines and comments.
const maxPreviewLines = 10_000

func readPreview(lines *lineReader) (preview, error) {
	// Long lines get a preview of fewer lines.
	enough := func(lines, size int) bool {
		return lines >= 250 || lines >= 30 && size >= 16<<10 || lines >= 12 && size >= 64<<10 ||
			lines >= 4 && size >= 1<<20
	}
	p := preview{after: lines.number}
	for n, size := 0, 0; !enough(n, size) && len(p.text) < maxLineBytes && lines.number-p.after < maxPreviewLines; {
		line, err := lines.next()
		if err != nil {
			return p, ignoreEOF(err)
		}
		if len(trim(line)) > 0 && !bytes.HasPrefix(line, []byte("# ")) {
			n, size = n+1, size+len(line)
		}
		p.text = append(append(p.text, line...), '\n')
	}
	return p, nil
}

// cutSeparatorHint removes a first line such as "sep=;", which is meant for
// Excel, and returns its separator or 0.
func (p *preview) cutSeparatorHint() byte {
	line, rest, _ := bytes.Cut(p.text, []byte("\n"))
	hint, ok := bytes.CutPrefix(bytes.Trim(line, `"`), []byte("sep="))
	if !ok || len(hint) == 0 || !isSeparator(rune(hint[0])) {
		return 0
	}
	p.text, p.after = rest, p.after+1
	return hint[0]
}

// A previewRow is a row of a preview, with cells of its own.
type previewRow struct {
	record
	lastLine int
	afterGap bool // blank lines come before it
}

// A split is a preview as one separator divides it.
type split struct {
	separator byte
	rows      []previewRow
	width     int   // that which most cells belong to
	failures  int   // rows that could not be split
	err       error // the first failure
}

func (p *preview) split(ctx context.Context, separator byte) split {
	s := split{separator: separator}
	rows := splitter{lines: newLineReader(ctx, bytes.NewReader(p.text)), separator: separator}
	rows.lines.number = p.after
	cellsByWidth := map[int]int{}
	var r record
	for previous := p.after; ; previous = rows.lines.number {
		if err := rows.next(&r); errors.Is(err, io.EOF) {
			return s
		} else if err != nil {
			s.failures, s.err = s.failures+1, cmp.Or(s.err, err)
			if rows.lines.scanner.Err() != nil {
				return s
			}
			continue
		}
		rows.width = len(r.cells)
		s.rows = append(s.rows, previewRow{record{line: r.line, cells: cloneCells(r.cells)}, rows.lines.number, r.line > previous+1})
		if width := len(r.cells); !isRemark(r.cells) {
			if cellsByWidth[width] += width; cellsByWidth[width] >= cellsByWidth[s.width] {
				s.width = width
			}
		}
	}
}

func cloneCells(cells [][]byte) [][]byte {
	text, clones := bytes.Join(cells, nil), make([][]byte, len(cells))
	for i, cell := range cells {
		clones[i], text = text[:len(cell):len(cell)], text[len(cell):]
	}
	return clones
}

// separators are tried in this order, and the first of equals wins.
const separators = "\t;,| "

// bestSplit divides the preview by the most plausible separator.
func (p *preview) bestSplit(ctx context.Context) split {
	var tables []split
	for _, separator := range []byte(separators) {
		if bytes.IndexByte(p.text, separator) < 0 {
			continue
		}
		if s := p.split(ctx, separator); s.isTable() {
			tables = append(tables, s)
		}
	}
	switch len(tables) {
	case 0:
		return p.split(ctx, ',')
	case 1:
		return tables[0]
	}
	return slices.MaxFunc(tables, func(a, b split) int { return cmp.Compare(a.score(), b.score()) })
}

// regularity is the share of the rows that have the usual width.
func (s *split) regularity() float64 {
	rows, regular := s.failures, 0
	for _, r := range s.rows {
		if !isRemark(r.cells) {
			if rows++; fits(r.cells, s.width) {
				regular++
			}
		}
	}
	return float64(regular) / float64(rows)
}

// isTable asks more of spaces than of other separators, since any text has them.
func (s *split) isTable() bool {
	if s.width < 2 || s.separator != ' ' {
		return s.width >= 2
	}
	// In "1, 2, 3" the spaces are only padding.
	padded := 0
	for _, r := range s.rows {
		if slices.ContainsFunc(r.cells[:len(r.cells)-1], endsWithSeparator) {
			padded++
		}
	}
	return 2*padded <= len(s.rows) && s.regularity() >= 0.5
}

func endsWithSeparator(cell []byte) bool {
	return len(cell) > 0 && strings.IndexByte(separators, cell[len(cell)-1]) >= 0
}

// score is higher the more regular a table is, the more of its cells are
// numbers, and the fewer still hold a separator.
func (s *split) score() float64 {
	cells, merit := 0, 0
	for _, r := range s.rows {
		if isRemark(r.cells) || !fits(r.cells, s.width) {
			continue
		}
		cells += s.width
		for _, cell := range r.cells[:s.width] {
			if isMissingWord(cell) || isNumber(cell) {
				merit++
			} else if bytes.ContainsAny(cell, "\t;,|") {
				merit--
			}
		}
	}
	return s.regularity() + float64(merit)/float64(2*cells)
}

// usedWidth is the width without the columns that trailing separators make.
func (s *split) usedWidth() int {
	width := 1
	for _, r := range s.rows {
		if used := usedWidth(r.cells); used <= s.width && !isRemark(r.cells) {
			width = max(width, used)
		}
	}
	return width
}

// filled counts the cells of a row that are not blank.
func (r *previewRow) filled() int {
	return len(slices.DeleteFunc(slices.Clone(r.cells), func(cell []byte) bool { return len(cell) == 0 }))
}

// distinct counts the different cells of a row that are not blank.
func (r *previewRow) distinct() int {
	set := map[string]bool{"": true}
	for _, cell := range r.cells {
		set[string(cell)] = true
	}
	return len(set) - 1
}
