package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/golearnelm/elm/internal/data/advice"
)

func TestBadFiles(t *testing.T) {
	model := train(t, file(t, "x,z,y\n1,1,a\n2,1,b\n3,2,a\n4,2,b\n"))
	before := content(model)
	for _, c := range []struct{ text, message string }{
		{"", "empty"},
		{"x,z,y\n", "no rows"},
		{"x,z,y\n1,2,a\n3,4,b\n5,6,7,a\n8,9,b\n", "line 4 has 4 cells"},
		{"x,z,y\n1,2,a\n3,4,b\n5,6", "truncated"},
		{"\x1f\x8b\x08\x00\x00\x00\x00\x00\x00\x03\x4b", "truncated"},
		{strings.Repeat("\x00\x01\x02\xff", 100), "binary"},
		{"1 1:1\n0 2000000000:1\n", "2000000000"},
		{"x;z;y\n1,234;1;a\n2,345;1;b\n", "set --decimal"},
		{"x,z,y\n01/02/2024,1,a\n02/03/2024,1,b\n", "set --date-format"},
		{"x,z,y\n1,1,a\n2,1,b\noops,1,a\n4,1,b\n", "add it to --missing"},
	} {
		data := file(t, c.text)
		for _, args := range [][]string{
			{"describe", data}, {"cv", data}, {"train", data, "--out", model}, {"train", data, "--stream --out", model},
			{"eval", model, data}, {"predict", model, data},
		} {
			refuse(t, exitFailure, c.message, args...)
		}
	}
	if content(model) != before {
		t.Error("a failed training has changed the older model")
	}
}

func TestBadModelsAndMismatchedData(t *testing.T) {
	model := train(t, iris)
	refuse(t, exitFailure, "loading", "inspect", iris)
	refuse(t, exitFailure, "loading", "predict", iris, model)
	refuse(t, exitFailure, "truncated", "inspect", file(t, content(model)[:100]))
	refuse(t, exitFailure, "absent.elm", "eval", "absent.elm", iris)
	refuse(t, exitFailure, `"sepal_length"`, "predict", model, quakes)
	const features = "sepal_length,sepal_width,petal_length,petal_width"
	refuse(t, exitFailure, `lacks the target "species"`, "eval", model, file(t, features+"\n1,2,3,4\n"))
	refuse(t, exitFailure, "has a value for the target", "eval", model, file(t, features+",species\n1,2,3,4,?\n"))
	refuse(t, exitUsage, "--proba is for classifiers", "predict", train(t, quakes), quakes, "--proba")
}

func TestBadCommandLines(t *testing.T) {
	out := filepath.Join(t.TempDir(), "model.elm")
	refuse(t, exitUsage, "unknown command", "trian")
	refuse(t, exitUsage, "takes MODEL and DATA", "predict", out)
	refuse(t, exitUsage, "needs --out", "train", iris)
	refuse(t, exitUsage, "at least 2", "cv", iris, "--folds 1")
	refuse(t, exitFailure, "--neurons is 0", "train", iris, "--neurons 0 --out", out)
	refuse(t, exitFailure, `must all be numbers, but "species"`, "train", iris, "--target 1,5 --out", out)
	refuse(t, exitUsage, "when the task is to classify", "train", iris, "--task Classify --intercept --out", out)
	refuse(t, exitFailure, "raise --max-memory", "train", iris, "--max-memory 1M --out", out)
	refuse(t, exitFailure, "cannot fit a stream", "train", iris, "--loss absolute --stream --out", out)
	for flags, message := range map[string]string{
		"--nerons 5":                   "unknown flag",
		"--model svm":                  "elm, grelm, dgrelm, kernel, gd or lm",
		"--task cluster":               "classify, regress or multilabel",
		"--c nan":                      "a number",
		"--c -2147483648":              "zero or more",
		"--max-memory 100":             "such as 512M",
		"--model elm --lambda1 1":      "does not use --lambda1, which is for grelm or dgrelm",
		"--model kernel --neurons 5":   "does not use --neurons",
		"--shards 2":                   "which is for dgrelm",
		"--model kernel --degree 2":    "without --kernel polynomial",
		"--c 1 --c-grid 1,2":           "when --c is a number",
		"--model elm --tolerance 0.1":  "without --loss absolute",
		"--intercept=false":            "when the task is to classify",
		"--model gd":                   "predicts numbers",
		"--plot a.pdf":                 ".png or .svg",
		"--plot a.png --model elm":     "--model elm does not have",
		"--plot a.png --lambda1 1":     "needs --lambda1 auto",
		"--model dgrelm --mpi p{rank}": "either DATA or --mpi",
	} {
		refuse(t, exitUsage, message, "train", iris, flags, "--out", out)
	}
	for flags, message := range map[string]string{
		"--mpi p{rank} --model elm":               "needs --model refined or dgrelm",
		"--model dgrelm --mpi p":                  "needs {rank}",
		"--model dgrelm --mpi p{rank} --shards 2": "each rank is a shard",
	} {
		refuse(t, exitUsage, message, "train", flags, "--out", out)
	}
	if left := must(os.ReadDir(filepath.Dir(out))); len(left) > 0 {
		t.Errorf("the refused commands have left %v", left)
	}
}

// The data is empty, so a message about an output shows that it came first.
func TestOutputsAreCheckedFirst(t *testing.T) {
	data, dir := file(t, ""), t.TempDir()
	image := filepath.Join(dir, "data.png")
	if err := os.Link(data, image); err != nil {
		t.Skip("there are no hard links:", err)
	}
	model := filepath.Join(dir, "model.svg")
	refuse(t, exitUsage, "would overwrite", "train", data, "--out", data)
	refuse(t, exitUsage, "would overwrite", "train", data, "--out", model, "--plot", image)
	refuse(t, exitUsage, "would overwrite", "train", data, "--out", model, "--plot", model)
	refuse(t, exitUsage, "would overwrite", "eval", model, data, "--plot", model)
	refuse(t, exitUsage, "standard output", "train", data, "--out", "-")
	refuse(t, exitFailure, "not a regular file", "train", data, "--out", dir)
	refuse(t, exitFailure, "cannot write --out", "train", data, "--out", filepath.Join(dir, "absent", "m.elm"))
	refuse(t, exitFailure, "cannot write --plot", "cv", data, "--plot", filepath.Join(dir, "absent", "m.png"))
}

func TestOnlySettingsBecomeFlags(t *testing.T) {
	err := advice.Errorf("golearnelm: the column %s has no Seed; raise %v", "Loss", advice.Setting("MaxMemory"))
	if got, want := explain(err), "the column Loss has no Seed; raise --max-memory"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
