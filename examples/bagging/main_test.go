package main

import (
	"io"
	"testing"

	"github.com/golearnelm/elm/bench/experiment/reporttest"
)

func TestBagging(t *testing.T) {
	r := reporttest.Output(t, func(w io.Writer) error { return run(w, "house-votes.arff") })
	// The commoner party has 61% of the rows.
	for name, least := range map[string]float64{"One ELM:": 75, "A bag of 15:": 85} {
		if accuracy := r.Line(name)[0]; accuracy < least {
			t.Errorf("%s got %g%%, want at least %g%%", name, accuracy, least)
		}
	}
}
