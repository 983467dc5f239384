package dataset

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strings"
)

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
	if len(body) > 1 { // The first may be a header that comes again.
		body = body[:1+len(slices.DeleteFunc(body[1:], func(r previewRow) bool { return sameCells(r.cells, body[0].cells) }))]
	}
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
	switch {
	case isMissingWord(cell) || slices.Contains(f.settings.missing, string(cell)):
	case isNumber(cell), isQuantity(cell), isDate(cell):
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
	if isRemark(cells) && !bytes.HasPrefix(cells[0], []byte("# of ")) && (len(cells[0]) > 1 || len(cells) > f.width) {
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
const maxTitleRows = 1000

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
	best, most, sawValues := -1, 0, false
	for i := range min(len(f.rows), maxTitleRows) {
		r := &f.rows[i]
		values, words := f.inNumericColumns(i)
		if values > words || f.isDataWithStray(i, values, words) {
			// A row such as "Samples,150,,," may still be part of the title.
			if sawValues = true; r.filled() > 2 || r.filled() == f.width || best >= 0 && most > 2 {
				break
			}
			continue
		}
		isTitle := f.width > 1 && r.filled() == 1 && len(r.cells[0]) > 0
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
		if f.aligned(i) != nil && (!isRemark(r.cells) || len(r.cells[0]) == 1) && !f.isPaddedTitle(i) {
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
	if schema := f.settings.schema; schema != nil && slices.ContainsFunc(r.cells, schema.hasCategory) {
		return false
	}
	return usedWidth(r.cells) <= min(2, f.width-1) && f.recurring(i) == 0
}

// recurring counts the words of row i that come again further down their column,
// other than in repeats of what may be a header.
func (f *headFinder) recurring(i int) int {
	n := 0
	_, words := f.inNumericColumns(i)
	for j, cell := range f.aligned(i) {
		if !f.numeric[j] && len(cell) > 0 && slices.ContainsFunc(f.rows[i+1:], func(r previewRow) bool {
			return j < len(r.cells) && bytes.Equal(r.cells[j], cell) && (words == 0 || !sameCells(r.cells, f.rows[i].cells))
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
		positions, _ := trainingPositions(schema.Features)
		if positions != nil && i == len(f.rows)-1 || slices.ContainsFunc(r.cells, schema.hasCategory) {
			return false, nil
		}
	}
	switch recurring := f.recurring(i); {
	case !slices.ContainsFunc(r.cells, func(cell []byte) bool { return !isMissingWord(cell) }):
		return false, nil
	case recurring == 0:
		return true, nil
	case 2*recurring >= f.width || r.distinct() < r.filled():
		return false, nil
	}
	return false, fmt.Errorf("line %d could be column names or data, as some of its cells come again below; set the header option", r.line)
}

// isNumberedHeader recognises a row i of names that are evenly spaced numbers,
// above rows that are not: pandas' 0, 1, 2, or years, or wavelengths.
func (f *headFinder) isNumberedHeader(i int) bool {
	const witnesses = 10
	numbers := f.numbersOf(i)
	if !isProgression(numbers) || f.recurring(i) > 0 {
		return false
	}
	if len(f.rows[i].cells[0]) == 0 && len(numbers) == f.width-1 && numbers[0] == 0 && numbers[1] == 1 {
		return true // The blank is above pandas' index.
	}
	if len(f.rows)-i <= witnesses {
		return false
	}
	fractions := false
	for k := i + 1; k <= i+witnesses; k++ {
		below := f.numbersOf(k)
		if isProgression(below) {
			return false
		}
		fractions = fractions || !allWhole(below)
	}
	// A few small whole numbers can be evenly spaced by chance.
	return len(numbers) >= 6 || allWhole(numbers) && (fractions || numbers[0] >= 1000)
}

func (f *headFinder) numbersOf(i int) []float64 {
	var numbers []float64
	for _, cell := range f.aligned(i) {
		if v, ok := parsePlain(bytes.ReplaceAll(cell, []byte(","), []byte(".")), '.'); ok {
			numbers = append(numbers, v)
		}
	}
	return numbers
}

// isProgression reports whether three or more numbers go in nearly equal steps.
func isProgression(numbers []float64) bool {
	for i := 2; i < len(numbers); i++ {
		step, previous := numbers[i]-numbers[i-1], numbers[i-1]-numbers[i-2]
		if math.Abs(step-previous) >= math.Abs(previous)/20 {
			return false
		}
	}
	return len(numbers) >= 3
}
