package main

import (
	"io"
	"path/filepath"
	"testing"

	"github.com/golearnelm/elm/bench/experiment/reporttest"
	"github.com/golearnelm/elm/sparsemodel"
)

func TestTrain(t *testing.T) {
	path := filepath.Join(t.TempDir(), "model.elm")
	r := reporttest.Output(t, func(w io.Writer) error { return run(w, "../../../testdata/iris.csv", path) })
	if accuracy := r.Line("Validation accuracy:")[0]; accuracy < 92 {
		t.Errorf("got an accuracy of %g%%, want at least 92%%", accuracy)
	}

	model, err := sparsemodel.Load(path)
	if err != nil {
		t.Fatal(err)
	}
	if n, printed := model.Neurons(), r.Line("Neurons:")[0]; n > 30 || float64(n) != printed {
		t.Errorf("the model has %d neurons, and %g were printed; want the same, and at most 30", n, printed)
	}
	if label, err := model.Label([]float64{6.3, 3.3, 6, 2.5}); err != nil || label != "virginica" {
		t.Errorf("got %q, %v; want virginica", label, err)
	}
}
