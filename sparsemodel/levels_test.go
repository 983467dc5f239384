package sparsemodel_test

import (
	"math"
	"testing"

	"github.com/golearnelm/elm/sparsemodel"
)

func TestDamagedLevelsAreRefused(t *testing.T) {
	m := must(sparsemodel.Load("../testdata/models/v3-levels.elm"))
	for name, damage := range map[string]func(*sparsemodel.Spec){
		"no such date":      func(s *sparsemodel.Spec) { s.Levels.Date = "night" },
		"no such key":       func(s *sparsemodel.Spec) { s.Levels.Keys[1] = "shop" },
		"a target too few":  func(s *sparsemodel.Spec) { s.Levels.Relative = s.Levels.Relative[:1] },
		"equal knots":       func(s *sparsemodel.Spec) { s.Levels.Knots[1] = s.Levels.Knots[0] },
		"no series":         func(s *sparsemodel.Spec) { s.Levels.Series = nil },
		"its own parent":    func(s *sparsemodel.Spec) { s.Levels.Series[1].Parent = 1 },
		"a repeated key":    func(s *sparsemodel.Spec) { s.Levels.Series[3].Key = s.Levels.Series[2].Key },
		"a negative factor": func(s *sparsemodel.Spec) { s.Levels.Series[0].Values[0] = -1 },
		"a value too few":   func(s *sparsemodel.Spec) { s.Levels.Series[2].Values = s.Levels.Series[2].Values[1:] },
		"no horizon":        func(s *sparsemodel.Spec) { s.Widenings[0].Horizon = math.NaN() },
		"no such time":      func(s *sparsemodel.Spec) { s.Widenings[0].Feature = len(s.Features) },
	} {
		spec := m.Spec()
		damage(&spec)
		if _, err := sparsemodel.New(spec); err == nil {
			t.Errorf("%s: the spec is accepted", name)
		}
	}
}
