package refine

import (
	"math"
	"slices"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/kernel/lookup"
	"github.com/golearnelm/elm/internal/method/trainer"
	"github.com/golearnelm/elm/internal/network/direct"
	"github.com/golearnelm/elm/internal/network/tabled"
	"github.com/golearnelm/elm/internal/objective"
)

// A Result is a trained layer, and its prunings. It is the same on every rank, but
// for the held-out rows.
type Result struct {
	Layer *Layer
	// Path has a point for each of the job's sizes, up to the first that keeps every
	// useful neuron.
	Path []Point
	// Held lists the rows of the sample that scouts left out.
	Held []int
	// Steps is the number of steps that a member took on all rows.
	Steps int
	// Objective is the job's, in the units that were trained on.
	Objective *objective.Scaled
}

// A Layer is some members as one network, whose scores are the mean of theirs. Each has
// lookup.Width neurons in it, of which those past its width never fire.
type Layer struct {
	layout    *layout
	members   []trainer.Member
	b         dense.Matrix
	intercept []float64
	// Links, if not nil, add to the scores of every pruning, in the units of the job.
	Links *direct.Links
}

// A Pruning is some of a layer's neurons, and their output weights.
type Pruning struct {
	// Neurons lists those that survive. B has a row for each, and a column for each output.
	Neurons   []int
	B         dense.Matrix
	Intercept []float64
}

// A Point is the layer pruned to one size. Its errors are the objective's mean values over the
// outputs, in the units of training, or for classes in those of ±1 targets.
type Point struct {
	Pruning
	// Distortion estimates how far pruning moves the predictions.
	Distortion float64
	// HeldScores are the scores of this rank's held-out rows from the scouts' own neurons,
	// pruned to this size, and Loss is their error on all ranks.
	HeldScores dense.Matrix
	Loss       float64
}

// tolerated is the distortion that a parsimony of 1 accepts, as a share of the least
// held-out loss. It keeps about a hundred neurons, for a tenth of a percent of error.
const tolerated = 0.006

// Choose returns the index of the smallest point whose distortion is tolerated. That is
// far steadier than a choice by the held-out losses, which differ by less than their noise.
func (r *Result) Choose(parsimony float64) int {
	least := math.Inf(1)
	for _, p := range r.Path {
		least = min(least, p.Loss)
	}
	for i, p := range r.Path {
		if p.Distortion <= parsimony*tolerated*r.Objective.Noise(least) {
			return i
		}
	}
	return len(r.Path) - 1
}

// newLayer returns the weighted mean of some scouts, and of members that had all rows.
func (f *fit) newLayer(scouts, later []trainer.Member) *Layer {
	members, outputs := slices.Concat(scouts, later), len(f.Objective.Outputs)
	l := &Layer{layout: f.layout, members: members, b: dense.New(len(members)*lookup.Width, outputs), intercept: make([]float64, outputs)}
	total := float64(len(scouts)) + f.Constants.LaterWeight*float64(len(later))
	for i, m := range members {
		share := 1 / total
		if i >= len(scouts) {
			share = f.Constants.LaterWeight / total
		}
		for k, weights := range m.Outputs() {
			for j, w := range weights {
				dense.Row(l.b, i*lookup.Width+j)[k] = share * float64(w)
			}
			l.intercept[k] += share * float64(*m.Intercept(k))
		}
	}
	return l
}

// Features says how cells become the layer's inputs. The caller must not change them.
func (l *Layer) Features() []tabled.Feature { return l.layout.encoder.Features() }

// Typical returns a row of medians and commonest categories. The caller must not change it.
func (l *Layer) Typical() []float64 { return l.layout.typical }

// Weights returns the input weights of the listed neurons, with a row for each and a
// column for each row of the features' tables, and their biases.
func (l *Layer) Weights(neurons []int) (weights dense.Matrix, biases []float64) {
	weights, biases = dense.New(len(neurons), l.layout.encoder.Inputs()), make([]float64, len(neurons))
	for i, j := range neurons {
		table, lane := l.members[j/lookup.Width].Table, j%lookup.Width
		biases[i] = float64(table[0][lane])
		l.layout.export(dense.Row(weights, i), table, lane)
	}
	return weights, biases
}
