package dataset

import (
	"fmt"
	"slices"

	"github.com/golearnelm/elm/dataset/internal/layout"
	"github.com/golearnelm/elm/dataset/internal/profile"
	"github.com/golearnelm/elm/internal/data/advice"
	"github.com/golearnelm/elm/internal/data/cell"
)

// A column is one column of a file: what is required of it, what its cells
// were seen to hold, and how they are therefore converted.
type column struct {
	*layout.Column
	line   func(int) string // names a line of its table
	role   Role
	reason string // why it is left out

	missing     []string     // the words of the missing option
	offered     cell.Pattern // applies if all the cells fit it
	dated       bool         // the model was trained on dates
	quantity    bool         // the numeric option names it
	trainedUnit string
	known       []string        // the model's categories
	listed      map[string]bool // those, and the declared ones

	screen *cell.Reading // by which each cell is checked, under KeepGoing, or nil

	seen        profile.Profile
	mixed       *profile.Profile // from the pass that found both words and values
	missingWord profile.Sample   // the first, such as "NA", that could be a category
	zeros       int              // the cells that a sparse row could have left out

	kind        Kind
	content     cell.Content
	decimal     byte
	unit        string
	categories  []string       // as the grids have them
	reading     cell.Reading   // goes with the grids, to a model that is fitted on them
	missingCode int            // the index of cell.Unknown in categories
	codes       map[string]int // from a cell to its index in categories
}

func newColumn(declared *layout.Column, s *settings) *column {
	c := &column{Column: declared, role: RoleFeature, missing: s.Missing, offered: s.dates}
	c.list(c.Declared)
	if c.Type == layout.Text {
		c.list([]string{cell.QuestionMark})
	}
	switch {
	case c.Opaque != "":
		c.leaveOut(c.Opaque)
	case c.Name == WeightColumn:
		c.role, c.Type = RoleWeight, layout.Numbers
	case c.Use == layout.Output:
		c.role = RoleTarget
	case c.Use == layout.Unused:
		c.leaveOut("not among the @inputs")
	case c.Use == layout.RowNames:
		c.role, c.reason = RoleRowNames, "row names"
	}
	return c
}

func (c *column) leaveOut(reason string) { c.role, c.reason = RoleLeftOut, reason }

// force sets the type of a column other than the weights, and keeps it.
func (c *column) force(w layout.Type) {
	if !c.isKept() {
		c.role, c.reason = RoleFeature, ""
	}
	if c.role != RoleWeight {
		c.Type = w
	}
}

func (c *column) isKept() bool { return c.role != RoleLeftOut && c.role != RoleRowNames }

// list marks words as categories, even those that usually mean "missing".
func (c *column) list(categories []string) {
	if c.listed == nil && categories != nil {
		c.listed = make(map[string]bool, len(categories))
	}
	for _, category := range categories {
		c.listed[category] = category != cell.Unknown
	}
}

func (c *column) isMissing(text []byte) bool {
	return len(c.missing) > 0 && cell.IsCode(c.missing, text) || cell.IsMissing(text) && (c.Type == layout.Numbers || !c.listed[string(text)])
}

// numberIn returns the i'th cell of a row, if it came as a number and is no word for a missing one.
func (c *column) numberIn(r *layout.Row, i int) (float64, bool) {
	v, ok := r.Number(i)
	return v, ok && (len(c.missing) == 0 || !cell.IsCode(c.missing, r.Text(i)))
}

// cellError reports a cell; complaint continues the sentence that the cell's
// text begins.
func (c *column) cellError(s profile.Sample, complaint string, args ...any) error {
	return fmt.Errorf("%s, %v: %s %w", c.line(s.Line), c, cell.Quote(s.Text), advice.Errorf(complaint, args...))
}

type columns []*column

func (cs columns) withRole(roles ...Role) columns {
	return slices.DeleteFunc(slices.Clone(cs), func(c *column) bool { return !slices.Contains(roles, c.role) })
}

// kept returns the columns that the grids have.
func (cs columns) kept() columns { return cs.withRole(RoleFeature, RoleTarget, RoleWeight) }

func (cs columns) names() []string {
	names := make([]string, len(cs))
	for i, c := range cs {
		names[i] = c.Name
	}
	return names
}

// String lists the first few names, for a message.
func (cs columns) String() string { return cell.QuoteList(cs.names()) }

// areMissingIn reports whether the row lacks one of the columns, or there are none.
func (cs columns) areMissingIn(r *layout.Row) bool {
	for _, c := range cs {
		if c.isMissing(r.CellOf(c.Column)) {
			return true
		}
	}
	return len(cs) == 0
}
