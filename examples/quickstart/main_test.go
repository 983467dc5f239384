package main

import (
	"io"
	"math"
	"strings"
	"testing"

	"github.com/golearnelm/elm/bench/experiment/reporttest"
	"github.com/golearnelm/elm/shim/lapack"
)

func TestQuickstart(t *testing.T) {
	t.Chdir("../..")
	r := reporttest.Output(t, run)
	r.Contains("Back end: " + lapack.Backend())

	for name, most := range map[string]float64{
		"ELM, self-tuned": 1000, "GR-ELM ": 700, "DGR-ELM, 4 shards": 700, "GR-ELM, budget": 150,
	} {
		if line := r.Line(name); line[0] < 88 || line[1] > most || line[2] != 1000 {
			t.Errorf("%s: want at least 88%% with at most %g of 1000 neurons in\n%s", name, most, r.Text)
		}
	}
	if whole, sharded := r.Line("GR-ELM ")[0], r.Line("DGR-ELM, 4 shards")[0]; math.Abs(whole-sharded) > 1 {
		t.Errorf("GR-ELM scores %g%% and DGR-ELM %g%%", whole, sharded)
	}
}

func TestWrongDirectory(t *testing.T) {
	if err := run(io.Discard); err == nil || !strings.Contains(err.Error(), "repository's root") {
		t.Errorf("got error %v, want one that says where to run", err)
	}
}
