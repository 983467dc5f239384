package dataset

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// readCSVHead finds the separator, the columns and the first row of data.
func (t *table) readCSVHead(ctx context.Context, lines *lineReader) error {
	p, err := readPreview(lines)
	if err != nil {
		return err
	}
	var s split
	if separator := cmp.Or(t.settings.separator, p.cutSeparatorHint()); separator != 0 {
		s = p.split(ctx, separator)
	} else {
		s = p.bestSplit(ctx)
	}
	if s.width == 0 {
		return cmp.Or(s.err, errNoRows)
	}
	finder := newHeadFinder(&s, t.settings)
	if finder.width == 1 && t.settings.schema == nil {
		return cmp.Or(s.err, errors.New("there is only one column, where features and a target are needed; if the cells are separated, set the separator option"))
	}
	h, err := finder.find()
	if err != nil {
		return cmp.Or(s.err, err)
	}
	if h.first > 0 {
		t.notice(fmt.Sprintf("skipped %s above the table, which starts on line %d", count(h.first, "row"), s.rows[h.first].line))
	}

	t.separator, t.decimal, t.named = s.separator, t.settings.decimal, h.named
	t.dataAfter = p.after
	if h.data > 0 {
		t.dataAfter = s.rows[h.data-1].lastLine
	}
	if h.named {
		if h.data > h.first+1 {
			t.notice(fmt.Sprintf("skipped %s of units or notes below the header, from line %d", count(h.data-h.first-1, "row"), s.rows[h.first+1].line))
		}
		t.addNamedColumns(finder.names(h.first))
	} else {
		for range finder.width {
			t.addColumn("")
		}
		t.spare = s.width - finder.width
		t.notice(fmt.Sprintf("line %d is read as data, so the columns go by position; the header option says otherwise", s.rows[h.first].line))
	}
	t.newParser = func(lines *lineReader) parser {
		return &csvParser{splitter{lines: lines, separator: t.separator}, len(t.columns)}
	}
	return nil
}

func (t *table) addNamedColumns(names []string) {
	for _, name := range names {
		t.addColumn(name)
	}
	// R and pandas write row names without a heading; pandas reads that back as "Unnamed: 0".
	if names[0] == "" || names[0] == "Unnamed: 0" {
		t.columns[0].role, t.columns[0].reason = RoleRowNames, "row names"
	}
	t.makeNamesUnique()
}

// A head says how the first rows of a preview are used.
type head struct {
	first int  // the first row of the table; those before it are titles
	named bool // that row is a header
	data  int  // the first row of data
}

// A headFinder tells titles, header and data apart.
type headFinder struct {
	rows     []previewRow
	width    int
	numeric  []bool // for each column, whether it holds numbers or dates
	settings *settings
}

func newHeadFinder(s *split, settings *settings) *headFinder {
	f := &headFinder{rows: s.rows, width: s.usedWidth(), settings: settings}
	// The later rows are the likeliest to be data.
	body := slices.DeleteFunc(slices.Clone(s.rows), func(r previewRow) bool { return !fits(r.cells, f.width) })
	body = body[len(body)/2:]
	f.numeric = make([]bool, f.width)
	for j := range f.numeric {
		values, words := 0, 0
		for _, r := range body {
			f.tally(r.cells[j], &values, &words)
		}
		f.numeric[j] = values > 0 && values >= words
	}
	return f
}

// tally counts a cell as a value (a number or a date), as a word, or, if it is
// missing, not at all.
func (f *headFinder) tally(cell []byte, values, words *int) {
	number, _ := cutUnit(cell)
	switch {
	case isMissingWord(cell) || slices.Contains(f.settings.missing, string(cell)):
	case isNumber(number), mayBeDate(cell) && slices.ContainsFunc(commonDates[:], func(l dateLayout) bool {
		_, ok := l.parse(cell)
		return ok
	}):
		*values++
	default:
		*words++
	}
}

