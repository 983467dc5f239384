package tune

import (
	"context"

	"github.com/golearnelm/elm/internal/network/hidden"
	"github.com/golearnelm/elm/optim"
)

// Problem returns the problem of the choice's design, which it computes if need be.
// If single precision would spoil a solution at its penalty, the choice turns to double.
func (c *Choice) Problem(ctx context.Context) (*optim.Problem, error) {
	for {
		if err := c.suit(ctx); err != nil {
			return nil, err
		}
		if c.Design != nil {
			return c.Design.Problem(), nil
		}
		design, err := c.Hidden.Design(ctx)
		if err != nil {
			return nil, err
		}
		c.Design = design
		if c.rounding != nil { // all rows may show more than the sample did
			c.rounding = new(c.rounding.Knowing(design))
		}
	}
}

// suit turns the choice to double precision, unless single suits its penalty.
func (c *Choice) suit(ctx context.Context) error {
	if c.Hidden.Layer.Precision == hidden.Double {
		return nil
	}
	if c.rounding == nil {
		rounding, err := c.Hidden.Rounding(ctx)
		if err != nil {
			return err
		}
		c.rounding = &rounding
	}
	if !(c.Penalty.C*c.LeastShift() <= c.Penalty.Lambda2) {
		c.Hidden, c.Design, c.rounding = c.Hidden.In(hidden.Double), nil, nil
	}
	return nil
}

// LeastShift returns the least λ₂/C that the choice's rounding allows. It is 0 in double
// precision, where the solvers see to that.
func (c *Choice) LeastShift() float64 {
	if c.rounding == nil {
		return 0
	}
	return c.rounding.LeastShift()
}
