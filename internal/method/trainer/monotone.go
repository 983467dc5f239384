package trainer

import "github.com/golearnelm/elm/internal/kernel/lookup"

// A member is monotone in an input if the signs of its weights are fixed (Daniels and Velikova,
// "Monotone and partially monotone neural networks"). Half of the neurons only raise the scores,
// and half only lower them, so a curve may bend either way. An increasing input has weights of
// each neuron's own sign, and a decreasing one of the other. Training is by projected gradients.

// A Direction is the way in which the scores may move as an input rises.
type Direction int

// The directions, which multiply as signs do.
const (
	Decreasing Direction = iota - 1
	Free
	Increasing
)

// NeuronSign returns the sign of a neuron's output weights in a monotone layer.
func NeuronSign(neuron int) float32 { return float32(1 - 2*(neuron%2)) }

// Constrain gives a direction to the input that was added last.
func (l *Layout) Constrain(d Direction) {
	if d != Free {
		l.directions = append(l.directions, make([]Direction, len(l.Inputs)-len(l.directions))...)
		l.directions[len(l.Inputs)-1] = d
	}
}

// Monotone reports whether any input has a direction.
func (l *Layout) Monotone() bool { return l.directions != nil }

// constrain gives a direction to each row of a new member's table, if the layout has any, and turns
// the random weights that way.
func (t *Trainer) constrain() {
	if !t.problem.Layout.Monotone() {
		return
	}
	t.directions = make([]Direction, len(t.weights))
	copy(t.directions, t.problem.Layout.directions)
	for k := range t.current.outputs {
		t.directions[t.current.inputs+k] = Increasing
	}
	for i, d := range t.directions {
		for j, w := range &t.weights[i].Value {
			if w*float32(d)*NeuronSign(j) < 0 {
				t.weights[i].Value[j] = -w
			}
		}
	}
}

// project sets to zero the weights and the gains of rows lo to hi-1 that have the wrong sign. It
// does so only for the tables that join the mean, which takes a quarter of the time.
func (t *Trainer) project(lo, hi int) {
	if t.directions == nil || t.taken%blendEvery != 0 {
		return
	}
	for i := lo; i < hi; i++ {
		if t.directions[i] == Free {
			continue
		}
		t.inputs[i].Gain = max(t.inputs[i].Gain, 0)
		weights, first := &t.weights[i].Value, 0 // the first lane that must not be negative
		if t.directions[i] == Decreasing {
			first = 1
		}
		for j := 0; j < lookup.Width; j += 2 {
			weights[j+first], weights[j+1-first] = max(weights[j+first], 0), min(weights[j+1-first], 0)
		}
	}
}
