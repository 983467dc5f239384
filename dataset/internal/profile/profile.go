// Package profile sums up what the cells of a column look like, in bounded
// memory, so that its type can be judged from all of them.
package profile

import (
	"bytes"
	"math"
	"slices"

	"github.com/golearnelm/elm/internal/data/cell"
)

// A Form is what one cell looks like.
type Form int

// The forms.
const (
	Number   Form = iota
	Quantity      // a number with the column's unit
	Date
	Word
	forms
)

// Rules are what is known about a column before its cells are seen.
type Rules struct {
	AllWords    bool            // no cell is a number or a date
	OnlyNumbers bool            // no cell is a date or has a unit
	Decimal     byte            // 0 if the cells must tell
	Dates       cell.Pattern    // that every cell must fit
	Offered     cell.Pattern    // that applies if every cell fits it
	Declared    map[string]bool // the only words allowed, or nil
	IsTarget    bool
	Limit       int // of distinct words or labels
}

// A Profile sums up the cells of a column.
type Profile struct {
	Rules
	Cells, Missing int
	Count          [forms]int
	First          [forms]Sample

	Words  Dictionary
	Labels Dictionary // a target's cells of the other forms

	// The first numbers that need a decimal point, that need a decimal comma,
	// that have another value with each, and that are infinite.
	Point, Comma, EitherMark, Infinite Sample
	Unit                               string
	// Whether a number may have commas between its thousands, or points.
	CommaGroups, PointGroups bool

	misfits     uint64 // a bit for each of cell.CommonPatterns that a date did not fit
	EitherOrder Sample // the first date that has another value in two patterns
	Patterned   int    // cells that fit the offered pattern

	Unix cell.UnixTimes // of the numbers

	Undeclared Sample // the first word that is not allowed

	rises, steps int // how often a target's whole number was above the last, and by just 1
	last         float64

	spelled []byte // the last number that needed a text
}

// Filled counts the cells that are not missing.
func (p *Profile) Filled() int { return p.Cells - p.Missing }

// CommonestValue returns the most frequent form other than Word.
func (p *Profile) CommonestValue() Form {
	best := Number
	for f := range Word {
		if p.Count[f] > p.Count[best] {
			best = f
		}
	}
	return best
}

// FirstOtherThan returns the earliest cell of another form.
func (p *Profile) FirstOtherThan(usual Form) Sample {
	var first Sample
	for f, text := range p.First {
		if Form(f) != usual && text.Found() && (!first.Found() || text.Line < first.Line) {
			first = text
		}
	}
	return first
}

// Add counts a cell that is not missing, and comes the given number of times.
// It returns the ordinal of a word, or the bits of a number's likely value.
func (p *Profile) Add(text []byte, line, times int) uint64 {
	if v, ok := p.plainNumber(text); ok {
		return p.count(Number, v, text, line, times)
	}
	if known := p.Words.Entries[string(text)]; known != nil {
		if p.Words.Full || !p.Offered.IsZero() {
			return p.count(Word, 0, text, line, times)
		}
		p.Cells, p.Count[Word], known.Count = p.Cells+times, p.Count[Word]+times, known.Count+times
		return uint64(known.Ordinal)
	}
	f, value := p.formOf(text, line)
	return p.count(f, value, text, line, times)
}

// plainNumber converts a cell that tells nothing new about how the column is written, as most do not.
func (p *Profile) plainNumber(text []byte) (float64, bool) {
	if p.AllWords || !p.Dates.IsZero() {
		return 0, false
	}
	mark, proven := p.likelyMark()
	v, ok := cell.ParsePlain(text, mark)
	return v, ok && !math.IsInf(v, 0) && (proven || !slices.Contains(text, mark))
}

// AddNumber is [Profile.Add] for a finite number from a source with types. No decimal mark
// can change its value, and it is spelled only where its text is needed.
func (p *Profile) AddNumber(v float64, line int) uint64 {
	var text []byte
	if p.AllWords || p.IsTarget || !p.Dates.IsZero() || !p.Offered.IsZero() || p.Count[Number] == 0 {
		p.spelled = cell.AppendNumber(p.spelled[:0], v)
		text = p.spelled
	}
	if p.AllWords || !p.Dates.IsZero() {
		return p.Add(text, line, 1)
	}
	return p.count(Number, v, text, line, 1)
}

// count adds a cell of a known form. A number may lack its text; see [Profile.AddNumber].
func (p *Profile) count(f Form, value float64, text []byte, line, times int) uint64 {
	p.Cells += times
	if !p.Offered.IsZero() {
		if _, ok := p.Offered.Parse(text); ok {
			p.Patterned += times
		}
	}
	if p.Count[f] == 0 {
		p.First[f].keep(line, text)
	}
	p.Count[f] += times
	if f == Word {
		ordinal, isNew := p.Words.add(text, times, p.Limit)
		if isNew && p.Declared != nil && !p.Declared[string(text)] {
			p.Undeclared.keep(line, text)
		}
		return uint64(ordinal)
	}
	p.Unix.Add(value)
	if p.IsTarget {
		p.Labels.add(text, times, p.Limit)
		p.follow(value)
	}
	return math.Float64bits(value)
}

func (p *Profile) follow(v float64) {
	if v == math.Trunc(v) && (v > p.last || p.Cells == 1) {
		p.rises++
	}
	if v == p.last+1 {
		p.steps++
	}
	p.last = v
}

