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
	patterned   int    // cells that fit the date-format option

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

// observe adds a cell that comes the given number of times to c.seen.
func (t *table) observe(c *column, cell []byte, line, times int) {
	p := &c.seen
	p.cells += times
	if c.isMissing(cell, t.settings) {
		p.missing += times
		return
	}
	if t.settings.dates != "" && t.format == formatCSV {
		if _, ok := t.settings.dates.parse(cell); ok {
			p.patterned += times
		}
	}
	f := t.formOf(c, cell, line)
	if p.count[f] == 0 {
		p.first[f].keep(line, cell)
	}
	p.count[f] += times
	switch {
	case f == formWord:
		if p.words.add(cell, times, t.categoryLimit(c)) && c.declared != nil && !c.listed[string(cell)] {
			p.undeclared.keep(line, cell)
		}
	case c.role == RoleTarget:
		p.labels.add(cell, times, t.categoryLimit(c))
	}
}

func (t *table) categoryLimit(c *column) int {
	if c.isKept() && c.want == wantCategories || c.role == RoleTarget && t.settings.task == taskClassify {
		return maxForcedCategories
	}
	return maxCategories
}

func (t *table) formOf(c *column, cell []byte, line int) form {
	p := &c.seen
	switch {
	case c.want >= wantText:
		return formWord
	case c.layout != "":
		if _, ok := c.layout.parse(cell); ok {
			return formDate
		}
		return formWord
	case p.isFamiliarNumber(cell, t.decimal):
		return formNumber
	case p.words.has(cell):
		return formWord
	case p.noteNumber(cell, cell, line, t.decimal):
		return formNumber
	case t.format != formatCSV && c.want == wantNumbers:
		return formWord
	case p.noteDate(cell, line):
		return formDate
	}
	number, unit := cutUnit(cell)
	if len(unit) > 0 && (p.unit == "" || p.unit == string(unit)) && p.noteNumber(number, cell, line, t.decimal) {
		if p.unit == "" {
			p.unit = string(unit)
		}
		return formQuantity
	}
	return formWord
}

// isFamiliarNumber is the fast test for a number that tells nothing new. The
// decimal mark is 0 if it is not known.
func (p *profile) isFamiliarNumber(cell []byte, decimal byte) bool {
	mark, proven := decimal, true
	switch {
	case decimal != 0:
	case p.comma.found():
		mark = ','
	default:
		mark, proven = '.', p.point.found()
	}
	n, ok := lexNumeral(cell, mark)
	return ok && (proven || !n.marked) && n.surelyFinite()
}

// noteNumber reports whether number, which is part or all of cell, is one, and
// records what it says about the decimal mark.
func (p *profile) noteNumber(number, cell []byte, line int, decimal byte) bool {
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
		return false
	case pointFits && math.IsInf(withPoint, 0), commaFits && math.IsInf(withComma, 0):
		p.infinite.keep(line, cell)
	case !commaFits:
		p.point.keep(line, cell)
	case !pointFits:
		p.comma.keep(line, cell)
	case withPoint != withComma:
		p.eitherMark.keep(line, cell)
	}
	return true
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

// A dictionary counts distinct texts, until there are too many.
type dictionary struct {
	counts map[string]*int
	bytes  int
	full   bool
}

func (d *dictionary) has(text []byte) bool { return d.counts[string(text)] != nil }

// add counts text, and reports whether it is new. Past the limit the dictionary
// is full, and stays as it is.
func (d *dictionary) add(text []byte, times, limit int) bool {
	if d.full {
		return false
	}
	if n := d.counts[string(text)]; n != nil {
		*n += times
		return false
	}
	if d.bytes += len(text); len(d.counts) == limit || d.bytes > limit*bytesPerCategory {
		d.full = true
		return true
	}
	if d.counts == nil {
		d.counts = map[string]*int{}
	}
	d.counts[string(text)] = new(times)
	return true
}
