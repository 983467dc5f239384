package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/golearnelm/elm/sparsemodel"
)

// sales returns a file of some rows with weights. The shop "c" opens at row 60.
func sales(t *testing.T, from, to int, weight func(i int) float64) string {
	return file(t, lines("x,shop,w,y", to-from, func(i int) string {
		i += from
		x, shop := math.Sin(float64(i)), i%2+i/60%2*(2-i%2)
		return fmt.Sprintf("%v,%c,%v,%v", x, 'a'+shop, weight(i), x*x+float64(shop))
	}))
}

func byRow(i int) float64 { return float64(1 + i%3) }

func TestUpdateEqualsAWeightedFit(t *testing.T) {
	const settings = "--c 10 --weight-scale 1 --scaling none --weight-column w --scale-targets=false"
	for _, model := range []string{"--model elm", "--model dgrelm --lambda1 0.1 --lambda2 0.5 --tolerance 1e-12"} {
		statistics := filepath.Join(t.TempDir(), "statistics")
		updated := train(t, sales(t, 0, 30, byRow), model, settings, "--statistics", statistics)
		more := file(t, content(sales(t, 30, 60, byRow))+"0.5,a,1,\n")
		o := object(t, "update", statistics, more, "--forget 0.25 --out", updated)
		checkKeys(t, o, map[string]string{"rows": "60", "added_rows": "30", "statistics": statistics, "notes": "[skipped 1 row without a target]"})

		whole := train(t, sales(t, 0, 60, func(i int) float64 { return byRow(i) * []float64{0.25, 1}[i/30] }), model, settings)
		x := mat.NewDense(2, 2, []float64{0.3, 0, -0.8, 1})
		got, want := must(must(sparsemodel.Load(updated)).BatchScores(x)), must(must(sparsemodel.Load(whole)).BatchScores(x))
		if !mat.EqualApprox(got, want, 1e-5) {
			t.Errorf("%s: got %v, want %v", model, got, want)
		}
	}
}

func TestUpdateFromOneRowLearnsNewCategories(t *testing.T) {
	statistics := filepath.Join(t.TempDir(), "statistics")
	model := train(t, sales(t, 0, 1, byRow), "--task regress --ignore w --statistics", statistics)
	for _, rows := range [][2]int{{1, 2}, {2, 60}, {60, 100}} {
		succeed(t, "update", statistics, sales(t, rows[0], rows[1], byRow), "--out", model)
	}
	if r2 := object(t, "eval", model, sales(t, 100, 200, byRow))["r2"].(float64); r2 < 0.95 {
		t.Errorf("R² is %v", r2)
	}
}

func TestUpdateKeepsAllThatTheFitFound(t *testing.T) {
	rows := func(n int, target func(x float64, i int) any) string {
		return file(t, lines("day,load,sum,y", n, func(i int) string {
			x := math.Sin(float64(i))
			return fmt.Sprintf("%02d/%02d/2024,%.2f kg,%v,%v", 28-i%28, 1+i%12, x, math.Exp(9*math.Cos(float64(7*i))), target(x, i))
		}))
	}
	for flags, target := range map[string]func(float64, int) any{
		"--positive rare --threshold f1 --precision single --c 0.1": func(x float64, i int) any {
			return map[bool]string{true: "rare", false: "usual"}[x > 0.8 && i%3 == 0]
		},
		"--missing none": func(x float64, i int) any { return x + float64(i%5)/9 },
	} {
		statistics := filepath.Join(t.TempDir(), "statistics")
		model := train(t, rows(600, target), flags, "--statistics", statistics)
		want := must(sparsemodel.Load(model)).Spec()
		succeed(t, "update", statistics, rows(5, target), "--out", model)
		got := must(sparsemodel.Load(model)).Spec()
		if want.Reading.Units["load"] != "kg" || want.Threshold == 0 && want.Spreads == nil || want.Features[2].TailScale == 0 {
			t.Fatalf("%s: the first fit lacks something to keep: %+v", flags, want)
		}
		if got.Origin.Rows != 605 || got.Origin.Checksum != "" || !got.Baseline.IsZero() {
			t.Errorf("%s: the origin is %+v, and the baseline that of the first rows", flags, got.Origin)
		}
		got.Origin, got.Baseline = want.Origin, want.Baseline
		got.InputWeights, got.Biases, got.OutputWeights, got.Intercept = want.InputWeights, want.Biases, want.OutputWeights, want.Intercept
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got\n%+v\nwant\n%+v", flags, got, want)
		}
	}
}

func TestUpdateOfVersion1(t *testing.T) {
	statistics, model := file(t, content("../../testdata/iris.v1.elmstats")), filepath.Join(t.TempDir(), "model")
	checkKeys(t, object(t, "update", statistics, iris, "--out", model), map[string]string{"rows": "300", "neurons": "12", "model": "elm"})
	if accuracy := object(t, "eval", model, iris)["accuracy"].(float64); accuracy < 0.96 {
		t.Errorf("the accuracy is %v", accuracy)
	}
}

type brokenPipe struct{}

func (brokenPipe) Write([]byte) (int, error) { return 0, errors.New("broken pipe") }

func TestAFailedUpdateCanBeRunAgain(t *testing.T) {
	statistics := filepath.Join(t.TempDir(), "statistics")
	model, before := train(t, iris, "--statistics", statistics), content(statistics)
	refuse(t, exitFailure, "line 152", "update", statistics, file(t, content(iris)+"1,2,oops,4,setosa\n"), "--out", model)
	refuse(t, exitFailure, "lacks a target", "update", statistics, file(t, "1,2,3,4\n"), "--out", model)
	refuse(t, exitFailure, "cannot write --out", "update", statistics, iris, "--out", filepath.Join(model, "below"))
	refuse(t, exitFailure, "--forget is 1.5", "update", statistics, iris, "--forget 1.5 --out", model)
	refuse(t, exitFailure, "not an ELM statistics file", "update", model, iris, "--out", statistics)
	refuse(t, exitUsage, "would overwrite", "update", statistics, iris, "--out", statistics)
	refuse(t, exitUsage, "would overwrite", "train", iris, "--statistics", statistics, "--out", statistics)
	refuse(t, exitUsage, "has no --statistics", "train", iris, "--model kernel --statistics", statistics, "--out", model)
	refuse(t, exitUsage, "squared --loss", "train", iris, "--loss absolute --statistics", statistics, "--out", model)

	// The interruption comes between the two files.
	args := []string{"update", statistics, iris, "--out", model}
	must(0, os.Remove(model))
	if code := newApp(io.Discard, io.Discard).run(endsOnceSaved{t.Context(), model}, args); code != exitInterrupted {
		t.Errorf("the exit code is %d", code)
	}
	if content(statistics) != before {
		t.Fatal("the statistics have changed")
	}
	if code := newApp(brokenPipe{}, io.Discard).run(t.Context(), args); code != 0 {
		t.Errorf("with both files saved, the exit code is %d", code)
	}
	checkKeys(t, object(t, args...), map[string]string{"rows": "450"})
}

// endsOnceSaved is a context that is cancelled once a file exists.
type endsOnceSaved struct {
	context.Context
	path string
}

func (c endsOnceSaved) Err() error {
	if _, err := os.Stat(c.path); err == nil {
		return context.Canceled
	}
	return nil
}
