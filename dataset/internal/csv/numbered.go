package csv

import (
	"bytes"
	"math"

	"github.com/golearnelm/elm/internal/data/cell"
)

// isNumberedHeader recognises a row i of names that are evenly spaced numbers,
// above rows that are not: pandas' 0, 1, 2, or years, or wavelengths.
func (f *headFinder) isNumberedHeader(i int) bool {
	const witnesses = 10
	numbers := f.numbersOf(i)
	if !isProgression(numbers) || f.recurring(i) > 0 {
		return false
	}
	if len(f.rows[i].Cells[0]) == 0 && len(numbers) == f.width-1 && numbers[0] == 0 && numbers[1] == 1 {
		return true // The blank is above pandas' index.
	}
	if len(f.rows)-i <= witnesses {
		return false
	}
	fractions := false
	for k := i + 1; k <= i+witnesses; k++ {
		below := f.numbersOf(k)
		if isProgression(below) {
			return false
		}
		fractions = fractions || !cell.AllWhole(below)
	}
	// A few small whole numbers can be evenly spaced by chance.
	return len(numbers) >= 6 || cell.AllWhole(numbers) && (fractions || numbers[0] >= 1000)
}

func (f *headFinder) numbersOf(i int) []float64 {
	var numbers []float64
	for _, text := range f.aligned(i) {
		if v, ok := cell.ParsePlain(bytes.ReplaceAll(text, []byte(","), []byte(".")), '.'); ok {
			numbers = append(numbers, v)
		}
	}
	return numbers
}

// isProgression reports whether three or more numbers go in nearly equal steps.
func isProgression(numbers []float64) bool {
	for i := 2; i < len(numbers); i++ {
		step, previous := numbers[i]-numbers[i-1], numbers[i-1]-numbers[i-2]
		if math.Abs(step-previous) >= math.Abs(previous)/20 {
			return false
		}
	}
	return len(numbers) >= 3
}
