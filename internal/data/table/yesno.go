package table

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/golearnelm/elm/internal/data/cell"
)

// SelectSigns is [Select] for wanted columns of which the first few hold labels. Their
// cells become 1 for yes, −1 for no, or NaN.
func SelectSigns(t Table, wanted []Column, labels int) (Reader, error) {
	if labels == 0 {
		return Select(t, wanted)
	}
	own := make(map[string]Column)
	for _, c := range t.Columns() {
		if c.Categorical {
			own[c.Name] = c
		}
	}
	columns, signs := slices.Clone(wanted), make([][]float64, labels)
	for k, want := range wanted[:labels] {
		columns[k] = Column{Name: want.Name}
		if c, ok := own[want.Name]; ok {
			columns[k], signs[k] = c, signsOf(c.Categories)
		}
	}
	read, err := Select(t, columns)
	return func(dst []float64, row int) error {
		if err := read(dst, row); err != nil {
			return err
		}
		for k, v := range dst[:labels] {
			switch {
			case math.IsNaN(v):
			case columns[k].Categorical:
				dst[k] = signs[k][int(v)]
			case v == 0:
				dst[k] = -1
			case math.Abs(v) != 1:
				dst[k] = 0
			}
			if dst[k] == 0 {
				return fmt.Errorf("row %d, column %q: with several class columns, each must be yes or no, true or false, or 1 or 0, not %s",
					row+1, columns[k].Name, strconv.Quote(columns[k].Text(v)))
			}
		}
		return nil
	}, err
}

// signsOf gives 0 to a category that is neither yes, no nor missing.
func signsOf(categories []string) []float64 {
	signs := make([]float64, len(categories))
	for i, text := range categories {
		switch yes, ok := cell.IsYes(text); {
		case yes:
			signs[i] = 1
		case ok:
			signs[i] = -1
		case cell.IsMissing([]byte(text)):
			signs[i] = math.NaN()
		}
	}
	return signs
}
