package refine

import "slices"

// A stray is a row on which links pass a bound, as a wild cell makes them do. What they leave of
// its target can be hundreds of times the usual, so that a single one decides a sum of squares.

// isStray reports whether a row of cells is one.
func (l *Links) isStray(cells []float64) bool {
	if l.Lacking(cells) >= 0 {
		return false
	}
	for output := range l.Low {
		if sum := l.Sum(output, cells); sum < l.Low[output] || sum > l.High[output] {
			return true
		}
	}
	return false
}

// heldWithoutStrays returns the places, among all trials' held-out rows, of those that are no
// strays of their own trial's links.
func (f *fit) heldWithoutStrays(links []*Links) (places []int) {
	first := 0
	for k, t := range f.trials {
		for i, row := range t.Held {
			if !links[k].isStray(f.cells(row)) {
				places = append(places, first+i)
			}
		}
		first += len(t.Held)
	}
	return places
}

// findSlip notes the stray of the fit's links, if all ranks have only one. The layer learns to
// correct strays that recur, but a lone one only bends it for that row's neighbours.
func (f *fit) findSlip() error {
	if f.Objective.KeepsTotals { // all other rows would make up for the stray's error
		return nil
	}
	strays := f.Data.Where(func(i int) bool { return f.links.isStray(f.cells(int32(i))) })
	count := []float64{float64(len(strays) / f.layout.copies())}
	err := f.Sum(count)
	if count[0] == 1 {
		f.slip = slices.Clone(strays)
	}
	return err
}

// learnable removes the slip from a list of rows.
func (f *fit) learnable(list []int32) []int32 {
	return slices.DeleteFunc(list, func(row int32) bool { return slices.Contains(f.slip, row) })
}
