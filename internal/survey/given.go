package survey

import (
	"fmt"

	"github.com/golearnelm/elm/internal/data/cell"
	"github.com/golearnelm/elm/internal/encode"
)

// Given is what a layer that was made elsewhere fixes of a schema.
type Given struct {
	// Inputs is the number of inputs that the layer takes.
	Inputs int
	// Encoder, if not nil, is the one that it was made for, with its columns' readings.
	Encoder  *encode.Encoder
	Readings cell.Readings
}

// apply fits a new schema to the layer, or says why it cannot be.
func (g *Given) apply(s *Schema, found *encode.Fitting) error {
	if g == nil {
		return nil
	}
	if g.Encoder != nil {
		readings := g.Readings.Clone()
		for _, name := range s.Targets {
			readings.Add(name, s.Readings.Of(name))
		}
		s.Encoder, s.Readings, *found = g.Encoder, readings, encode.Fitting{}
	}
	if s.Encoder.Inputs() != g.Inputs {
		return fmt.Errorf("the layer has weights for %d inputs, but the data has %d: one for each number, and then one for each category",
			g.Inputs, s.Encoder.Inputs())
	}
	return nil
}
