package csv

import (
	"cmp"
	"errors"
	"io"

	"github.com/golearnelm/elm/dataset/internal/layout"
	"github.com/golearnelm/elm/dataset/internal/source"
)

// A parser reads the rows of a table of known width.
type parser struct {
	splitter
	header    [][]byte // if it cannot be a row of data; joined files repeat it
	notes     *layout.Notes
	keepGoing bool

	rows, repeats       int
	hashed, firstHashed int // the rows that start with "#", and the line of the first
}

func (p *parser) Next(r *layout.Row) error {
	err := p.next(r)
	// Over several lines, a stray quote may have swallowed other rows.
	if p.keepGoing && layout.IsFault(err, p.lines) && p.lines.Number == r.Line {
		r.Fault, r.Cells = err, r.Cells[:min(len(r.Cells), p.width)]
		return nil
	}
	return err
}

func (p *parser) next(r *layout.Row) error {
	for {
		if err := p.splitter.Next(r); err != nil {
			if errors.Is(err, io.EOF) {
				p.addNotes()
			}
			return err
		}
		switch {
		case p.header != nil && sameCells(r.Cells, p.header):
			p.repeats++
		case fits(r.Cells, p.width):
			r.Cells = r.Cells[:p.width]
			p.rows++
			if isComment(r.Cells) {
				p.hashed, p.firstHashed = p.hashed+1, cmp.Or(p.firstHashed, r.Line)
			}
			return nil
		case !isRemark(r.Cells):
			return layout.WrongWidth(r, p.width, p.lines.Unterminated)
		}
	}
}

func (p *parser) addNotes() {
	if p.repeats > 0 {
		p.notes.Add("skipped %s of the header", layout.Count(p.repeats, "repeat"))
	}
	if p.hashed > 0 && p.hashed < p.rows { // If all do, the marks belong to IDs or colours.
		p.notes.Add("line %d starts with #, but has a cell for each column; such lines are read as data, not as comments", p.firstHashed)
	}
}

// A gapParser also gives the rows of nothing but separators that come before
// another row, so that predictions stay in line with their rows. In a file of one
// column, those are the blank lines.
type gapParser struct {
	parser
	ahead   layout.Row
	waiting bool // ahead has not been given yet
	noted   bool
}

func (p *gapParser) Next(r *layout.Row) error {
	if !p.waiting {
		if err := p.parser.Next(&p.ahead); err != nil {
			if p.emptyRows > 0 && p.width > 1 {
				p.notes.Add("skipped %s of nothing but separators at the end", layout.Count(p.emptyRows, "row"))
			}
			return err
		}
	}
	r.Reset(p.ahead.Line-p.emptyRows, false)
	p.waiting = p.emptyRows > 0
	if p.waiting {
		if p.width == 1 && !p.noted {
			p.noted = true
			p.notes.Add("line %d is blank; in a file of one column, such lines are read as missing values", r.Line)
		}
		p.emptyRows--
		r.Cells = append(r.Cells, make([][]byte, p.width)...)
	} else {
		r.Cells, r.Fault = append(r.Cells, p.ahead.Cells...), p.ahead.Fault
	}
	return nil
}

// isRemark is isComment for a row among the data, where "#12" may be an ID.
func isRemark(cells [][]byte) bool {
	return isComment(cells) && (len(cells) == 1 || len(cells[0]) == 1 || source.IsBlank(cells[0][1]))
}
