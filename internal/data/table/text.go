package table

import (
	"math"
	"slices"

	"github.com/golearnelm/elm/internal/data/cell"
	"github.com/golearnelm/elm/internal/data/dense"
)

// A TextStore puts the texts of a wanted column in rows, for a model that scores them.
type TextStore struct {
	// Set stores a text in the column's own cell, and in those of its words.
	Set func(row []float64, text string)
	// The cells from Lo to Hi−1 are those of its words. They follow the cells of all columns.
	Lo, Hi int
}

// Width returns the number of cells in a row of the wanted columns.
func Width(wanted []Column) int {
	width := len(wanted)
	for _, c := range wanted {
		if c.Store != nil {
			width = max(width, c.Store.Hi)
		}
	}
	return width
}

// TextOrUnknown is [Column.Text] for any cell.
func (c Column) TextOrUnknown(v float64) string {
	if math.IsNaN(v) || c.Categorical && !(v >= 0 && v < float64(len(c.Categories))) {
		return cell.Unknown
	}
	return c.Text(v)
}

// storingTexts completes a reader of the wanted columns, which are those of from at the listed
// positions, and which leaves the cells of those with a store as they are.
func storingTexts(read Reader, from []Column, list []int, wanted []Column) Reader {
	var stored []int
	for k, c := range wanted {
		if c.Store != nil {
			stored = append(stored, k)
		}
	}
	if stored == nil {
		return read
	}
	return func(dst []float64, row int) error {
		err := read(dst, row)
		for _, k := range stored {
			wanted[k].Store.Set(dst, from[list[k]].TextOrUnknown(dst[k]))
		}
		return err
	}
}

// A View is some columns of a table, and further numeric ones after them.
type View struct {
	base   Table
	header []Column
	from   []int       // the table's column for each of the view's first ones
	codes  [][]float64 // for each of those, nil or the cell for each of the table's categories
	added  dense.Matrix
}

// NewView returns a view of a table that has no columns yet.
func NewView(t Table) *View { return &View{base: t} }

// Keep adds column j of the table, as the column c. If codes is not nil, it has the view's cell
// for each of the table's categories.
func (v *View) Keep(j int, c Column, codes []float64) {
	v.header, v.from, v.codes = append(v.header, c), append(v.from, j), append(v.codes, codes)
}

// Append adds the last columns, which are numbers.
func (v *View) Append(names []string, cells dense.Matrix) {
	for _, name := range names {
		v.header = append(v.header, Column{Name: name})
	}
	v.added = cells
}

// Columns implements Table.
func (v *View) Columns() []Column { return v.header }

// Rows implements Table.
func (v *View) Rows() int { return v.base.Rows() }

// Reader implements Table.
func (v *View) Reader(columns []int) (Reader, error) {
	// An added column reads the table's first one too, which keeps each cell in its place.
	own := slices.Clone(columns)
	for k, j := range columns {
		own[k] = 0
		if j < len(v.from) {
			own[k] = v.from[j]
		}
	}
	read, err := v.base.Reader(own)
	return func(dst []float64, row int) error {
		err := read(dst, row)
		for k, j := range columns {
			switch {
			case j >= len(v.from):
				dst[k] = dense.Row(v.added, row)[j-len(v.from)]
			case v.codes[j] == nil:
			case dst[k] >= 0 && dst[k] < float64(len(v.codes[j])):
				dst[k] = v.codes[j][int(dst[k])]
			default:
				dst[k] = math.NaN()
			}
		}
		return err
	}, err
}

// A TextModel is a trained model, as far as it reads texts.
type TextModel interface {
	Scored(feature int) bool
	WordCells(feature int) (lo, hi int)
	SetText(row []float64, feature int, text string) error
}

// StoreOf returns the store of a model's categorical feature, or nil if it is not scored.
func StoreOf(m TextModel, feature int) *TextStore {
	if !m.Scored(feature) {
		return nil
	}
	lo, hi := m.WordCells(feature)
	return &TextStore{func(row []float64, text string) { dense.Must(m.SetText(row, feature, text)) }, lo, hi}
}
