package refine

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/method/trainer"
)

// A monotoneTable is so many of the encoder's rows, for the knots of a column with a direction.
type monotoneTable struct {
	first, knots int
	direction    trainer.Direction
}

// level undoes the rounding by which a mean of monotone tables may step the wrong way. The
// weights are those of a neuron in the given lane, for the encoder's rows from 1 on.
func (t monotoneTable) level(weights []float64, lane int) {
	sign, weights := float64(t.direction)*float64(trainer.NeuronSign(lane)), weights[t.first-1:][:t.knots]
	for k := 1; k < len(weights); k++ {
		if sign*weights[k] < sign*weights[k-1] {
			weights[k] = weights[k-1]
		}
	}
}

// A signedSelection prunes a monotone layer, whose output weights must keep their neurons' signs.
// It selects for each output by itself, as in the NNLS of Lawson and Hanson, "Solving Least
// Squares Problems". The neurons that survive are those that any output has.
type signedSelection struct {
	outputs []*selection
	// weights has each output's last weights that had the right signs, for all neurons.
	weights dense.Matrix
}

// newSignedSelection takes what newSelection does.
func newSignedSelection(moments, b dense.Matrix, intercept []float64) *signedSelection {
	s, signs := &signedSelection{weights: dense.New(b.Cols, b.Rows)}, make([]float64, b.Rows)
	for j := range signs {
		signs[j] = float64(trainer.NeuronSign(j))
	}
	for k := range b.Cols {
		output := newSelection(dense.Clone(moments), dense.Clone(dense.Columns(b, k, k+1)), intercept[k:k+1])
		output.Signs = signs
		s.outputs = append(s.outputs, output)
	}
	return s
}

// chosen lists the neurons of all outputs.
func (s *signedSelection) chosen() (neurons []int) {
	for _, output := range s.outputs {
		neurons = append(neurons, output.Chosen...)
	}
	slices.Sort(neurons)
	return slices.Compact(neurons)
}

func (s *signedSelection) grow(size int) {
	for s.addSome(size - len(s.chosen())) {
		for k := range s.outputs {
			s.keepSigns(k)
		}
	}
}

// addSome adds up to so many neurons, each to the most distorted output that can use one.
func (s *signedSelection) addSome(most int) (added bool) {
	open := slices.Clone(s.outputs)
	for most > 0 && len(open) > 0 {
		worst := 0
		for k, output := range open {
			if output.distortion > open[worst].distortion {
				worst = k
			}
		}
		if open[worst].add() {
			most, added = most-1, true
		} else {
			open = slices.Delete(open, worst, worst+1)
		}
	}
	return added
}

// keepSigns moves an output's weights towards their least-squares solution. It drops each neuron
// whose weight reaches zero on the way, until the solution has the right signs.
func (s *signedSelection) keepSigns(k int) {
	output, weights := s.outputs[k], dense.Row(s.weights, k)
	for {
		solution, step, blocking := output.Solve().Data, math.Inf(1), -1
		for i, j := range output.Chosen {
			if output.Signs[j]*solution[i] >= 0 {
				continue
			}
			left := max(output.Signs[j]*weights[j], 0)
			if reach := left / (left + math.Abs(solution[i])); reach < step {
				step, blocking = reach, i
			}
		}
		if blocking < 0 {
			for i, j := range output.Chosen {
				weights[j] = solution[i]
			}
			return
		}
		for i, j := range output.Chosen {
			weights[j] += step * (solution[i] - weights[j])
		}
		weights[output.Chosen[blocking]] = 0
		output.distortion += output.Drop(blocking)
	}
}

func (s *signedSelection) point() Point {
	p := Point{Pruning: Pruning{Neurons: s.chosen()}}
	p.B = dense.New(len(p.Neurons), len(s.outputs))
	for k, output := range s.outputs {
		weights := dense.Row(s.weights, k)
		for i, j := range p.Neurons {
			dense.Row(p.B, i)[k] = weights[j]
		}
		p.Intercept = append(p.Intercept, output.meanScores[0]-floats.Dot(output.means, weights))
		p.Distortion += max(output.distortion, 0) / float64(len(s.outputs))
	}
	return p
}