// NumbersTheRows reports whether a target's cells are whole numbers that rise in every
// row, mostly by 1. So a few rows may have been taken out.
func (p *Profile) NumbersTheRows() bool {
	return p.Cells > FewValues && p.Count[Number] == p.Cells && p.rises == p.Cells && 2*p.steps > p.Cells
}

// formOf also gives the value of a number or a quantity.
func (p *Profile) formOf(text []byte, line int) (Form, float64) {
	if p.AllWords {
		return Word, 0
	}
	if !p.Dates.IsZero() {
		if _, ok := p.Dates.Parse(text); ok {
			return Date, 0
		}
		return Word, 0
	}
	if v, ok := p.noteNumber(text, text, line); ok {
		return Number, v
	}
	if p.OnlyNumbers {
		return Word, 0
	}
	if p.noteDate(text, line) {
		return Date, 0
	}
	if number, unit := cell.CutUnit(text); len(unit) > 0 && (p.Unit == "" || p.Unit == string(unit)) {
		if v, ok := p.noteNumber(number, text, line); ok {
			if p.Unit == "" {
				p.Unit = string(unit)
			}
			return Quantity, v
		}
	}
	return Word, 0
}

// likelyMark returns the column's decimal mark so far, and whether anything
// has shown it.
func (p *Profile) likelyMark() (mark byte, proven bool) {
	switch {
	case p.Decimal != 0:
		return p.Decimal, true
	case p.Comma.Found():
		return ',', true
	}
	return '.', p.Point.Found()
}

// noteNumber converts number, which is part or all of cell, and records what
// it says about the decimal mark. In doubt it takes that for a point.
func (p *Profile) noteNumber(number, text []byte, line int) (float64, bool) {
	var withPoint, withComma float64
	var pointFits, commaFits bool
	if p.Decimal != ',' {
		withPoint, pointFits = cell.ParseNumber(number, '.')
	}
	if p.Decimal != '.' {
		withComma, commaFits = cell.ParseNumber(number, ',')
	}
	p.CommaGroups = p.CommaGroups || pointFits && bytes.IndexByte(number, ',') >= 0
	p.PointGroups = p.PointGroups || commaFits && bytes.IndexByte(number, '.') >= 0
	switch {
	case !pointFits && !commaFits:
		return 0, false
	case pointFits && math.IsInf(withPoint, 0), commaFits && math.IsInf(withComma, 0):
		p.Infinite.keep(line, text)
	case !commaFits:
		p.Point.keep(line, text)
	case !pointFits:
		p.Comma.keep(line, text)
		return withComma, true
	case withPoint != withComma:
		p.EitherMark.keep(line, text)
	}
	return withPoint, true
}

// noteDate reports whether cell fits a pattern that all earlier dates did.
func (p *Profile) noteDate(text []byte, line int) bool {
	const patience = 20 // words after which a column without dates is no longer tried
	if !cell.MayBeDate(text) || p.Count[Word] > p.Count[Date]+patience {
		return false
	}
	misfits, found, value := p.misfits, false, 0.0
	for i, pattern := range cell.CommonPatterns {
		if misfits&(1<<i) != 0 {
			continue
		}
		v, ok := pattern.Parse(text)
		if !ok {
			misfits |= 1 << i
			continue
		}
		if found && v != value {
			p.EitherOrder.keep(line, text)
		}
		found, value = true, v
	}
	if found {
		p.misfits = misfits
	}
	return found
}

// Patterns returns those of cell.CommonPatterns that fit all the dates.
func (p *Profile) Patterns() []cell.Pattern {
	var fitting []cell.Pattern
	for i, pattern := range cell.CommonPatterns {
		if p.misfits&(1<<i) == 0 {
			fitting = append(fitting, pattern)
		}
	}
	return fitting
}

// IsMixed reports whether a column has values (numbers or dates), but too many
// other cells for those to be strays: more than one, and more than one in twenty.
func (p *Profile) IsMixed() bool {
	values := p.Count[p.CommonestValue()]
	others := p.Filled() - values
	return values > 0 && p.Patterned < p.Filled() && (others >= values || others > max(1, p.Filled()/20))
}

// FewValues is the number of distinct values up to which a column is taken for
// categories or classes without much doubt.
const FewValues = 20

// LooksLikeIDs reports whether a column's words repeat too rarely for plain categories.
func (p *Profile) LooksLikeIDs() bool {
	return p.Words.Full || cell.LooksLikeIDs(p.Words.Size(), p.Count[Word])
}

// WordsAreNumbers reports whether there are words, and all are numbers with
// another decimal mark than the column was read with.
func (p *Profile) WordsAreNumbers() bool {
	for word := range p.Words.Entries {
		if !cell.IsNumber([]byte(word)) {
			return false
		}
	}
	return p.First[Word].Found() && cell.IsNumber([]byte(p.First[Word].Text))
}

// A Sample is a cell that is kept in case a message needs it. The zero value
// means that there is none.
type Sample struct {
	Line int
	Text string
}

// Found reports whether there is a cell.
func (s *Sample) Found() bool { return s.Line > 0 }

// keep stores the cell, unless an earlier one is there.
func (s *Sample) keep(line int, text []byte) {
	if !s.Found() {
		*s = Sample{line, string(text)}
	}
}
