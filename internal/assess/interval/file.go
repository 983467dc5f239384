package interval

import "github.com/golearnelm/elm/internal/wire"

// LeastSpreadBytes is the least that [Spread.Layout] takes.
const LeastSpreadBytes = 5

// Layout visits the spread. It is part of the file formats, so a new field needs a section of
// its own.
func (s *Spread) Layout(c *wire.Codec) {
	c.Floats(&s.Predictions)
	c.Floats(&s.Scales)
	c.Floats(&s.Coverages)
	c.Floats(&s.Multiples)
	c.Bool(&s.NonNegative)
}
