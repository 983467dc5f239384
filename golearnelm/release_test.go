package golearnelm_test

import (
	"reflect"
	"runtime"
	"sync"
	"testing"
	"weak"

	"github.com/golearnelm/elm/golearnelm"
)

func TestALargeClassifierLetsGoOfItsGrid(t *testing.T) {
	g := sample(1<<15, 1, true).grid()
	want := fit(t, set(golearnelm.NewELM(), fields{"Neurons": 4, "WeightScale": 1, "C": 1}), g).Model().Spec()

	given, held := weak.Make(g), true
	look := sync.OnceFunc(func() {
		runtime.GC()
		held = given.Value() != nil
	})
	e := set(golearnelm.NewRefinedELM(), fields{"Neurons": 4})
	check(t, e.FitContext(t.Context(), golearnelm.FromGrid(g), golearnelm.WithProgress(func(p golearnelm.Progress) {
		if p.Stage == "training" {
			look()
		}
	})))
	if held {
		t.Error("the grid is still in memory while the layer trains")
	}
	got := e.Model().Spec()
	if got.Origin.Checksum != want.Origin.Checksum || !reflect.DeepEqual(got.Baseline.Features, want.Baseline.Features) {
		t.Errorf("the rows are recorded as %v and %v, want %v and %v", got.Origin, got.Baseline.Features, want.Origin, want.Baseline.Features)
	}
}
