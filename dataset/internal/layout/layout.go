// Package layout is what the file formats have in common: the reader of a format
// turns the head of a file into a [Layout], which then gives its rows.
package layout

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/golearnelm/elm/dataset/internal/source"
	"github.com/golearnelm/elm/internal/data/advice"
	"github.com/golearnelm/elm/internal/data/cell"
)

// MaxColumns bounds the columns of a file, and the highest LIBSVM index.
const MaxColumns = 250_000

// WeightColumn names the column of row weights.
const WeightColumn = "(weight)"

// ErrNoRows is the error for a file of nothing but a head.
var ErrNoRows = errors.New("the file has no rows of data")

// ErrChanged is the error for rows that are not what an earlier pass found.
var ErrChanged = errors.New("the file changed after it was opened")

// A Reader reads the head of a file of one format.
type Reader func(context.Context, *source.File, Hints) (*Layout, error)

// Hints are what the options and the model tell about a file beforehand.
type Hints struct {
	Skip               int   // lines
	Separator, Decimal byte  // 0 to find them
	Header             *bool // nil to find out
	Indexes            int   // the highest LIBSVM index, or 0 to find it
	FirstIndex         *int  // the lowest, or nil
	UsedIndexes        bool  // LIBSVM indexes that are not used need no column
	Missing            []string
	Sheet              string // of a workbook
	MaxMemory          int64
	MultiLabel         bool // the task
	KeepGoing          bool // a malformed row has a Fault, and is no error
	SeveralColumns     bool // an option names a column other than a feature

	Features     []string        // of the model, or nil for a training file
	Targets      []string        // of the model
	Positional   bool            // the model's training file had no header
	DecimalComma bool            // that file had decimal commas
	NoteRows     bool            // and rows of units or notes below its header
	Percentages  bool            // it had numbers with the unit %
	Categories   map[string]bool // of all the model's columns
}

// A Layout is what the head of a file says about its rows.
type Layout struct {
	Columns    []*Column
	Weighted   bool // the last column is added, for weights that rows may have
	Thinned    bool // some LIBSVM indexes have no column
	Named      bool // the file names its columns
	NoteRows   bool // rows of units or notes below those names are skipped
	MultiLabel bool // its rows have lists of labels, each of which is an output column
	Separator  byte // of a CSV file, and 0 for the other formats
	Decimal    byte // 0 if the cells must tell
	Spare      int  // blank cells after the last column
	DataAfter  int  // the line after which the rows start
	Notes      Notes
	// NewParser starts a pass. The parser may add notes on what it passed over.
	NewParser func(*source.Lines, *Notes) Parser
	// Pass stands in for NewParser where the rows are not the lines of the file.
	Pass func(ctx context.Context, visit func(*Row) error) (Ending, error)
	// KeepGoing makes a Fault of each error of the parser, whose rows must be single lines.
	KeepGoing bool
	Rows      int // if that is known before a pass, or else 0
}

// A Parser reads the rows of one format.
type Parser interface {
	// Next reads a row into r, or returns io.EOF. The cells are valid until the
	// next call.
	Next(r *Row) error
}

// A Column is a column as its file declares it.
type Column struct {
	Index    int
	Name     string
	Use      Use
	Type     Type
	Omitted  []byte       // the cell that a sparse row leaves out
	Declared []string     // the values of a nominal attribute
	Dates    cell.Pattern // of a date attribute
	Instants bool         // its times have no zone of their own, so their hours are those of UTC
	Quoted   bool         // it is a struct's field of strings
	Opaque   string       // what the column is, such as "nested", if its cells cannot be read
}

// Nested is [Column.Opaque] for lists, maps and records.
const Nested = "nested"

// A Use is what a file says that a column is for.
type Use int

// The uses.
const (
	Input Use = iota
	Output
	Unused
	RowNames
)

// A Type is what a column's cells are required to be.
type Type int

