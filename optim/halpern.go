package optim

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/data/dense"
)

// A constraint is one equation "value = x" of an ADMM that is accelerated by
// Halpern's iteration: each step is pulled back towards an anchor, ever less,
// until a restart moves the anchor. Plain ADMM circles the solution of a
// piecewise linear problem for thousands of steps, and the pull damps that.
//
// The iteration is from Halpern, "Fixed points of nonexpanding maps". Its use on
// Peaceman-Rachford steps, with restarts that update the penalty parameter, follows
// Chen, Sun, Yuan, Zhang and Zhao, "HPR-LP: An implementation of an HPR method for
// solving linear programming".
type constraint struct {
	x, u             dense.Matrix // the split variable and the scaled multiplier
	anchorX, anchorU dense.Matrix

	weight float64 // the penalty parameter; the multiplier is weight·u
	wanted float64 // what the weight would be if factorising were free
	guess  float64 // the first estimate, from which wanted cannot stray without limit
}

func newConstraint(rows, cols int) constraint {
	return constraint{
		x: dense.New(rows, cols), u: dense.New(rows, cols),
		anchorX: dense.New(rows, cols), anchorU: dense.New(rows, cols),
	}
}

// reflect takes a Peaceman-Rachford step for the given value, and goes the given
// share of the way back to the anchor. It leaves x + u in u, for the caller to
// split again, and returns the weighted square of the equation's residual.
func (c *constraint) reflect(value dense.Matrix, back float64) float64 {
	n := len(value.Data)
	x, u, anchorX, anchorU := c.x.Data[:n], c.u.Data[:n], c.anchorX.Data[:n], c.anchorU.Data[:n]
	var squares float64
	for i, v := range value.Data {
		residual := v - x[i]
		w := u[i] + v + residual
		u[i] = w + back*(anchorX[i]+anchorU[i]-w)
		squares += residual * residual
	}
	return c.weight * squares
}

func (c *constraint) anchor() {
	copy(c.anchorX.Data, c.x.Data)
	copy(c.anchorU.Data, c.u.Data)
}

func (c *constraint) estimate(weight float64) { c.wanted, c.guess = weight, weight }

// rebalance moves the wanted weight half way, in ratio, to the one at which u has
// travelled twice as far from the anchor as x. That factor is a measured best. If
// either has not moved, there is nothing to go by.
func (c *constraint) rebalance() {
	// One epoch's distances are a noisy guide, so each change is bounded. So is their
	// product, or the shift of G could be lost in rounding.
	const stride, reach = 10, 1e8
	even := c.weight * floats.Distance(c.u.Data, c.anchorU.Data, 2) / floats.Distance(c.x.Data, c.anchorX.Data, 2)
	if factor := math.Sqrt(even / 2 / c.wanted); positive(factor) {
		c.wanted *= max(1.0/stride, min(factor, stride))
		c.wanted = max(c.guess/reach, min(c.wanted, c.guess*reach))
	}
}

// suits reports whether the weight is too close to the wanted one for a change to
// repay its factorisation.
func (c *constraint) suits() bool { return c.weight <= 2*c.wanted && c.wanted <= 2*c.weight }

// adopt changes to the wanted weight, and keeps the multiplier as it is.
func (c *constraint) adopt() {
	if c.wanted > 0 {
		floats.Scale(c.weight/c.wanted, c.u.Data)
	}
	c.weight = c.wanted
}

// An epoch is the steps since the anchor last moved.
type epoch struct {
	steps                   int
	first, checked, current float64 // norms of the residuals
}

// back returns the pull of the anchor on the next step.
func (e *epoch) back() float64 { return 1 / float64(e.steps+2) }

func (e *epoch) record(residual float64) {
	if e.steps == 0 {
		e.first, e.checked = residual, residual
	}
	e.steps, e.current = e.steps+1, residual
}

// over reports whether to restart, by HPR-LP's three criteria: the residual has
// fallen far, or has fallen and is rising again, or the epoch is a fifth of all
// iterations so far.
func (e *epoch) over(iterations int) bool {
	const sufficientDecay, necessaryDecay = 0.2, 0.6
	rising := e.current > e.checked
	e.checked = e.current
	return e.current <= sufficientDecay*e.first || e.current <= necessaryDecay*e.first && rising || 5*e.steps >= iterations
}
