package onnx_test

import (
	"testing"

	"github.com/golearnelm/elm/sparsemodel"
)

// The saved model rises with depth and falls with lat, though its training rows do neither.
func TestRuntimeIsMonotone(t *testing.T) {
	referee, m := startReferee(t), must(sparsemodel.Load("../testdata/models/v3-monotone.elm"))
	for name, sweep := range map[string]struct{ from, step float64 }{"depth": {-100, 0.4}, "lat": {0, -0.02}} {
		cells := make(columns)
		for i := range 2400 {
			for j, f := range m.Features() {
				cell := m.TypicalRow()[j]
				if f.Name == name {
					cell = sweep.from + sweep.step*(float64(i/2)*2+1e-12*float64(i%2))
				}
				cells[f.Name] = append(cells[f.Name], cell)
			}
		}
		scores := referee.run(t, m, cells)[0]
		for i := 1; i < len(scores); i++ {
			if scores[i].(float64) < scores[i-1].(float64) {
				t.Fatalf("at %s %v the prediction falls from %v to %v", name, cells[name][i], scores[i-1], scores[i])
			}
		}
		if scores[0] == scores[len(scores)-1] {
			t.Errorf("%s has no effect", name)
		}
	}
}
