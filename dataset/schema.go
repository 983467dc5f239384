package dataset

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/golearnelm/elm/dataset/internal/layout"
	"github.com/golearnelm/elm/internal/data/cell"
)

// A Schema is the columns that a model was trained on, each list in the order
// of the training file.
type Schema struct {
	Features []Field
	Targets  []Field
	// Weights, if not empty, is the name or the number of a column of row weights. If the
	// file has it besides the fields, and [Ignore] does not name it, it becomes [WeightColumn].
	Weights string
	// DecimalComma is the training file's; see [Summary]. It makes "1.234" an
	// error unless the file or [Decimal] tells what that means.
	DecimalComma bool
	// Grouped tells that the training file had points or commas between thousands.
	// Where a file does not show what "1,234" means, it is then read as in training.
	Grouped bool
	// ExtraColumns tells that the training file had columns that the model does not
	// use. In a file without names, one more than the features may then be one of
	// those, and is taken for the target only if it holds the model's classes.
	ExtraColumns bool
	// NoteRows tells that the training file had rows of units or notes below its header. Such
	// rows are then skipped as they were in training.
	NoteRows bool
	// Training tells that the model is to learn from the file. That must then have the
	// targets, rows without them are skipped, and new categories get no notice.
	Training bool
}

// forTraining reports whether a file is read to train on. s may be nil.
func (s *Schema) forTraining() bool { return s == nil || s.Training }

// A Field is one column of a [Schema].
type Field struct {
	Name string
	// Categorical is false for numbers and dates.
	Categorical bool
	// Text tells that the model scores the column's texts or codes. Any number of different
	// values is then read, with no notice of those that are not among Categories.
	Text bool
	// Categories are the values that the model knows; they are optional. A cell
	// that differs from just one of them only in letter case, a final full stop
	// or the spelling of a number ("1.0" for "1") is read as that one, and so is
	// "1" or "yes" for "true". The grids have all of them, in this order.
	Categories []string
	// DateFormat is that of the training file's [Column]; it is optional. With
	// it, dates of that pattern are read as in training, and plain numbers are
	// an error unless [AsNumeric] names the column.
	DateFormat string
	// Unit is that of the training file's numbers, such as "kg"; it is optional.
	// Another unit is then an error.
	Unit string
}

func namesOf(fields []Field) []string {
	names := make([]string, len(fields))
	for i, field := range fields {
		names[i] = field.Name
	}
	return names
}

func (s *Schema) validate() error {
	if len(s.Features) == 0 {
		return errors.New("the model's schema has no features")
	}
	names := map[string]bool{}
	for _, field := range slices.Concat(s.Features, s.Targets) {
		if names[field.Name] {
			return fmt.Errorf("the model's schema has two columns called %s", cell.Quote(field.Name))
		}
		names[field.Name] = true
	}
	return nil
}

// widthInfix joins a target's position to the width of its file, as in
// "#3 of 5". It is used when the last column is left out, since no other name
// then tells a file without the target from one with it.
const widthInfix = " of "

// trainingPositions returns the index that each field had in a training file
// without a header, and that file's width. It returns nil if there are names.
func trainingPositions(fields []Field) (positions []int, width int) {
	for _, field := range fields {
		name, total, _ := strings.Cut(field.Name, widthInfix)
		number, err := strconv.Atoi(strings.TrimPrefix(name, "#"))
		if err != nil || number < 1 || name != layout.PositionName(number-1) {
			return nil, 0
		}
		stated, _ := strconv.Atoi(total)
		positions, width = append(positions, number-1), max(width, number, stated)
	}
	return positions, width
}
