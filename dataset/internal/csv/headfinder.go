package csv

import (
	"bytes"
	"slices"
	"strings"

	"github.com/golearnelm/elm/dataset/internal/layout"
	"github.com/golearnelm/elm/internal/data/advice"
	"github.com/golearnelm/elm/internal/data/cell"
)

// A head says how the first rows of a preview are used.
type head struct {
	first int  // the first row of the table; those before it are titles
	named bool // that row is a header
	data  int  // the first row of data
}

// A headFinder tells titles, header and data apart.
type headFinder struct {
	rows    []previewRow
	width   int
	numeric []bool // for each column, whether it holds numbers or dates
	hints   layout.Hints
}

func newHeadFinder(s *split, hints layout.Hints) *headFinder {
	f := &headFinder{rows: s.rows, width: s.usedWidth(), hints: hints}
	// The later rows are the likeliest to be data.
	body := slices.DeleteFunc(slices.Clone(s.rows), func(r previewRow) bool { return !fits(r.Cells, f.width) })
	if len(body) > 1 { // The first may be a header that comes again.
		body = body[:1+len(slices.DeleteFunc(body[1:], func(r previewRow) bool { return sameCells(r.Cells, body[0].Cells) }))]
	}
	body = body[len(body)/2:]
	f.numeric = make([]bool, f.width)
	for j := range f.numeric {
		values, words := 0, 0
		for _, r := range body {
			f.tally(r.Cells[j], &values, &words)
		}
		f.numeric[j] = values > 0 && values >= words
	}
	return f
}

// tally counts a cell as a value (a number or a date), as a word, or, if it is
// missing, not at all.
func (f *headFinder) tally(text []byte, values, words *int) {
	switch {
	case cell.IsMissing(text) || cell.IsCode(f.hints.Missing, text):
	case cell.IsNumber(text), cell.IsQuantity(text), cell.IsDate(text):
		*values++
	default:
		*words++
	}
}

// inNumericColumns counts the values and words that row i has where values belong.
func (f *headFinder) inNumericColumns(i int) (values, words int) {
	for j, text := range f.aligned(i) {
		if f.numeric[j] {
			f.tally(text, &values, &words)
		}
	}
	return values, words
}

// aligned returns one cell of row i for each column, or nil if it has another
// width. NumPy's header is a comment, and R's has no cell above the row names.
func (f *headFinder) aligned(i int) [][]byte {
	cells := f.rows[i].Cells
	if isRemark(cells) && !bytes.HasPrefix(cells[0], []byte("# of ")) && (len(cells[0]) > 1 || len(cells) > f.width) {
		cells = slices.Clone(cells)
		cells[0] = cell.Trim(cells[0][1:])
		if len(cells[0]) == 0 {
			cells = cells[1:]
		}
	}
	switch {
	case fits(cells, f.width):
		return cells[:f.width]
	case len(cells) == f.width-1 && f.width > 2 && f.hasRowNamesBelow(i):
		return append([][]byte{nil}, cells...)
	}
	return nil
}

// hasRowNamesBelow reports whether the rows after row i are full, and start
// with different words or whole numbers.
func (f *headFinder) hasRowNamesBelow(i int) bool {
	seen := map[string]bool{}
	for _, r := range f.rows[i+1:] {
		name := r.Cells[0]
		if len(r.Cells) < f.width || seen[string(name)] || cell.IsNumber(name) && bytes.ContainsAny(name, ".,-") {
			return false
		}
		seen[string(name)] = true
	}
	return len(seen) > 0
}

func (f *headFinder) names(i int) []string {
	var names []string
	for _, text := range f.aligned(i) {
		names = append(names, strings.Join(strings.Fields(string(text)), " "))
	}
	return names
}

func (f *headFinder) find() (head, error) {
	h, sure, err := f.locate()
	if err != nil {
		return h, err
	}
	h.data = h.first
	if h.named {
		h.data++
		for h.data < len(f.rows) && f.isUnits(h.data) {
			h.data++
		}
	}
	if sure || h.named && f.rows[h.first].afterGap {
		return h, nil
	}
	// Without a clear header, a row of several cells is more likely damaged than a title.
	for _, r := range f.rows[:h.first] {
		if !isComment(r.Cells) && (r.filled() > 1 || cell.IsNumber(r.Cells[0])) {
			return h, advice.Errorf("line %d has %s, but line %d has %d; if the table starts further down, set %v",
				r.Line, layout.Count(layout.UsedWidth(r.Cells), "cell"), f.rows[h.first].Line, f.width, advice.Option("skip"))
		}
	}
	return h, nil
}

// isUnits reports whether row i has words, and no value, where values belong.
// One word alone may be a stray, and is left for the column to report.
func (f *headFinder) isUnits(i int) bool {
	values, words := f.inNumericColumns(i)
	if values > 0 || words < 2 || !fits(f.rows[i].Cells, f.width) {
		return false
	}
	return f.hasOnlyUnits(i) || (f.hints.Features == nil || f.hints.NoteRows && !f.hasCategory(&f.rows[i])) && f.recurring(i) == 0
}

