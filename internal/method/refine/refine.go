// Package refine trains a hidden layer of ReLU neurons on tables, and prunes it.
//
//	cells → knots → look-ups → scouts → members → one layer → a path of sizes
//
// Two small networks, the scouts, train on most of the rows, one lightly and one
// heavily regularised. The rows that they leave out tell how long and how strongly
// to train, and score the result. Further members then train on all rows. The mean
// of all members' scores is one wide network, whose neurons are pruned to those that
// reproduce its scores best.
//
// Everything is one rank's program. Ranks pool their values column by column to
// place the knots, and after that they share only sums.
package refine

import (
	"context"
	"iter"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/kernel/lookup"
	"github.com/golearnelm/elm/parallel"
)

// DefaultNeurons is the size of the layer before pruning: six members. Twice as many
// take twice the time for a third of a percent less error.
const DefaultNeurons = 6 * lookup.Width

// A Column describes a cell of a row.
type Column struct {
	Name string
	// Categories is empty for a number.
	Categories []string
	Date       bool
}

// A Block is some rows. A cell is a number, the index of a category, or NaN. A
// target is a number, or for classes 1 or −1. Weights are positive.
type Block struct {
	Cells, Targets dense.Matrix
	Weights        []float64
}

// A Job is one rank's part of a fit.
type Job struct {
	Columns []Column
	// Loss is nil for numeric targets. NonNegative then tells those of them that must
	// not be predicted negative.
	Loss        Loss
	NonNegative []bool

	// Sample is a uniform sample of this rank's Rows. If it lacks some, Stream must
	// yield them all, each time that it is ranged over.
	Sample Block
	Rows   int
	Stream iter.Seq2[Block, error]
	// Teams is the number of pairs of scouts, and may be 0. Pair k leaves out the rows
	// of the sample whose element of Folds is k.
	Teams int
	Folds []int
	// Forecast tells that the rows left out are later than all others.
	Forecast bool

	// Neurons is the size of the layer, and Sizes are those to prune it to, ascending.
	Neurons int
	Sizes   []int

	Seed  int64
	Group parallel.Reducer
	// Progress may be called from any goroutine.
	Progress func(stage string, done, total int)
}

// A fit is a job under way.
type fit struct {
	Job
	ctx context.Context
	// total and sampled count the rows of all ranks, and of their samples.
	total, sampled int
	// sampleWeight is the weight of this rank's sample, and share the rank's part of the
	// weight of all rows.
	sampleWeight, share float64

	layout  *layout
	targets *targets
	sample  *rows
	result  Result
}

// Fit runs the job.
func (j Job) Fit(ctx context.Context) (*Result, error) {
	f := &fit{Job: j, ctx: ctx}
	if err := f.prepare(); err != nil {
		return nil, err
	}
	teams, err := f.scout()
	if err != nil {
		return nil, err
	}
	members, err := f.trainMembers(teams)
	if err != nil {
		return nil, err
	}
	f.result.Layer = f.newLayer(members)
	if err := f.prune(teams); err != nil {
		return nil, err
	}
	return &f.result, nil
}

// prepare finds how rows are encoded, and encodes the sample.
func (f *fit) prepare() (err error) {
	f.sampleWeight = floats.Sum(f.Sample.Weights)
	weight := f.sampleWeight * float64(f.Rows) / float64(len(f.Sample.Weights))
	sums := []float64{float64(f.Rows), float64(len(f.Sample.Weights)), weight}
	if err := f.Group.AllReduce(f.ctx, sums); err != nil {
		return err
	}
	f.total, f.sampled, f.share = int(sums[0]), int(sums[1]), weight/sums[2]
	f.targets, err = f.newTargets()
	if err != nil {
		return err
	}
	f.layout, err = f.newLayout()
	if err != nil {
		return err
	}
	f.sample = f.newRows(len(f.Sample.Weights))
	return f.sample.add(f.Sample, func(int) bool { return true })
}

// A purpose is one of the independent uses of the seed.
type purpose uint64

const (
	forPooling purpose = iota + 1
	forWeights
	forDecks
	forProbes
)

// random returns the generator for one use of the seed by one member. Only the first
// weights are the same on every rank.
func (f *fit) random(p purpose, member int) *rand.Rand {
	stream := uint64(p)<<56 | uint64(member)
	if p != forWeights {
		stream |= uint64(f.Group.Rank()) << 24
	}
	return rand.New(rand.NewPCG(uint64(f.Seed), stream*0x9e3779b97f4a7c15))
}