// The types.
const (
	Anything   Type = iota
	Numbers         // or dates
	Text            // categories, unless they are IDs or free text
	Categories      // however many there are
)

// String names the column for a message.
func (c *Column) String() string {
	if c.Name == PositionName(c.Index) {
		return fmt.Sprint("column ", c.Index+1)
	}
	return fmt.Sprintf("column %d (%s)", c.Index+1, cell.Quote(c.Name))
}

// PositionName is the name of a column that has none.
func PositionName(index int) string { return "#" + strconv.Itoa(index+1) }

// Add appends a column, whose name may be empty.
func (l *Layout) Add(name string) *Column {
	c := &Column{Index: len(l.Columns), Name: cmp.Or(norm.NFC.String(name), PositionName(len(l.Columns)))}
	l.Columns = append(l.Columns, c)
	return c
}

// AddNamed adds the columns of a table that has names.
func (l *Layout) AddNamed(names []string) error {
	if len(names) > MaxColumns {
		return fmt.Errorf("there are %d columns, over the limit of %d", len(names), MaxColumns)
	}
	if len(names) == 0 {
		return errors.New("there are no columns")
	}
	for _, name := range names {
		l.Add(strings.Join(strings.Fields(strings.ToValidUTF8(name, "\ufffd")), " "))
	}
	// R and pandas write row names without a heading; pandas reads that back as "Unnamed: 0".
	if names[0] == "" || names[0] == "Unnamed: 0" {
		l.Columns[0].Use = RowNames
	}
	l.Named = true
	l.MakeNamesUnique()
	return nil
}

// MakeNamesUnique numbers the second and later columns of one name.
func (l *Layout) MakeNamesUnique() {
	taken, uses := map[string]bool{}, map[string]int{}
	for _, c := range l.Columns {
		taken[c.Name] = true
	}
	var renamed []string
	for _, c := range l.Columns {
		name := c.Name
		uses[name]++
		if uses[name] == 1 {
			continue
		}
		for n := uses[name]; taken[c.Name]; n++ {
			c.Name, uses[name] = fmt.Sprintf("%s (%d)", name, n), n
		}
		taken[c.Name], renamed = true, append(renamed, c.String())
	}
	if len(renamed) > 0 {
		l.Notes.Add("renamed %s whose name was taken, first %s", Count(len(renamed), "column"), renamed[0])
	}
}

// An Ending is what a pass knows after the last row.
type Ending struct {
	Notes        Notes
	Unterminated int // the number of the last line, if that has no line end
}

// EachRow passes over the rows until visit fails.
func (l *Layout) EachRow(ctx context.Context, file *source.File, visit func(*Row) error) (end Ending, err error) {
	if l.Pass != nil {
		return l.Pass(ctx, visit)
	}
	lines, err := file.Pass(ctx, l.DataAfter)
	if err != nil {
		return end, err
	}
	parser := l.NewParser(lines, &end.Notes)
	var r Row
	for err == nil {
		err = parser.Next(&r)
		if l.KeepGoing && IsFault(err, lines) {
			r.Reset(lines.Number, true)
			r.Fault, err = err, nil
		}
		if err == nil {
			err = visit(&r)
		}
	}
	if lines.Unterminated {
		end.Unterminated = lines.Number
	}
	if lines.FirstRecoded > 0 {
		end.Notes.Add("line %d is not UTF-8, and such lines are read as Windows-1252; %v names another", lines.FirstRecoded, advice.Option("encoding"))
	}
	return end, source.IgnoreEOF(err)
}

// IsFault reports whether a parser's error is about the last line alone.
func IsFault(err error, lines *source.Lines) bool {
	return source.IgnoreEOF(err) != nil && !lines.Failed() && !errors.Is(err, ErrChanged)
}

// Notes tell the user what was assumed, skipped or left out.
type Notes []*advice.Message

// Add appends a note; see [advice.Notef].
func (n *Notes) Add(format string, args ...any) { *n = append(*n, advice.Notef(format, args...)) }
