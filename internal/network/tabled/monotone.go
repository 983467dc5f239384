package tabled

import "github.com/golearnelm/elm/internal/kernel/lookup"

// Interpolation between two rows of a table is monotone only to within the rounding of float32.
// So the table of a monotone feature holds the steps from knot to knot, and a number adds up all
// the steps below it, and a part of the next. Each of those sums is monotone as it is rounded.

// toSteps turns the tables of the monotone features into steps.
func (n *Network) toSteps() {
	for _, t := range n.encoder.numeric {
		if !n.encoder.features[t.cell].Monotone {
			continue
		}
		if n.firstStep == nil {
			n.firstStep = make([]uint32, 1+n.encoder.inputs)
		}
		for row := t.missing - 1; row >= t.first; row-- {
			n.firstStep[row] = t.first
			for _, table := range n.blocks {
				for j := 0; j < lookup.Width && row > t.first; j++ {
					table[row][j] -= table[row-1][j]
				}
			}
		}
	}
}

// appendSteps appends a row's look-ups to dst, as the tables of steps need them.
func (n *Network) appendSteps(dst, entries []lookup.Entry) []lookup.Entry {
	for i, e := range entries {
		first := n.firstStep[e.Row]
		if first == 0 || i > 0 && n.firstStep[entries[i-1].Row] == first { // no step, or the part of the next
			dst = append(dst, e)
			continue
		}
		for row := first; row <= e.Row; row++ {
			dst = append(dst, lookup.Entry{Row: row, Weight: 1})
		}
	}
	return dst
}
