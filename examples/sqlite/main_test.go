package main

import (
	"io"
	"path/filepath"
	"testing"

	"github.com/golearnelm/elm/bench/experiment/reporttest"
	"github.com/golearnelm/elm/sparsemodel"
)

func TestExample(t *testing.T) {
	path := filepath.Join(t.TempDir(), "model.elm")
	r := reporttest.Output(t, func(w io.Writer) error { return run(t.Context(), w, "", "SELECT * FROM orders", path) })
	if rows, accuracy := r.Line("Rows:")[0], r.Line("Held-out accuracy:")[0]; rows != 2000 || accuracy < 95 {
		t.Errorf("got %g rows and an accuracy of %g%%, want 2000 and at least 95%%", rows, accuracy)
	}
	model := must(sparsemodel.Load(path))
	row := must(model.RowFromJSON([]byte(`{"placed": "2024-05-01", "kilograms": 15, "route": "road", "gift": true}`)))
	if label := must(model.Label(row)); label != "late" {
		t.Errorf("got %q, want late", label)
	}
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
