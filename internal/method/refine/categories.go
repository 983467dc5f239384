package refine

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/data/cell"
	"github.com/golearnelm/elm/internal/network/tabled"
	"github.com/golearnelm/elm/internal/survey"
)

// mostCategories bounds the flags of one column, since a step costs in proportion to the inputs.
const mostCategories = 1024

// addCategories is the encoding of a categorical column: a flag for each common category.
func (b *builder) addCategories(c Column, d survey.Distribution) []tabled.Table {
	if len(c.Categories) == 0 {
		return nil
	}
	counts, missing, blank := slices.Clone(d.Counts), d.Missing, cell.MissingIndex(c.Categories)
	if blank >= 0 {
		counts[blank], missing = counts[blank]+missing, 0
	}
	first, knots := len(b.rowOf), commonest(counts, mostCategories)
	shares := make([]float64, len(knots))
	for k, category := range knots {
		shares[k] = counts[int(category)] / b.rows
		var row uint32
		if implied := len(counts) <= 2 && int(category) == floats.MaxIdx(counts); !implied {
			row = b.addFlag(shares[k])
		}
		b.rowOf = append(b.rowOf, row)
	}
	switch k := slices.Index(knots, float64(blank)); {
	case k >= 0:
		b.rowOf = append(b.rowOf, b.rowOf[first+k])
	case !b.addMissing(missing) && blank < 0:
		b.unseen = append(b.unseen, unseen{len(b.rowOf) - 1, shares})
	}
	return []tabled.Table{{Knots: knots}}
}

// commonest returns, in ascending order, the indexes of the most frequent categories:
// at most so many, each with at least two rows.
func commonest(counts []float64, limit int) []float64 {
	var kept []float64
	for category, count := range counts {
		if count >= 2 {
			kept = append(kept, float64(category))
		}
	}
	slices.SortStableFunc(kept, func(a, b float64) int { return cmp.Compare(counts[int(b)], counts[int(a)]) })
	kept = kept[:min(len(kept), limit)]
	slices.Sort(kept)
	return kept
}
