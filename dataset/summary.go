package dataset

import (
	"github.com/golearnelm/elm/dataset/internal/layout"
	"github.com/golearnelm/elm/internal/data/advice"
)

// WeightColumn names the numeric column that holds row weights, such as ARFF's
// instance weights. It is not a feature.
const WeightColumn = layout.WeightColumn

// A Summary describes a file.
type Summary struct {
	// Format is one of the names that [Format] takes.
	Format string
	// Rows counts the rows of data in the file.
	Rows int
	// Unlabelled counts those among them that lack a target. They are skipped,
	// except with [ForModel].
	Unlabelled int
	// Unreadable counts the rows that [KeepGoing] has kept without their cells.
	Unreadable int
	// Features counts the columns other than targets, row names and weights,
	// those left out included.
	Features int
	// Missing counts the missing cells in the features and targets.
	Missing int
	// DecimalComma tells that some numbers were read with a decimal comma.
	DecimalComma bool
	// Sparse tells that the file is LIBSVM or ARFF, has at least 100 columns, and that
	// at most a tenth of their cells are not zero. [File.Compact] and [File.CompactBatches] then
	// store only the cells that are not zero.
	Sparse bool
	// Columns lists every column, in file order.
	Columns []Column
	// Classes lists the target's classes, and is empty for regression.
	//
	// Unless [Task] says otherwise, one categorical target has classes, and so
	// has one numeric target with two whole values. More whole values that repeat
	// are a quantity if they are round, or if their rows thin out smoothly towards
	// an end, as a score's or a count's do. They are classes if their rows are about
	// even, or rise and fall at random. A name that ends in a word such as "class"
	// or "score" decides before that.
	Classes []Class
	// MultiLabel tells that each target is a label that a row has or not: because
	// [Task] says so, or because a LIBSVM file has lists of labels.
	MultiLabel bool
	// Notices are sentences for the user about what was assumed, skipped or
	// left out. They are safe to print on a terminal.
	Notices []string
}

// A Column describes one column of a file.
type Column struct {
	// Name is the column's name in the grids. It may hold any character.
	Name string
	Kind Kind
	Role Role
	// Missing counts the missing cells.
	Missing int
	// Categories counts the values of a categorical column, other than "?".
	Categories int
	// DateFormat is the pattern, in ARFF's notation, by which the dates of a
	// column in the grids were read.
	DateFormat string
	// Reason says why the column is not in the grids, and is empty if it is.
	Reason string
}

// A Class is one value of a classification target.
type Class struct {
	// Label is the category, or the number in its shortest form without an
	// exponent. It may hold any character.
	Label string
	// Rows is 0 for a class that an ARFF file declares, or a model knows, and
	// that the file does not use.
	Rows int
}

// A Kind is the type of a column's values.
type Kind string

// The kinds of column.
const (
	Numeric     Kind = "numeric"
	Date        Kind = "date" // a number in the grids
	Categorical Kind = "categorical"
	Text        Kind = "text" // categories in the grids, of which each has just those of its rows
)

// A Role is the use that is made of a column.
type Role string

// The roles of a column. The first three are in the grids.
const (
	RoleFeature  Role = "feature"
	RoleTarget   Role = "target"
	RoleWeight   Role = "weight"
	RoleLeftOut  Role = "left out"
	RoleRowNames Role = "row names"
)

func (t *table) summary() Summary {
	s := Summary{Format: t.format, Rows: t.rows, Unlabelled: t.unlabelled, Unreadable: t.unreadable, Sparse: t.isSparse(), Columns: make([]Column, 0, len(t.columns))}
	s.Classes, s.MultiLabel = append(s.Classes, t.classes...), t.multiLabel()
	s.Notices = t.notices(advice.Words{})
	for _, c := range t.columns {
		s.Columns = append(s.Columns, Column{
			Name: c.Name, Kind: c.kind, Role: c.role, Reason: c.reason,
			Missing: c.seen.Missing, Categories: c.countCategories(), DateFormat: c.Dates.String(),
		})
		s.DecimalComma = s.DecimalComma || c.decimal == ','
		switch c.role {
		case RoleFeature, RoleLeftOut:
			s.Features++
			s.Missing += c.seen.Missing
		case RoleTarget:
			s.Missing += c.seen.Missing
		}
	}
	return s
}

func (t *table) notices(words advice.Words) (sentences []string) {
	for _, note := range t.notes {
		sentences = append(sentences, words.Restate(note))
	}
	return sentences
}
