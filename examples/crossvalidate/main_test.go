package main

import (
	"testing"

	"github.com/golearnelm/elm/bench/experiment/reporttest"
)

func TestItBeatsTheCommonerParty(t *testing.T) {
	// The commoner party has 61% of the rows.
	r := reporttest.Main(t, main, "../../testdata/house-votes.csv")
	if accuracy := r.Line("Accuracy:")[0]; accuracy < 88 {
		t.Errorf("got an accuracy of %g%%, want at least 88%%", accuracy)
	}
}
