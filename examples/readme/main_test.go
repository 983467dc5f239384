package main

import (
	"testing"

	"github.com/golearnelm/elm/bench/experiment/reporttest"
)

func TestItPrintsWhatItSays(t *testing.T) {
	r := reporttest.Main(t, main, "../../testdata/quakes.csv")
	if magnitude := r.Line("Magnitude:")[0]; magnitude < 4.8 || magnitude > 5.2 {
		t.Errorf("got a magnitude of %g, want about 5", magnitude)
	}
}
