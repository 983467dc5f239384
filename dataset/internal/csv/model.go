package csv

import (
	"bytes"
	"regexp"
	"slices"
	"unicode"

	"github.com/golearnelm/elm/dataset/internal/layout"
	"github.com/golearnelm/elm/internal/data/advice"
	"github.com/golearnelm/elm/internal/data/cell"
)

// What follows judges a file that is read for a model. Each of its rows must get
// a prediction, so none is passed over on a guess.

// holdsOneFeature reports whether the undivided lines are the name of the model's
// only feature, or are mostly values of it.
func (s *split) holdsOneFeature(hints layout.Hints) bool {
	name, values := cell.FoldName(hints.Features[0]), 0
	mark := hints.Decimal
	if mark == 0 && hints.DecimalComma {
		mark = ','
	}
	for _, r := range s.rows {
		text := r.Cells[0]
		if cell.FoldName(string(text)) == name && !cell.IsNumber(text) {
			return true
		}
		number, unit := cell.CutUnit(text)
		_, withMark := cell.ParseNumber(number, mark)
		isValue := mark != 0 && withMark || len(unit) > 0 && cell.IsNumber(number)
		if hints.Categories[string(text)] || cell.IsDate(text) || isValue && !hints.Categories[string(unit)] {
			values++
		}
	}
	return s.failures == 0 && (2*values >= len(s.rows) || s.isFreeText(hints))
}

// isFreeText reports whether the lines have no separator but spaces, and those
// set apart no number and no word that the model knows.
func (s *split) isFreeText(hints layout.Hints) bool {
	name := cell.FoldName(hints.Features[0])
	return !slices.ContainsFunc(s.rows, func(r previewRow) bool {
		words := bytes.Fields(r.Cells[0])
		return bytes.ContainsAny(r.Cells[0], "\t;,|") || len(words) > 1 && slices.ContainsFunc(words, func(word []byte) bool {
			return cell.IsNumber(word) || hints.Categories[string(word)] || cell.FoldName(string(word)) == name
		})
	})
}

// checkOneNumber refuses lines such as "1,5" or "1 000" without a header, which may be
// the model's only feature, or that and the target.
func (s *split) checkOneNumber(hints layout.Hints) error {
	isOther := func(r previewRow) bool { return !cell.IsNumber(r.Cells[0]) }
	marked := slices.IndexFunc(s.rows, func(r previewRow) bool { return bytes.ContainsAny(r.Cells[0], ", ") })
	if hints.Positional || hints.SeveralColumns || hints.Decimal != 0 || marked < 0 || slices.ContainsFunc(s.rows, isOther) {
		return nil
	}
	r := s.rows[marked]
	return advice.Errorf("line %d: %s may be one number or two cells; add a header, or set %v",
		r.Line, cell.Quote(r.Cells[0]), advice.Pair{First: "decimal", Link: "or", Second: "separator"})
}

// locateForModel finds the table in a file that does not name the model's features.
func (f *headFinder) locateForModel() (h head, err error) {
	header := f.hints.Header
	if i := f.rowOfWordsOverValues(); i >= 0 && (header == nil || *header) && (!f.hints.Positional || f.looksLikeNames(i)) {
		h = head{first: i, named: true}
	} else {
		h.first = max(0, slices.IndexFunc(f.rows, func(r previewRow) bool { return fits(r.Cells, f.width) || !isRemark(r.Cells) }))
		r := &f.rows[h.first]
		switch {
		case f.aligned(h.first) == nil:
			return h, advice.Errorf("%w; if the table starts further down, set %v", layout.WrongWidth(&r.Row, f.width, false), advice.Option("skip"))
		case header != nil:
			h.named = *header
		case !slices.Contains(f.numeric, true):
			h.named, err = f.isHeaderOverWords(h.first)
			if h.named && f.hints.Positional {
				err = advice.Errorf("line %d could be column names, or categories that are new to the model; set %v", r.Line, advice.Option("header"))
			}
		}
	}
	for _, r := range f.rows[:h.first] {
		if f.hints.Positional && r.filled() > 1 && fits(r.Cells, f.width) {
			return h, advice.Errorf("line %d could be data, but line %d looks like column names; set %v",
				r.Line, f.rows[h.first].Line, advice.Pair{First: "skip", Link: "or", Second: "header"})
		}
	}
	return h, err
}

// looksLikeNames reports whether the cells of row i are all different words,
// which marks for a missing value are not.
func (f *headFinder) looksLikeNames(i int) bool {
	r := &f.rows[i]
	values, words := f.inNumericColumns(i)
	wordless := slices.ContainsFunc(r.Cells, func(text []byte) bool { return len(text) > 0 && !bytes.ContainsFunc(text, unicode.IsLetter) })
	return values == 0 && words > 0 && !wordless && r.distinct() == r.filled() && !f.hasCategory(r)
}

// knownUnit matches a cell in brackets, and the commonest units.
var knownUnit = regexp.MustCompile(`^(\(.+\)|\[.+\]|(?i:([kcmµn]?[mgsl]|[km]?(wh?|pa|hz|v|n|j)|hpa|bar|h|min|k|days?|years?|lbs?|ft|in|mph|usd|eur|gbp|ppm|°[cf]?|%|\p{Sc})[23²³]?)(/\S+)?)$`)

// hasOnlyUnits reports whether row i has units, and otherwise only blanks and dashes.
// One must be above numbers: elsewhere, "K" may be an ID.
func (f *headFinder) hasOnlyUnits(i int) bool {
	found := false
	for j, text := range f.aligned(i) {
		if knownUnit.Match(text) && !f.hints.Categories[string(text)] {
			found = found || f.numeric[j]
		} else if len(text) > 0 && string(text) != "-" {
			return false
		}
	}
	return found
}

// hasCategory reports whether the model knows a cell of the row.
func (f *headFinder) hasCategory(r *previewRow) bool {
	return slices.ContainsFunc(r.Cells, func(text []byte) bool { return f.hints.Categories[string(text)] })
}

// rowOfModelNames finds the row that names most of the model's features, or -1.
func (f *headFinder) rowOfModelNames() int {
	features := map[string]bool{}
	for _, name := range f.hints.Features {
		features[cell.FoldName(name)] = true
	}
	for i := range min(len(f.rows), maxTitleRows) {
		found, words := map[string]bool{}, 0
		for _, name := range f.names(i) {
			if key := cell.FoldName(name); features[key] {
				found[key] = true
				if !cell.IsNumber([]byte(name)) {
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
