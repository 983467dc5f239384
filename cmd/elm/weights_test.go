package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
)

// weighted returns a table whose rows weigh 0 to 3, and the same with copies in place of
// weights. Heavy rows have a larger x, and more noise.
func weighted(t *testing.T, target func(score float64) string) (weights, copies string) {
	random := rand.New(rand.NewPCG(1, 1))
	weights, copies = "x,z,who,w,a,b\n", "x,z,who,a,b\n"
	for i := range 240 {
		w := i % 4
		x, z := float64(w)+random.NormFloat64(), random.NormFloat64()
		head, tail := fmt.Sprintf("%.3f,%.3f,p%d", x, z, i%6), target(x-2+float64(w)*random.NormFloat64()/2)+","+target(z)+"\n"
		weights += fmt.Sprintf("%s,%d,%s", head, w, tail)
		copies += strings.Repeat(head+","+tail, w)
	}
	return file(t, weights), file(t, copies)
}

// sameFigures compares two results to 1e-9, but for their counts of rows and their notes.
func sameFigures(t *testing.T, path string, got, want any) {
	t.Helper()
	switch want := want.(type) {
	case map[string]any:
		for key, member := range want {
			if path != "" || key != "rows" && key != "notes" {
				sameFigures(t, path+"."+key, got.(map[string]any)[key], member)
			}
		}
	case []any:
		for k, element := range want {
			sameFigures(t, fmt.Sprint(path, ".", k), got.([]any)[k], element)
		}
	case float64:
		if !(math.Abs(got.(float64)-want) < 1e-9) {
			t.Errorf("%s is %v, want %v", path, got, want)
		}
	}
}

func TestAWeightCountsAsCopies(t *testing.T) {
	const settings = "--model elm --neurons 10 --c 1 --weight-scale 0.5 --scaling none"
	yesNo := func(score float64) string { return fmt.Sprint(score > 0) }
	for flags, target := range map[string]func(float64) string{
		"--target a,b":                   func(score float64) string { return fmt.Sprintf("%.3f", score) },
		"--target a --ignore b":          yesNo,
		"--target a,b --task multilabel": yesNo,
	} {
		weights, copies := weighted(t, target)
		model := train(t, weights, flags, settings, "--ignore who --weight-column w")
		want := object(t, "eval", model, copies)
		sameFigures(t, "", object(t, "eval", model, weights), want)
		checkKeys(t, object(t, "eval", model, weights, "--ignore w"), map[string]string{"weight": "240"})

		unweighted := train(t, copies, flags, settings, "--ignore who")
		sameFigures(t, "", object(t, "eval", unweighted, weights, "--weight-column 4"), object(t, "eval", unweighted, copies))
		refuse(t, exitFailure, `--weight-column names "v"`, "eval", model, weights, "--weight-column v")
		refuse(t, exitUsage, "no feature", "eval", model, weights, "--weight-column x")

		found, wanted := object(t, "importance", model, weights), object(t, "importance", model, copies)
		sameFigures(t, "error", found["error"], wanted["error"])
		first := func(o map[string]any) float64 {
			return o["columns"].([]any)[0].(map[string]any)["importance"].(float64)
		}
		if ratio := first(found) / first(wanted); !(math.Abs(ratio-1) < 0.15) {
			t.Errorf("with %s, the weights give %v and the copies %v", flags, found, wanted)
		}

		// With a fold for each group, both have the same folds. A fit's own calibration may differ.
		found, wanted = object(t, "cv", weights, flags, settings, "--group who --folds 6 --weight-column w"), object(t, "cv", copies, flags, settings, "--group who --folds 6")
		for _, key := range []string{"weight", "rmse", "r2", "confusion", "baseline"} {
			sameFigures(t, key, found[key], wanted[key])
		}
	}
}

func TestBadWeightsNameTheirRow(t *testing.T) {
	table := func(last string) string {
		return file(t, lines("x,w,y", 9000, func(i int) string {
			return fmt.Sprint(i%9, ",", map[bool]string{true: last, false: "0"}[i == 8999], ",0.5")
		}))
	}
	model := train(t, file(t, "x,y\n1,0.5\n2,1.5\n3,2.5\n"), "--model elm --neurons 3")
	for _, command := range []string{"eval", "importance"} {
		refuse(t, exitFailure, "row 9000: the weight is -1", command, model, table("-1"), "--weight-column w")
		refuse(t, exitFailure, "positive weight", command, model, table("0"), "--weight-column w")
	}
}

func TestAClassThatNoFoldCanLearn(t *testing.T) {
	const settings = "--model elm --neurons 10 --c 10 --weight-scale 1"
	random := rand.New(rand.NewPCG(2, 2))
	rows := lines("x,y", 150, func(i int) string { return fmt.Sprintf("%.3f,%c", float64(i%3)+random.NormFloat64()/3, 'a'+i%3) })
	clean, stray := object(t, "cv", file(t, rows), settings), object(t, "cv", file(t, rows+"1,typo\n"), settings)
	for _, key := range []string{"auc", "average_precision", "log_loss", "brier", "accuracy"} {
		if !(math.Abs(stray[key].(float64)-clean[key].(float64)) < 0.04) {
			t.Errorf("one stray label takes %s from %v to %v", key, clean[key], stray[key])
		}
	}
	if notes := fmt.Sprint(stray["notes"]); stray["rows"] != 151.0 || !strings.Contains(notes, `the class "typo" has only one row`) {
		t.Errorf("%v rows have the notes %s", stray["rows"], notes)
	}
	sites := file(t, lines("site,x,y", 60, func(i int) string { return fmt.Sprintf("s%d,%d,%v", i%5, i%7, i%10 == 0) }))
	refuse(t, exitFailure, `the class "true" is in only one group of "site"`, "cv", sites, settings, "--group site")
}
