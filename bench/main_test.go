package main

import (
	"cmp"
	"errors"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/golearnelm/elm/bench/experiment/reporttest"
	"github.com/golearnelm/elm/shim/lapack"
)

// quickly runs sections once each, with a small layer.
func quickly(t *testing.T, sections string, args ...string) reporttest.Report {
	t.Helper()
	t.Chdir("..")
	return reporttest.Run(t, run, append(args, "-sections", sections, "-neurons", "24", "-reps", "1", "-pause", "0")...)
}

func TestSectionsWithoutPython(t *testing.T) {
	r := quickly(t, "cores,tuning,grid", "-python", filepath.Join(t.TempDir(), "none"))
	r.Contains("Back end: " + lapack.Backend())
	r.Section("The paper's grid").Contains("7000 separate fits")

	// Each ratio is that of the two times before it.
	for _, row := range [][]float64{
		r.Section("Cores").Row("satimage"), r.Section("Tuning").Row("satimage"), r.Section("Tuning").Row("iris"),
	} {
		if len(row) != 6 {
			t.Fatalf("got %v, want 6 numbers", row)
		}
		for v := range slices.Chunk(row, 3) {
			if want := v[0] / v[1]; math.Abs(v[2]-want) > 0.01+0.02*want {
				t.Errorf("%g ÷ %g is shown as %g", v[0], v[1], v[2])
			}
		}
	}
}

// python returns the interpreter that ELM_PYTHON names, or else python3, and skips the
// test if that lacks one of the modules.
func python(t *testing.T, modules string) string {
	t.Helper()
	path := cmp.Or(os.Getenv("ELM_PYTHON"), "python3")
	if err := exec.Command(path, "-c", "import "+modules).Run(); err != nil {
		t.Skipf("%s lacks one of %s: %v", path, modules, err)
	}
	return path
}

func TestONNXRuntimeReachesOurResults(t *testing.T) {
	r := quickly(t, "onnx", "-python", python(t, "numpy, scipy, threadpoolctl, onnx, onnxruntime"))
	r.Section("ONNX Runtime").Between("satimage", 4, 75, 95)
}

func TestBaselineReachesOurResults(t *testing.T) {
	path := os.Getenv("ELM_PYTHON") // which CI sets, and so cannot skip this
	if path == "" {
		path = python(t, "numpy, scipy, threadpoolctl")
	}
	r := quickly(t, "fit,predict,row,lstsq,blas,single", "-python", path)
	r.Section("Single precision").Between("satimage", 5, 99.8, 100)
	r.Contains("Baseline: NumPy")
	for section, accuracy := range map[string]int{"Fit": 6, "Predict": 6, "One row": 4, "Moore-Penrose": 4} {
		r.Section(section).Between("satimage", accuracy, 75, 95)
	}
	r.Section("BLAS").Contains("| Cholesky, 24 |")
}

func TestBadArguments(t *testing.T) {
	reporttest.Fails(t, run, "repository's root")
	t.Chdir("..")
	reporttest.Fails(t, run, `"fast"`, "-sections", "cores,fast")
	reporttest.Fails(t, run, "-reps", "-reps", "0")
	reporttest.Fails(t, run, "needs -data", "-sets", "usps")
	reporttest.Fails(t, run, "reference.tsv", "-data", t.TempDir())
	reporttest.Fails(t, run, "-python", "-python", filepath.Join(t.TempDir(), "none"))
}

func TestRaceAlternatesAndTakesMedians(t *testing.T) {
	var order string
	scripted := func(name string, times ...float64) contender {
		return func() (seconds float64, _ error) {
			order += name
			seconds, times = times[0], times[1:]
			return seconds, nil
		}
	}
	r := referee{reps: 3, limit: time.Hour}
	got, err := r.race(scripted("a", 9, 1, 2), scripted("b", 4, 50, 5))
	if err != nil || !slices.Equal(got, []float64{2, 5}) || order != "ababab" {
		t.Errorf("got %v, %v in the order %s", got, err, order)
	}

	failure := errors.New("failure")
	if _, err := r.race(timed(func() error { return failure })); !errors.Is(err, failure) {
		t.Errorf("got error %v, want the contender's", err)
	}
}

func TestAgree(t *testing.T) {
	for theirs, want := range map[float64]bool{90.05: true, 89: false, 91: false, math.NaN(): false} {
		if err := agree("accuracy", 90, theirs, roundingSlack); (err == nil) != want {
			t.Errorf("90 against %g: %v", theirs, err)
		}
	}
}
