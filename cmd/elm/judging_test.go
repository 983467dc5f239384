package main

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// numbersIn returns a column of predict's output.
func numbersIn(t *testing.T, records [][]string, name string) (numbers []float64) {
	t.Helper()
	j := slices.Index(records[0], name)
	if j < 0 {
		t.Fatalf("the columns %q lack %q", records[0], name)
	}
	for _, record := range records[1:] {
		numbers = append(numbers, must(strconv.ParseFloat(record[j], 64)))
	}
	return numbers
}

func checkFigures(t *testing.T, o any, want map[string]float64) {
	t.Helper()
	for key, value := range want {
		if got, _ := o.(map[string]any)[key].(float64); !(math.Abs(got-value) <= 1e-9) {
			t.Errorf("%s is %v, want %v", key, got, value)
		}
	}
}

func TestEvalAgreesWithThePredictions(t *testing.T) {
	model := train(t, quakes)
	records := predict(t, model, quakes, "--keep mag")
	actual, predicted := numbersIn(t, records, "actual(mag)"), numbersIn(t, records, "mag")
	o := object(t, "eval", model, quakes)
	checkFigures(t, o, map[string]float64{
		"rmse": floats.Distance(actual, predicted, 2) / math.Sqrt(1000), "mae": floats.Distance(actual, predicted, 1) / 1000,
		"r2": stat.RSquaredFrom(predicted, actual, nil),
	})
	checkFigures(t, o["baseline"], map[string]float64{"rmse": stat.PopStdDev(actual, nil), "r2": 0})
}

func TestThresholdAndItsFigures(t *testing.T) {
	model := train(t, votes, "--positive democrat --threshold 0.9")
	records := predict(t, model, votes, "--proba --keep party")
	var brier, logLoss, right, doubted float64
	for i, p := range numbersIn(t, records, "p(democrat)") {
		actual, label := records[i+1][0], records[i+1][1]
		if (label == "democrat") != (p >= 0.9) {
			t.Fatalf("row %d is %q at %v", i+1, label, p)
		}
		if 0.5 < p && p < 0.9 {
			doubted++
		}
		if actual == label {
			right++
		}
		if actual != "democrat" {
			p = 1 - p
		}
		brier, logLoss = brier+(1-p)*(1-p)/435, logLoss-math.Log(p)/435
	}
	if doubted == 0 {
		t.Error("the threshold changes no label")
	}
	o := object(t, "eval", model, votes)
	checkFigures(t, o, map[string]float64{"brier": brier, "log_loss": logLoss, "accuracy": right / 435})
	checkFigures(t, o["baseline"], map[string]float64{"accuracy": 267.0 / 435, "average_precision": 267.0 / 435, "auc": 0.5})
	checkFigures(t, object(t, "eval", model, votes, "--positive Republican")["baseline"], map[string]float64{"average_precision": 168.0 / 435})

	validated := object(t, "cv", votes, "--neurons 20 --folds 2 --positive DEMOCRAT --threshold f1")
	if validated["positive"] != "democrat" || !(validated["auc"].(float64) > 0.95 && validated["brier"].(float64) < 0.1) {
		t.Errorf("cv gives %v", validated)
	}
	refuse(t, exitUsage, "or f1", "cv", votes, "--positive democrat --threshold 50")
	refuse(t, exitFailure, "--positive is not set", "cv", votes, "--threshold 0.3")
}

func TestKeepCopiesCellsAsTyped(t *testing.T) {
	model := train(t, file(t, lines("x,y", 30, func(i int) string { return fmt.Sprint(i, ",", 0.5+float64(i)) })))
	const rows = 9000 // more than a batch
	data := file(t, lines("id,note,x", rows, func(i int) string { return fmt.Sprintf("%06d,\"=A%d, b\",%d.50", i, i, i%30) }))
	records := predict(t, model, data, "--keep id,note --keep 3")
	if got := fmt.Sprintf("%q %q", records[0], records[rows][:3]); got != `["id" "note" "x" "y"] ["008999" "'=A8999, b" "29.50"]` {
		t.Errorf("got %s", got)
	}
	refuse(t, exitFailure, `--keep names "key"`, "predict", model, data, "--keep key")
}

