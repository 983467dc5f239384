package csv

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode"

	"github.com/golearnelm/elm/dataset/internal/layout"
	"github.com/golearnelm/elm/dataset/internal/source"
	"github.com/golearnelm/elm/internal/data/cell"
)

// A preview is the first lines of a CSV file, from which its layout is judged.
type preview struct {
	text  []byte
	after int // the number of the line before the first
}

// maxPreviewLines includes blank lines and comments.
const maxPreviewLines = 10_000

func readPreview(lines *source.Lines) (preview, error) {
	// Long lines get a preview of fewer lines.
	enough := func(lines, size int) bool {
		return lines >= 250 || lines >= 30 && size >= 16<<10 || lines >= 12 && size >= 64<<10 ||
			lines >= 4 && size >= 1<<20
	}
	p := preview{after: lines.Number}
	for n, size := 0, 0; !enough(n, size) && len(p.text) < source.MaxLineBytes && lines.Number-p.after < maxPreviewLines; {
		line, err := lines.Next()
		if err != nil {
			return p, source.IgnoreEOF(err)
		}
		if len(cell.Trim(line)) > 0 && !bytes.HasPrefix(line, []byte("# ")) {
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
	if !ok || len(hint) == 0 || !IsSeparator(rune(hint[0])) {
		return 0
	}
	p.text, p.after = rest, p.after+1
	return hint[0]
}

// A previewRow is a row of a preview, with cells of its own.
type previewRow struct {
	layout.Row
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
	rows := splitter{lines: source.NewLines(ctx, bytes.NewReader(p.text)), separator: separator}
	rows.lines.Number = p.after
	cellsByWidth := map[int]int{}
	for previous := p.after; ; previous = rows.lines.Number {
		r := layout.Row{Cells: make([][]byte, 0, rows.width)}
		if err := rows.Next(&r); errors.Is(err, io.EOF) {
			return s
		} else if err != nil {
			s.failures, s.err = s.failures+1, cmp.Or(s.err, err)
			if rows.lines.Failed() {
				return s
			}
			continue
		}
		rows.width = len(r.Cells)
		kept := bytes.Join(r.Cells, nil)
		for i, text := range r.Cells {
			r.Cells[i], kept = slices.Clip(kept[:len(text)]), kept[len(text):]
		}
		s.rows = append(s.rows, previewRow{r, rows.lines.Number, r.Line > previous+1})
		if width := len(r.Cells); !isRemark(r.Cells) {
			cellsByWidth[width] += width
			if cellsByWidth[width] >= cellsByWidth[s.width] {
				s.width = width
			}
		}
	}
}

// IsSeparator reports whether r can be a separator.
func IsSeparator(r rune) bool {
	return r == '\t' || r == ' ' || r < unicode.MaxASCII && r != '"' && (unicode.IsPunct(r) || unicode.IsSymbol(r))
}

// separators are tried in this order, and the first of equals wins.
const separators = "\t;,| "

// noSeparator comes in no line, and so leaves each as one cell.
const noSeparator = '\n'

// divide splits the preview by the separator that is given, or else found.
func (p *preview) divide(ctx context.Context, hints layout.Hints) (split, error) {
	if separator := cmp.Or(hints.Separator, p.cutSeparatorHint()); separator != 0 {
		return p.split(ctx, separator), nil
	}
	if len(hints.Features) != 1 {
		return p.bestSplit(ctx), nil
	}
	whole := p.split(ctx, noSeparator)
	if whole.holdsOneFeature(hints) {
		return whole, nil
	}
	return p.bestSplit(ctx), whole.checkOneNumber(hints)
}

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
		if !isRemark(r.Cells) {
			rows++
			if fits(r.Cells, s.width) {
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
		if slices.ContainsFunc(r.Cells[:len(r.Cells)-1], endsWithSeparator) {
			padded++
		}
	}
	return 2*padded <= len(s.rows) && s.regularity() >= 0.5
}

func endsWithSeparator(text []byte) bool {
	return len(text) > 0 && strings.IndexByte(separators, text[len(text)-1]) >= 0
}

// score is higher the more regular a table is, the more of its cells are
// numbers, and the fewer still hold a separator.
func (s *split) score() float64 {
	cells, merit := 0, 0
	for _, r := range s.rows {
		if isRemark(r.Cells) || !fits(r.Cells, s.width) {
			continue
		}
		cells += s.width
		for _, text := range r.Cells[:s.width] {
			if cell.IsMissing(text) || cell.IsNumber(text) {
				merit++
			} else if bytes.ContainsAny(text, "\t;,|") {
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
		if used := layout.UsedWidth(r.Cells); used <= s.width && !isRemark(r.Cells) {
			width = max(width, used)
		}
	}
	return width
}

// filled counts the cells of a row that are not blank.
func (r *previewRow) filled() int {
	return len(slices.DeleteFunc(slices.Clone(r.Cells), func(text []byte) bool { return len(text) == 0 }))
}

// distinct counts the different cells of a row that are not blank.
func (r *previewRow) distinct() int {
	set := map[string]bool{"": true}
	for _, text := range r.Cells {
		set[string(text)] = true
	}
	return len(set) - 1
}
