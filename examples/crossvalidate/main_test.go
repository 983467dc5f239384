package main

import (
	"io"
	"testing"

	"github.com/golearnelm/elm/bench/experiment/reporttest"
)

func TestCrossValidate(t *testing.T) {
	r := reporttest.Output(t, func(w io.Writer) error { return run(w, "../../testdata/house-votes.csv") })
	r.Contains("Fold 5: ")
	// The commoner party has 61% of the rows.
	if accuracy := r.Line("Accuracy:")[0]; accuracy < 88 {
		t.Errorf("got an accuracy of %g%%, want at least 88%%", accuracy)
	}
}