// inNumericColumns counts the values and words that row i has where values belong.
func (f *headFinder) inNumericColumns(i int) (values, words int) {
	for j, cell := range f.aligned(i) {
		if f.numeric[j] {
			f.tally(cell, &values, &words)
		}
	}
	return values, words
}

// aligned returns one cell of row i for each column, or nil if it has another
// width. NumPy's header is a comment, and R's has no cell above the row names.
func (f *headFinder) aligned(i int) [][]byte {
	cells := f.rows[i].cells
	if isRemark(cells) && (len(cells[0]) > 1 || len(cells) > f.width) {
		cells = slices.Clone(cells)
		if cells[0] = trim(cells[0][1:]); len(cells[0]) == 0 {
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
		name := r.cells[0]
		if len(r.cells) < f.width || seen[string(name)] || isNumber(name) && bytes.ContainsAny(name, ".,-") {
			return false
		}
		seen[string(name)] = true
	}
	return len(seen) > 0
}

func (f *headFinder) names(i int) []string {
	var names []string
	for _, cell := range f.aligned(i) {
		names = append(names, strings.Join(strings.Fields(string(cell)), " "))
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
		for h.data++; h.data < len(f.rows) && f.isUnits(h.data); h.data++ {
		}
	}
	if sure || h.named && f.rows[h.first].afterGap {
		return h, nil
	}
	// Without a clear header, a row of several cells is more likely damaged than a title.
	for _, r := range f.rows[:h.first] {
		if !isComment(r.cells) && (r.filled() > 1 || isNumber(r.cells[0])) {
			return h, fmt.Errorf("line %d has %s, but line %d has %d; if the table starts further down, set the skip option",
				r.line, count(usedWidth(r.cells), "cell"), f.rows[h.first].line, f.width)
		}
	}
	return h, nil
}

// isUnits reports whether row i has words, and no value, where values belong.
// One word alone may be a stray, and is left for the column to report.
func (f *headFinder) isUnits(i int) bool {
	values, words := f.inNumericColumns(i)
	return values == 0 && words > 1 && fits(f.rows[i].cells, f.width)
}

// locate finds the table's first row, and is sure if that is clearly a header.
func (f *headFinder) locate() (h head, sure bool, err error) {
	forced := f.settings.header
	if forced == nil || *forced {
		if i := f.rowOfModelNames(); i >= 0 {
			return head{first: i, named: true}, true, nil
		}
		if i := f.rowOfWordsOverValues(); i >= 0 {
			return head{first: i, named: true}, true, nil
		}
	}
	h.first = max(0, f.firstFullRow())
	switch {
	case f.aligned(h.first) == nil:
		err = wrongWidth(&f.rows[h.first].record, f.width, false)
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
const maxTitleRows = 200

// rowOfModelNames finds the row that names most of the model's features, or -1.
func (f *headFinder) rowOfModelNames() int {
	if f.settings.schema == nil {
		return -1
	}
	features := map[string]bool{}
	for _, field := range f.settings.schema.Features {
		features[foldName(field.Name)] = true
	}
	for i := range min(len(f.rows), maxTitleRows) {
		found, words := map[string]bool{}, 0
		for _, name := range f.names(i) {
			if key := foldName(name); features[key] {
				found[key] = true
				if !isNumber([]byte(name)) {
					words++
				}
			}
		}
		// Names that are numbers could as well be data, unless they are all there.
		if 2*words > len(features) || len(found) == len(features) && i == 0 {
			return i
		}
	}
	return -1
}

// rowOfWordsOverValues finds, among the rows above the data that have words
// where values belong, the one with the most names, or -1.
func (f *headFinder) rowOfWordsOverValues() int {
	best, most, sparseData := -1, 0, 0
	for i := range min(len(f.rows), maxTitleRows) {
		r := &f.rows[i]
		values, words := f.inNumericColumns(i)
		if values > words || values > 0 && f.recurring(i) > 0 {
			// A row such as "Samples,150,,," may still be part of the title.
			if sparseData++; r.filled() > 2 || r.filled() == f.width || best >= 0 && most > 2 {
				break
			}
			continue
		}
		names := r.distinct()
		isTitle := f.width > 1 && r.filled() == 1 && len(r.cells[0]) > 0
		if words > 0 && !isTitle && (sparseData == 0 || values == 0 && words > 1) && (names > most || names == most && r.afterGap && !f.isUnits(i)) {
			best, most = i, names
		}
	}
	return best
}

// firstFullRow finds the first row of the table's width that is not a title, or -1.
func (f *headFinder) firstFullRow() int {
	for i, r := range f.rows[:min(len(f.rows), maxTitleRows)] {
		values, _ := f.inNumericColumns(i)
		isTitle := isRemark(r.cells) && len(r.cells[0]) > 1 || f.width > 1 && r.filled() == 1 && values == 0
		if f.aligned(i) != nil && !isTitle {
			return i
		}
	}
	return -1
}

// recurring counts the words of row i that come again further down their column.
func (f *headFinder) recurring(i int) int {
	n := 0
	for j, cell := range f.aligned(i) {
		if !f.numeric[j] && len(cell) > 0 && slices.ContainsFunc(f.rows[i+1:], func(r previewRow) bool {
			return j < len(r.cells) && bytes.Equal(r.cells[j], cell)
		}) {
			n++
		}
	}
	return n
}

// isHeaderOverWords judges row i of a table without numbers: names are unique,
// and categories come again.
func (f *headFinder) isHeaderOverWords(i int) (bool, error) {
	r := &f.rows[i]
	if schema := f.settings.schema; schema != nil {
		return !slices.ContainsFunc(r.cells, func(cell []byte) bool { return schema.hasCategory(string(cell)) }), nil
	}
	switch recurring := f.recurring(i); {
	case recurring == 0:
		return true, nil
	case 2*recurring >= f.width || r.distinct() < r.filled():
		return false, nil
	}
	return false, fmt.Errorf("line %d could be column names or data, as some of its cells come again below; set the header option", r.line)
}

// isNumberedHeader recognises a row i whose names are numbers: pandas' 0, 1, 2,
// or years or wavelengths in order beside a name that is not a category.
func (f *headFinder) isNumberedHeader(i int) bool {
	const enoughRows = 10
	if len(f.rows)-i <= enoughRows || f.recurring(i) > 0 {
		return false
	}
	numbers, ok := f.numbersOf(i)
	if !ok || len(numbers) < 2 || !isMonotonic(numbers) {
		return false
	}
	if len(numbers) > 2 && numbers[0] == 0 && numbers[1] == 1 && numbers[len(numbers)-1] == float64(len(numbers)-1) {
		next, _ := f.numbersOf(i + 1)
		return !isMonotonic(next) || slices.ContainsFunc(next, func(v float64) bool { return !isWhole(v) })
	}
	if _, words := f.inNumericColumns(i); words > 0 {
		return len(numbers) > 3
	}
	// Data would not be in order so rarely, nor have the only odd category.
	for k := i + 1; k <= i+enoughRows; k++ {
		if next, _ := f.numbersOf(k); isMonotonic(next) && isMonotonic(numbers) && len(numbers) < 3 {
			return false
		}
	}
	repeats := 0
	for k := i + 1; k <= i+enoughRows; k++ {
		repeats += min(1, f.recurring(k))
	}
	return repeats >= enoughRows-1
}

// numbersOf returns the numbers in row i, and fails if it has none.
func (f *headFinder) numbersOf(i int) ([]float64, bool) {
	var numbers []float64
	for _, cell := range f.aligned(i) {
		if v, ok := parsePlain(bytes.ReplaceAll(cell, []byte(","), []byte(".")), '.'); ok {
			numbers = append(numbers, v)
		}
	}
	return numbers, len(numbers) > 0
}

// isMonotonic reports whether the numbers strictly rise or strictly fall.
func isMonotonic(numbers []float64) bool {
	for i := 1; i < len(numbers); i++ {
		if numbers[i] == numbers[i-1] || (numbers[i] > numbers[i-1]) != (numbers[1] > numbers[0]) {
			return false
		}
	}
	return true
}
