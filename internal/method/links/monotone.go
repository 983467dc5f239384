package links

import (
	"math"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/method/trainer"
)

// The link of a monotone input has a fixed sign. Newton's method keeps to that by an active set
// (Nocedal and Wright, "Numerical Optimization"): a step ends where a link reaches zero,
// and that link stays there for as long as the descent leads on past it.

// A bound is a monotone input, and the sign of its link.
type bound struct {
	input int
	sign  float64
}

// direction returns that of an input.
func (f *fit) direction(input int) trainer.Direction {
	if f.Directions == nil {
		return trainer.Free
	}
	return f.Directions[f.inputs.list[input].column]
}

// findBounds lists the monotone inputs.
func (f *fit) findBounds() {
	for input := range f.inputs.list {
		if d := f.direction(input); d != trainer.Free {
			f.bounds = append(f.bounds, bound{input, float64(d)})
		}
	}
}

// feasibleDirection is newtonDirection among the directions that take no link from zero to the
// wrong sign. It holds a link still by giving it an infinite preconditioner.
func (p ridge) feasibleDirection(work dense.Matrix, beta, gradient, preconditioner, curvatures []float64) error {
	hold := func(moves []float64, sign float64) (held bool) {
		for _, b := range p.bounds {
			if beta[b.input] == 0 && sign*b.sign*moves[b.input] < 0 {
				preconditioner[b.input], held = math.Inf(1), true
			}
		}
		return held
	}
	hold(gradient, -1)
	for {
		err := p.newtonDirection(work, gradient, preconditioner, curvatures)
		if err != nil || !hold(dense.Row(work, 3), 1) {
			return err
		}
	}
}

// longestStep returns the step along a direction at which the first link reaches its bound, and
// that link's input. The step is infinite if none does.
func (p ridge) longestStep(beta, direction []float64) (step float64, input int) {
	step = math.Inf(1)
	for _, b := range p.bounds {
		if reach := -beta[b.input] / direction[b.input]; b.sign*direction[b.input] < 0 && reach < step {
			step, input = reach, b.input
		}
	}
	return step, input
}

// keepSigns sets to zero the links that rounding has taken past their bounds.
func (p ridge) keepSigns(beta []float64) {
	for _, b := range p.bounds {
		beta[b.input] = b.sign * max(b.sign*beta[b.input], 0)
	}
}
