package main

import (
	"bytes"
	"image/png"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/golearnelm/elm/bench/experiment/reporttest"
)

func TestExperiment(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "figures")
	r := reporttest.Run(t, run, "-trials", "15", "-images", dir)

	const mean, deviation = 0, 1
	for _, s := range sets {
		start := s.name + " | " + strconv.Itoa(s.neurons) + " | "

		table := r.Section(centred.title)
		exact := table.Row(start + "Moore-Penrose")
		for _, method := range []string{"GD", "LM"} {
			if row := table.Row(start + method); row[mean] >= exact[mean] || row[deviation] >= exact[deviation] {
				t.Errorf("%s does not beat Moore-Penrose on %s in\n%s", method, s.name, table.Text)
			}
		}
		table.Between(start+"GD", mean, 0, 0.12)

		// No method can tell the noise's mean, r/2, from the curve.
		for _, m := range methods {
			r.Section(literal.title).Between(start+m.name, mean, 0.45*s.noise, 0.6*s.noise)
		}
	}

	for _, name := range []string{curvesFile, trialsFile} {
		file, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			t.Fatal(err)
		}
		if image, err := png.DecodeConfig(bytes.NewReader(file)); err != nil || image.Width != 1200 {
			t.Errorf("%s: got a width of %d, %v; want 1200", name, image.Width, err)
		}
	}
}

func TestBadArguments(t *testing.T) {
	reporttest.Fails(t, run, "-trials", "-trials", "1")
	reporttest.Fails(t, run, "main.go", "-trials", "2", "-images", "main.go")
}
