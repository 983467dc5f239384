package dataset

import (
	"bytes"
	"math"
)

// A form is what one cell looks like.
type form int

const (
	formNumber   form = iota
	formQuantity      // a number with the column's unit
	formDate
	formWord
	forms
)

// A profile sums up the cells of a column, in bounded memory.
type profile struct {
	cells, missing int
	count          [forms]int
	first          [forms]sample

	words  dictionary
	labels dictionary // a target's cells of the other forms

	// The first numbers that need a decimal point, that need a decimal comma,
	// that have another value with each, and that are infinite.
	point, comma, eitherMark, infinite sample
	unit                               string

	notLayouts  uint32 // a bit for each of commonDates that a date did not fit
	eitherOrder sample // the first date that has another value in two layouts
	patterned   int    // cells that fit the offered date pattern

	undeclared sample // the first value that a nominal attribute does not list
}

func (p *profile) filled() int { return p.cells - p.missing }

// commonestValue returns the most frequent form other than formWord.
func (p *profile) commonestValue() form {
	best := formNumber
	for f := range formWord {
		if p.count[f] > p.count[best] {
			best = f
		}
	}
	return best
}

// firstOtherThan returns the earliest cell of another form.
func (p *profile) firstOtherThan(usual form) sample {
	var first sample
	for f, cell := range p.first {
		if form(f) != usual && cell.found() && (!first.found() || cell.line < first.line) {
			first = cell
		}
	}
	return first
}

// observe adds a cell that comes the given number of times to c.seen, and
// returns it as a draft holds it.
func (t *table) observe(c *column, cell []byte, line, times int) uint64 {
	p := &c.seen
	p.cells += times
	if c.isMissing(cell, t.settings) {
		p.missing += times
		return missingCell
	}
	if c.offered.layout != "" && t.format == formatCSV {
		if _, ok := c.offered.layout.parse(cell); ok {
			p.patterned += times
		}
	}
	f, value := t.formOf(c, cell, line)
	if p.count[f] == 0 {
		p.first[f].keep(line, cell)
	}
	p.count[f] += times
	if f == formWord {
		ordinal, isNew := p.words.add(cell, times, t.categoryLimit(c))
		if isNew && c.declared != nil && !c.listed[string(cell)] {
			p.undeclared.keep(line, cell)
		}
		return uint64(ordinal)
	}
	if c.role == RoleTarget {
		p.labels.add(cell, times, t.categoryLimit(c))
	}
	return math.Float64bits(value)
}

func (t *table) categoryLimit(c *column) int {
	if c.isKept() && c.want == wantCategories || c.role == RoleTarget && t.settings.task == taskClassify {
		return maxForcedCategories
	}
	return maxCategories
}

// formOf also gives the value of a number or a quantity, if there is a draft.
func (t *table) formOf(c *column, cell []byte, line int) (form, float64) {
	p := &c.seen
	if c.want >= wantText {
		return formWord, 0
	}
	if c.dates.layout != "" {
		if _, ok := c.dates.layout.parse(cell); ok {
			return formDate, 0
		}
		return formWord, 0
	}

	// Most cells are plain numbers that tell nothing new about the column.
	mark, proven := p.likelyMark(t.decimal)
	if n, ok := lexNumeral(cell, mark); ok && (proven || !n.marked) && n.surelyFinite() {
		if t.draft == nil {
			return formNumber, 0
		}
		return formNumber, n.value(cell, mark)
	}

	if p.words.has(cell) {
		return formWord, 0
	}
	if v, ok := p.noteNumber(cell, cell, line, t.decimal); ok {
		return formNumber, v
	}
	if t.format != formatCSV && c.want == wantNumbers {
		return formWord, 0
	}
	if p.noteDate(cell, line) {
		return formDate, 0
	}
	if number, unit := cutUnit(cell); len(unit) > 0 && (p.unit == "" || p.unit == string(unit)) {
		if v, ok := p.noteNumber(number, cell, line, t.decimal); ok {
			if p.unit == "" {
				p.unit = string(unit)
			}
			return formQuantity, v
		}
	}
	return formWord, 0
}

// likelyMark returns the column's decimal mark so far, given the file's or 0,
// and whether anything has shown it.
func (p *profile) likelyMark(decimal byte) (mark byte, proven bool) {
	switch {
	case decimal != 0:
		return decimal, true
	case p.comma.found():
		return ',', true
	}
	return '.', p.point.found()
}

// noteNumber converts number, which is part or all of cell, and records what
// it says about the decimal mark. In doubt it takes that for a point.
func (p *profile) noteNumber(number, cell []byte, line int, decimal byte) (float64, bool) {
	var withPoint, withComma float64
	var pointFits, commaFits bool
	if decimal != ',' {
		withPoint, pointFits = parseNumber(number, '.')
	}
	if decimal != '.' {
		withComma, commaFits = parseNumber(number, ',')
	}
	switch {
	case !pointFits && !commaFits:
		return 0, false
	case pointFits && math.IsInf(withPoint, 0), commaFits && math.IsInf(withComma, 0):
		p.infinite.keep(line, cell)
	case !commaFits:
		p.point.keep(line, cell)
	case !pointFits:
		p.comma.keep(line, cell)
		return withComma, true
	case withPoint != withComma:
		p.eitherMark.keep(line, cell)
	}
	return withPoint, true
}

// noteDate reports whether cell fits a layout that all earlier dates did.
func (p *profile) noteDate(cell []byte, line int) bool {
	const patience = 20 // words after which a column without dates is no longer tried
	if !mayBeDate(cell) || p.count[formWord] > p.count[formDate]+patience || !bytes.ContainsAny(cell, "-/. ") {
		return false
	}
	misfits, found, value := p.notLayouts, false, 0.0
	for i, layout := range commonDates {
		if misfits&(1<<i) != 0 {
			continue
		}
		v, ok := layout.parse(cell)
		if !ok {
			misfits |= 1 << i
			continue
		}
		if found && v != value {
			p.eitherOrder.keep(line, cell)
		}
		found, value = true, v
	}
	if found {
		p.notLayouts = misfits
	}
	return found
}

// layouts returns those of commonDates that fit all the dates.
func (p *profile) layouts() []dateLayout {
	var fitting []dateLayout
	for i, layout := range commonDates {
		if p.notLayouts&(1<<i) == 0 {
			fitting = append(fitting, layout)
		}
	}
	return fitting
}