// locate finds the table's first row, and is sure if that is clearly a header.
func (f *headFinder) locate() (h head, sure bool, err error) {
	forced := f.hints.Header
	mayHaveHeader := forced == nil || *forced
	if f.hints.Features != nil {
		if i := f.rowOfModelNames(); i >= 0 && mayHaveHeader {
			return head{first: i, named: true}, true, nil
		}
		h, err = f.locateForModel()
		return h, true, err
	}
	if i := f.rowOfWordsOverValues(); i >= 0 && mayHaveHeader {
		return head{first: i, named: true}, true, nil
	}
	h.first = max(0, f.firstFullRow())
	switch {
	case f.aligned(h.first) == nil:
		err = layout.WrongWidth(&f.rows[h.first].Row, f.width, false)
	case forced != nil:
		h.named = *forced
	case slices.Contains(f.numeric, true):
		h.named = f.isNumberedHeader(h.first)
	default:
		h.named, err = f.isHeaderOverWords(h.first)
	}
	return h, false, err
}

// maxTitleRows bounds the search for a header.
const maxTitleRows = 1000

// rowOfWordsOverValues finds, among the rows above the data that have words
// where values belong, the one with the most names, or -1.
func (f *headFinder) rowOfWordsOverValues() int {
	best, most, sawValues := -1, 0, false
	for i := range min(len(f.rows), maxTitleRows) {
		r := &f.rows[i]
		values, words := f.inNumericColumns(i)
		if values > words || f.isDataWithStray(i, values, words) {
			// A row such as "Samples,150,,," may still be part of the title.
			sawValues = true
			if r.filled() > 2 || r.filled() == f.width || best >= 0 && most > 2 {
				break
			}
			continue
		}
		isTitle := f.width > 1 && r.filled() == 1 && len(r.Cells[0]) > 0
		if words == 0 || isTitle || sawValues && (values > 0 || words == 1) {
			continue
		}
		if names := r.distinct(); names > most || names == most && r.afterGap {
			best, most = i, names
		}
	}
	return best
}

// isDataWithStray reports whether the categories of row i show that it is data,
// in spite of the words that it has where values belong.
func (f *headFinder) isDataWithStray(i, values, words int) bool {
	return values > 0 && f.recurring(i) > 0 || words == 1 && f.recurring(i) > 1
}

// firstFullRow finds the first row of the table's width that is not a title, or -1.
func (f *headFinder) firstFullRow() int {
	for i, r := range f.rows[:min(len(f.rows), maxTitleRows)] {
		if f.aligned(i) != nil && (!isRemark(r.Cells) || len(r.Cells[0]) == 1) && !f.isPaddedTitle(i) {
			return i
		}
	}
	return -1
}

// isPaddedTitle recognises rows such as "Sales,,," and "Author,Kim,,".
func (f *headFinder) isPaddedTitle(i int) bool {
	r := &f.rows[i]
	if values, _ := f.inNumericColumns(i); values > 0 || f.width == 1 {
		return false
	}
	return layout.UsedWidth(r.Cells) <= min(2, f.width-1) && f.recurring(i) == 0
}

// recurring counts the words of row i that come again further down their column,
// other than in repeats of what may be a header.
func (f *headFinder) recurring(i int) int {
	isRepeat := func(r previewRow) bool { return sameCells(r.Cells, f.rows[i].Cells) }
	below := f.rows[i+1:]
	others := slices.DeleteFunc(slices.Clone(below), isRepeat)
	// Joined files have few headers, and a row of words that is common is data.
	if _, words := f.inNumericColumns(i); words > 0 || 5*len(others) >= 4*len(below) {
		below = others
	}
	n := 0
	for j, text := range f.aligned(i) {
		if !f.numeric[j] && len(text) > 0 && slices.ContainsFunc(below, func(r previewRow) bool {
			return j < len(r.Cells) && bytes.Equal(r.Cells[j], text)
		}) {
			n++
		}
	}
	return n
}

// cannotBeData reports whether a header above words stays one when it comes again.
func (f *headFinder) cannotBeData(i int) bool {
	if f.hints.Features != nil {
		return !f.hasCategory(&f.rows[i])
	}
	return f.recurring(i) == 0
}

// isHeaderOverWords judges row i of a table without numbers: names are unique,
// and categories come again.
func (f *headFinder) isHeaderOverWords(i int) (bool, error) {
	r := &f.rows[i]
	switch recurring := f.recurring(i); {
	case f.hints.Positional && i == len(f.rows)-1, f.hasCategory(r), !slices.ContainsFunc(r.Cells, func(text []byte) bool { return !cell.IsMissing(text) }):
		return false, nil
	case recurring == 0:
		return true, nil
	case 2*recurring >= f.width || r.distinct() < r.filled():
		return false, nil
	}
	return false, advice.Errorf("line %d could be column names or data, as some of its cells come again below; set %v", r.Line, advice.Option("header"))
}
