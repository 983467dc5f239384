package sparsemodel

import (
	"github.com/golearnelm/elm/internal/assess/calibrate"
	"github.com/golearnelm/elm/internal/wire"
)

func (s *Spec) link() calibrate.Link {
	return calibrate.Link{Sharpness: s.Sharpness, Knee: s.Knee, Steepening: s.Steepening}
}

var kneeSection = wire.Section[Spec]{
	Name:   "knee",
	Needed: func(s *Spec) bool { return s.Knee != 0 || s.Steepening != 0 },
	Layout: func(c *wire.Codec, s *Spec) {
		c.Float(&s.Knee)
		c.Float(&s.Steepening)
	},
}
