// Package trainer trains small networks of ReLU neurons, the members, on rows that are
// look-ups in a table of weights. The refined layer is several members, and the layer beside
// direct links is one.
//
// Two members, the scouts, first train without some of the rows, one lightly and one heavily
// regularised. That trial tells how long and how strongly to train those that have all rows.
//
// Everything is one rank's program.
package trainer

import (
	"math/rand/v2"

	"github.com/golearnelm/elm/internal/kernel/lookup"
	"github.com/golearnelm/elm/internal/method/tuning"
	"github.com/golearnelm/elm/internal/objective"
	"github.com/golearnelm/elm/internal/survey"
)

// A Problem is what all members of a layer train on.
type Problem struct {
	*survey.Pool
	Objective *objective.Scaled
	Layout    *Layout
	// Data has the pool's sample as look-ups.
	Data      *Rows
	Constants tuning.Constants
}

// A Layout is the inputs that a member trains, each of which has a row in the member's
// table. Input 0 is the bias.
type Layout struct {
	Inputs []lookup.Input
	Runs   []Run
	// Variance is the sum of the variances of the flags and the trends.
	Variance float64

	directions []Direction // of the inputs, up to the last that has one
}

// A Run is inputs Lo to Hi-1: either flags, or a trend and its ramps.
type Run struct {
	Lo, Hi int
	Ramps  bool
}

// NewLayout returns the layout of a bias alone.
func NewLayout() *Layout { return &Layout{Inputs: []lookup.Input{{Scale: 1, Gain: 1}}} }

// AddFlag adds an input with weights of its own, and returns its row.
func (l *Layout) AddFlag(mean, variance float64) uint32 {
	row, last := len(l.Inputs), len(l.Runs)-1
	l.Inputs = append(l.Inputs, lookup.Input{Scale: 1, Mean: float32(mean), Gain: 1})
	l.Variance += variance
	if last >= 0 && !l.Runs[last].Ramps {
		l.Runs[last].Hi++
	} else {
		l.Runs = append(l.Runs, Run{Lo: row, Hi: row + 1})
	}
	return uint32(row)
}

// A Purpose is one of the independent uses of the seed.
type Purpose uint64

// The uses of the seed.
const (
	forWeights Purpose = iota + 2
	forSamplers
	ForProbes
)

// Random returns the generator for one use of the seed by one member. Only the first
// weights are the same on every rank.
func (p *Problem) Random(purpose Purpose, member int) *rand.Rand {
	stream := uint64(purpose)<<56 | uint64(member)
	if purpose != forWeights {
		stream |= uint64(p.Group.Rank()) << 24
	}
	return survey.Random(p.Seed, survey.Purpose(stream))
}

// TableFloats is the memory that a member in training takes for each row of its table, in
// units of eight bytes.
const TableFloats = lookup.Width / 2 * (7 + 2) // weights, two moments, gradient, table, mean and best; the ranks' sum
