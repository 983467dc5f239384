package dataset

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"math"
	"slices"
)

// A preview is the first lines of a CSV file, from which its layout is judged.
type preview struct {
	text  []byte
	after int // the number of the line before the first
}

func readPreview(lines *lineReader) (preview, error) {
	// Long lines get a preview of fewer lines.
	enough := func(lines, size int) bool {
		return lines >= 1000 || lines >= 100 && size >= 64<<10 || lines >= 8 && size >= 512<<10 || size >= maxLineBytes
	}
	p := preview{after: lines.number}
	for n := 0; !enough(n, len(p.text)); {
		line, err := lines.next()
		if err != nil {
			return p, ignoreEOF(err)
		}
		if len(trim(line)) > 0 {
			n++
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
	for previous := p.after; ; previous = rows.lines.number {
		var r record
		if err := rows.next(&r); errors.Is(err, io.EOF) {
			return s
		} else if err != nil {
			s.failures, s.err = s.failures+1, cmp.Or(s.err, err)
			if rows.lines.scanner.Err() != nil {
				return s
			}
			continue
		}
		for i, cell := range r.cells {
			r.cells[i] = bytes.Clone(cell)
		}
		s.rows = append(s.rows, previewRow{r, rows.lines.number, r.line > previous+1})
		if width := len(r.cells); !isRemark(r.cells) {
			if cellsByWidth[width] += width; cellsByWidth[width] >= cellsByWidth[s.width] {
				s.width = width
			}
		}
	}
}

// separators are tried in this order, and the first of equals wins.
const separators = "\t;,| "

// bestSplit divides the preview by the most plausible separator.
func (p *preview) bestSplit(ctx context.Context) split {
	best := p.split(ctx, ',')
	bestScore := math.Inf(-1)
	for _, separator := range []byte(separators) {
		if bytes.IndexByte(p.text, separator) < 0 {
			continue
		}
		s := p.split(ctx, separator)
		if score, ok := s.score(); ok && score > bestScore {
			best, bestScore = s, score
		}
	}
	return best
}

// score is higher the more rows have one width, the more of their cells are
// numbers, and the fewer still hold a separator. It fails if there is no table.
func (s *split) score() (float64, bool) {
	rows, regular, merit := s.failures, 0, 0
	for _, r := range s.rows {
		if isRemark(r.cells) {
			continue
		}
		if rows++; !fits(r.cells, s.width) {
			continue
		}
		regular++
		for _, cell := range r.cells[:s.width] {
			if isMissingWord(cell) || isNumber(cell) {
				merit++
			} else if bytes.ContainsAny(cell, "\t;,|") {
				merit--
			}
		}
	}
	// Any text has spaces, so they must give a regular table to count.
	if s.width < 2 || s.separator == ' ' && 2*regular < rows {
		return 0, false
	}
	return float64(regular)/float64(rows) + float64(merit)/float64(2*regular*s.width), true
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
