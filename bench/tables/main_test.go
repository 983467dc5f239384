package main

import (
	"cmp"
	"os"
	"os/exec"
	"testing"

	"github.com/golearnelm/elm/bench/experiment/reporttest"
)

// TestSections needs ELM_PYTHON, or python3, to have LightGBM. It builds the command, and so
// is too slow to run where there is nothing to compare with.
func TestSections(t *testing.T) {
	python := cmp.Or(os.Getenv("ELM_PYTHON"), "python3")
	if err := exec.Command(python, "-c", "import lightgbm, pandas, sklearn").Run(); err != nil {
		t.Skipf("%s lacks LightGBM, pandas or scikit-learn: %v", python, err)
	}
	t.Chdir("../..")
	r := reporttest.Run(t, run, "-python", python, "-peers", "lightgbm", "-seeds", "1", "-rows", "20000", "-sections", "error,row,counts,quantiles,monotone,scaling,stream,paper,constants")
	r.Section("Against gradient boosting").Between("elm train", 0, 0.7, 1.1)
	r.Section("Each table").Between("quakes", 1, 0.8, 1)
	r.Section("One row").Contains("| quakes |")
	r.Section("Counts and amounts").Between("quakes", 1, 0.7, 1.1)
	r.Section("Quantiles").Between("geometric mean", 1, 0.7, 1.05)
	r.Section("Monotone columns").Between("quakes", 1, 0.8, 1.05)
	r.Section("Scaling").Contains("| quakes | 667 |")
	r.Section("The constants of training").Between("Decay", 1, 0.04, 0.055) // one round moves it by 15% at most
	r.Section("Streams").Between("--stream=true", 1, 0.5, 1.1)
	r.Section("Accuracy").Between("mean", 0, 88, 95)
}
