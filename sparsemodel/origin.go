package sparsemodel

import (
	"errors"
	"math"

	"github.com/golearnelm/elm/internal/wire"
)

// An Origin is what a model came from. It has no time and no file name, so the same program, data
// and seed give the same model file. It is zero for a model from before it was recorded.
type Origin struct {
	// Version is that of this module in the program that trained the model, or "(devel)".
	Version string
	// Rows counts the training rows, and Checksum stands for their cells. It does not depend
	// on the order of the rows or the columns, or on the file's format.
	Rows     int
	Checksum string
	// HeldOut is the figure of the estimator's report, on HeldOutRows rows, which may be none:
	// an accuracy, a micro F1, an RMSE or a regressor's own loss.
	HeldOut     float64
	HeldOutRows int
}

// Origin returns what the model came from.
func (m *Model) Origin() Origin { return m.parts().Origin }

func (o Origin) check() error {
	if o.Rows < 0 || o.HeldOutRows < 0 || math.IsNaN(o.HeldOut) || math.IsInf(o.HeldOut, 0) {
		return errors.New("the origin has a negative count, or a figure that is not finite")
	}
	return nil
}

var originSection = wire.Section[Spec]{
	Name: "origin", Skippable: true,
	Needed: func(s *Spec) bool { return s.Origin != Origin{} },
	Layout: func(c *wire.Codec, s *Spec) {
		c.String(&s.Origin.Version)
		c.Int(&s.Origin.Rows)
		c.String(&s.Origin.Checksum)
		c.Float(&s.Origin.HeldOut)
		c.Int(&s.Origin.HeldOutRows)
	},
}
