package refine

import (
	"math"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/kernel/lookup"
	"github.com/golearnelm/elm/internal/network/tabled"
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
	// Tamed tells the numeric targets that had wild values, which were drawn in.
	Tamed []bool
}

// A Layer is some members as one network, whose scores are the mean of theirs. Each has
// lookup.Width neurons in it, of which those past its width never fire.
type Layer struct {
	layout    *layout
	members   []*member
	b         dense.Matrix
	intercept []float64
}

// A Pruning is some of a layer's neurons, and their output weights.
type Pruning struct {
	// Neurons lists those that survive. B has a row for each, and a column for each output.
	Neurons   []int
	B         dense.Matrix
	Intercept []float64
}

// A Point is the layer pruned to one size. Its errors are mean squares over the outputs,
// of standardised numbers, or of expected ±1 targets.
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
		if p.Distortion <= parsimony*tolerated*least {
			return i
		}
	}
	return len(r.Path) - 1
}

func (f *fit) newLayer(members []*member) *Layer {
	outputs := members[0].outputs
	l := &Layer{f.layout, members, dense.New(len(members)*lookup.Width, outputs), make([]float64, outputs)}
	var total float64
	for _, m := range members {
		total += m.say
	}
	for i, m := range members {
		for k, weights := range m.outputRows(m.best) {
			for j, w := range weights {
				dense.Row(l.b, i*lookup.Width+j)[k] = m.say / total * float64(w)
			}
			l.intercept[k] += m.say / total * float64(*m.intercept(m.best, k))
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
		table, lane := l.members[j/lookup.Width].best, j%lookup.Width
		biases[i] = float64(table[0][lane])
		l.layout.export(dense.Row(weights, i), table, lane)
	}
	return weights, biases
}

// A Size counts a job's data, on one rank. Inputs is the number of numeric columns and
// of the others' categories. Dates counts the columns that may bring a calendar.
type Size struct{ Rows, Sample, Columns, Dates, Inputs, Outputs, Neurons, Teams float64 }

// Floats returns the memory that a fit takes beside its sample, generously, in units of
// eight bytes.
func (s Size) Floats() float64 {
	const (
		rowFloats    = lookup.Width / 2
		traineeRows  = 7 // weights, two moments, gradient, table, mean and best
		gradientRows = 2 // summed across ranks
	)
	tables := s.Columns + (dateTables-1)*s.Dates
	ramps := tables * float64(2*bins(int(s.Rows), int(s.Columns)))
	table := ramps + min(s.Inputs, s.Columns*mostCategories) + 2*s.Columns + s.Outputs
	members := math.Ceil(s.Neurons / lookup.Width)
	lists := 1.0
	if s.Sample < s.Rows {
		lists += windowSamples
	}
	if s.Dates > 0 {
		lists *= 2 // each row is there undated too
	}
	rows := lists * s.Sample * (2*tables + s.Outputs + 3 + members)
	pooled := 2 * min(s.Sample, pooledRows) * s.Columns
	pruning := (2*s.Neurons+blockRows+4*s.Outputs)*s.Neurons + 3*table*s.Neurons
	return rows + pooled + pruning + max(members, 2*s.Teams)*table*rowFloats*(traineeRows+gradientRows)
}
