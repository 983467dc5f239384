package series

import (
	"math"
	"slices"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/network/level"
	"github.com/golearnelm/elm/internal/survey"
)

const (
	// A row's weight halves in so many horizons of age, but the oldest keep leastRecency of it, so
	// that they can be predicted too.
	weightHalfLife, leastRecency = 6, 0.05
	// A row whose series is too short to be listed may lie very far from its parent's level.
	unlistedWeight = 0.05
)

// Departures returns rows whose targets are multiples of their levels, or differences from them.
// A multiple weighs as its level does, which keeps the Poisson and the pinball loss as they were.
// Recent rows count for more.
func (f *Found) Departures(t *level.Table, b survey.Block) survey.Block {
	b.T, b.W = dense.Clone(b.T), slices.Clone(b.W)
	usual := t.Series[0].Values[(len(t.Knots)-1-len(futureKnots))*len(t.Relative):] // of all rows, in the last bin
	for i := range b.W {
		row, targets, size := dense.Row(b.X, i), dense.Row(b.T, i), 0.0
		place := t.Find(row)
		for k, relative := range t.Relative {
			if relative {
				targets[k] /= place.Level(k)
				size += place.Level(k) / usual[k]
			} else {
				targets[k] -= place.Level(k)
				size++
			}
		}
		b.W[i] *= size / float64(len(targets))
		if age := t.Last - row[t.DateCell]; age > 0 {
			b.W[i] *= max(math.Exp2(-age/f.Horizon()/weightHalfLife), leastRecency)
		}
		if !place.Own {
			b.W[i] *= unlistedWeight
		}
	}
	return b
}
