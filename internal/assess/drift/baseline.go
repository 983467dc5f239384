package drift

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/wire"
)

// A Baseline has the bins of a model's features, and of its predictions.
type Baseline struct {
	// Rows is the number that were counted.
	Rows int
	// Features has an element for each, in order. Predictions has none; or one, of the classes,
	// if there are more than two; or else one for each score.
	Features, Predictions []Bins
}

// IsZero reports whether there is no baseline.
func (b *Baseline) IsZero() bool { return b.Rows == 0 && len(b.Features)+len(b.Predictions) == 0 }

// Columns returns the bins of the features, and then of the predictions.
func (b *Baseline) Columns() (all []*Bins) {
	for _, list := range [][]Bins{b.Features, b.Predictions} {
		for j := range list {
			all = append(all, &list[j])
		}
	}
	return all
}

// Clone returns a deep copy.
func (b Baseline) Clone() Baseline {
	b.Features, b.Predictions = slices.Clone(b.Features), slices.Clone(b.Predictions)
	for _, c := range b.Columns() {
		c.Cuts, c.Listed, c.Counts = slices.Clone(c.Cuts), slices.Clone(c.Listed), slices.Clone(c.Counts)
	}
	return b
}

// Empty returns the same bins without any rows.
func (b Baseline) Empty() Baseline {
	empty := Baseline{Features: slices.Clone(b.Features), Predictions: slices.Clone(b.Predictions)}
	for _, c := range empty.Columns() {
		*c = c.Empty()
	}
	return empty
}

// Predicted returns the cells that a row's scores give the bins of the predictions. It
// overwrites the scores.
func Predicted(scores []float64, classes int) []float64 {
	if classes > 2 {
		return append(scores[:0], float64(floats.MaxIdx(scores)))
	}
	return scores
}

// Counts returns the address of every count.
func (b *Baseline) Counts() (all []*float64) {
	for _, c := range b.Columns() {
		all = append(all, &c.Blank, &c.Unseen)
		for i := range c.Counts {
			all = append(all, &c.Counts[i])
		}
	}
	return all
}

// Check returns an error unless the bins are well formed, and the counts whole.
func (b *Baseline) Check() error {
	valid := b.Rows >= 0
	for _, c := range b.Columns() {
		valid = valid && c.Categories >= 0 && len(c.Counts) == len(c.Cuts)+len(c.Listed)+1 && (c.Categories == 0 || len(c.Cuts) == 0) &&
			slices.IsSorted(c.Cuts) && dense.Finite(c.Cuts) && slices.IsSorted(c.Listed) &&
			!slices.ContainsFunc(c.Listed, func(k int) bool { return k < 0 || k >= c.Categories })
	}
	if !valid || slices.ContainsFunc(b.Counts(), func(n *float64) bool { return *n < 0 || *n > math.MaxInt32 || *n != math.Trunc(*n) }) {
		return errors.New("the baseline's bins are malformed")
	}
	return nil
}

// Layout visits a baseline whose counts are whole. It is part of the file formats.
func (b *Baseline) Layout(c *wire.Codec) {
	count := func(v *float64) {
		n := int(*v)
		c.Int(&n)
		if c.Reading() {
			*v = float64(n)
		}
	}
	c.Int(&b.Rows)
	for _, list := range []*[]Bins{&b.Features, &b.Predictions} {
		const leastBytes = 7
		wire.List(c, list, leastBytes, func(bins *Bins) {
			c.Int(&bins.Categories)
			blank := bins.BlankCategory + 1
			c.Int(&blank)
			if c.Reading() {
				bins.BlankCategory = blank - 1
			}
			c.Floats(&bins.Cuts)
			c.Ints(&bins.Listed)
			wire.List(c, &bins.Counts, 1, count)
			count(&bins.Blank)
			count(&bins.Unseen)
		})
	}
}
