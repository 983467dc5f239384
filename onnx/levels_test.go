package onnx_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/golearnelm/elm/sparsemodel"
)

func TestRuntimeFollowsLevelsAndHolidays(t *testing.T) {
	referee := startReferee(t)
	m, r := must(sparsemodel.Load("../testdata/models/v3-levels.elm")), rand.New(rand.NewPCG(7, 8))
	if !slices.ContainsFunc(m.Features()[0].Tables, func(t sparsemodel.Table) bool { return t.Of == sparsemodel.WeekdayInYear }) || len(m.Levels().Keys) != 2 {
		t.Fatal("the model lacks the holidays or the keys that it is to test")
	}
	cells := cellsFor(m, columns{
		"day":   numberCells(r, func() float64 { return 42000 + 7000*r.Float64() }),
		"store": numberCells(r, func() float64 { return []float64{1, 2, 2, 3, -1, 1.5, 1e30}[r.IntN(7)] }),
	})
	referee.compare(t, m, cells)
	referee.compare(t, changed(m, func(s *sparsemodel.Spec) { s.Levels.Keys, s.Levels.Series = nil, s.Levels.Series[:1] }), cells)
}