func TestIntervalsAndEffects(t *testing.T) {
	records := predict(t, train(t, quakes, "--target depth,mag"), quakes, "--keep mag --interval 0.8 --explain")
	lower, upper, rest := numbersIn(t, records, "lower(mag)"), numbersIn(t, records, "upper(mag)"), numbersIn(t, records, "mag")
	covered := 0
	for i, actual := range numbersIn(t, records, "actual(mag)") {
		if lower[i] <= actual && actual <= upper[i] {
			covered++
		}
	}
	for _, feature := range []string{"lat", "long", "stations"} {
		floats.Sub(rest, numbersIn(t, records, "effect("+feature+" on mag)"))
	}
	if covered < 760 || covered > 860 || !(floats.Max(rest)-floats.Min(rest) < 1e-9) {
		t.Errorf("%d of 1000 rows are covered, and the effects leave from %v to %v", covered, floats.Min(rest), floats.Max(rest))
	}
	refuse(t, exitFailure, "train it again", "predict", "../../testdata/models/v1-quakes.elm", quakes, "--interval 0.9")
	refuse(t, exitUsage, "for regressors", "predict", train(t, iris), iris, "--interval 0.9")
	refuse(t, exitUsage, "between 0 and 1", "predict", "model", quakes, "--interval 90")
}

func TestEffectsPointToThePositiveClass(t *testing.T) {
	data := file(t, lines("x,y", 60, func(i int) string { return fmt.Sprint(i, ",", []string{"low", "top"}[i/30]) }))
	for flags, sign := range map[string]float64{"": 1, "--positive low": -1} {
		if effects := numbersIn(t, predict(t, train(t, data, flags), data, "--explain"), "effect(x)"); !(sign*effects[55] > 0 && sign*effects[5] < 0) {
			t.Errorf("with %q the effects are %v and %v", flags, effects[5], effects[55])
		}
	}
}

func TestImportance(t *testing.T) {
	columns := object(t, "importance", train(t, iris), iris)["columns"].([]any)
	first, last := columns[0].(map[string]any), columns[3].(map[string]any)
	if !strings.HasPrefix(first["name"].(string), "petal") || !(first["importance"].(float64) > 0.1+last["importance"].(float64)) {
		t.Errorf("got %v", columns)
	}
}

func TestSplitsByFlag(t *testing.T) {
	data := file(t, lines("Patient ID,day,x,y", 120, func(i int) string {
		return fmt.Sprintf("P-%03d,2024-%02d-%02d,%d,%v", i/2, 1+i/20, 1+i%20, i%7, 0.5+float64(i%7))
	}))
	checkKeys(t, object(t, "cv", data, "--neurons 10 --folds 2 --group 1"), map[string]string{"group": "Patient ID", "rows": "120"})
	checkKeys(t, object(t, "cv", data, "--neurons 10 --folds 2 --group day --ignore 1,day"), map[string]string{"group": "day"})
	checkKeys(t, object(t, "cv", data, "--neurons 10 --folds 3 --time day --ignore 1"), map[string]string{
		"time": "day", "rows": "90", "untested_rows": "30", "unlabelled_rows": "0",
	})
	for flags, notes := range map[string]int{"": 1, "--time day": 0} {
		if said := succeed(t, "cv", data, "--neurons 10 --folds 2 --ignore 1", flags).err; strings.Count(said, "name it in --time") != notes {
			t.Errorf("with %q, the notes are %s", flags, said)
		}
	}
	trained := object(t, "train", data, "--neurons 10 --time day --ignore 1 --out", filepath.Join(t.TempDir(), "m"))
	checkKeys(t, trained["validation"].(map[string]any), map[string]string{"rows": "24"})
	if got := predict(t, train(t, data, "--group 1"), file(t, "day,x\n2024-03-01,3\n")); len(got) != 2 {
		t.Errorf("a file without the groups gives %q", got)
	}
	blanks := file(t, lines("who,x,y", 12, func(i int) string { return fmt.Sprint([]string{"a", "", ""}[i%3], ",", i, ",", 0.5+float64(i)) }))
	succeed(t, "cv", blanks, "--neurons 5 --folds 3 --group who") // Each blank is a group of its own.
	refuse(t, exitFailure, `--time names "when"`, "cv", data, "--time when")
	refuse(t, exitUsage, "left out", "cv", data, "--time day --ignore day")
}
