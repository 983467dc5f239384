package main

import (
	"fmt"
	"math"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/golearnelm/elm/dataset"
	"github.com/golearnelm/elm/golearnelm"
	"github.com/golearnelm/elm/internal/data/table"
)

func TestDescribe(t *testing.T) {
	checkKeys(t, object(t, "describe", votes), map[string]string{
		"rows": "435", "features": "16", "classes": "2", "missing": "392", "task": "classify", "targets": "[party]",
	})
	checkKeys(t, object(t, "describe", quakes, "--target lat --target 2 --ignore depth,mag"), map[string]string{
		"features": "3", "classes": "0", "task": "regress", "targets": "[lat long]",
	})

	const want = `format         csv
rows           3
features       1
missing cells  2
target         y
task           classify
classes        2

#  column  type                   missing  role
1  x       numeric                1        feature
2  y       categorical, 2 values  1        target

class  rows  share
a      1     50.00%
b      1     50.00%
`
	if o := succeed(t, "describe", file(t, "x,y\n1,a\n?,b\n3,\n")); o.out != want || o.err != "note: skipped 1 row without a target\n" {
		t.Errorf("got\n%s%s", o.out, o.err)
	}
}

func TestDataFlags(t *testing.T) {
	for _, c := range []struct{ text, flags, key, want string }{
		{"x:y\n1:a\n2:b\n", "--separator :", "features", "1"},
		{"x\ty\n1,5\ta\n2\tb\n", "--separator tab --decimal comma", "rows", "2"},
		{"x,y\n1,a\n2,b\n", "--header=false --categorical 1", "rows", "3"},
		{"1,2\n3,4\n5,6\n", "--header", "rows", "2"},
		{"p,q\nx,y\n1,a\n2,b\n", "--skip 1", "targets", "[y]"},
		{"x,y\n-999,a\n2,b\n", "--missing -999", "missing", "1"},
		{"x,\xe4\xe0\n1,a\n2,b\n", "--encoding windows-1251", "targets", "[да]"},
		{"x,y\n01/02/2024,a\n02/03/2024,b\n", "--date-format dd/MM/yyyy", "rows", "2"},
		{"1 1:2\n0 2:1\n", "--format libsvm --indexes 5", "features", "5"},
		{"x,y\n1,0\n2,1\n", "--task regress --numeric x", "classes", "0"},
	} {
		checkKeys(t, object(t, "describe", file(t, c.text), c.flags), map[string]string{c.key: c.want})
	}
}

func TestEveryModel(t *testing.T) {
	for _, flags := range []string{
		"--model elm --neurons 30", "--model elm --neurons 30 --c inf", "--neurons 30", "--neurons 30 --max-neurons 12",
		"--neurons 30 --stream", "--neurons 30 --loss absolute --c 10 --lambda1 0.01 --weight-scale 0.5",
		"--model dgrelm --neurons 30 --shards 3", "--model dgrelm --neurons 30 --exact", "--model kernel --gamma 0.1 --c 10",
		"--model gd --neurons 30 --max-iterations 500", "--model lm --neurons 30",
	} {
		t.Run(flags, func(t *testing.T) {
			model := filepath.Join(t.TempDir(), "model.elm")
			check := func(data, key string, least float64) {
				trained := object(t, "train", data, flags, "--out", model)
				if inspected := object(t, "inspect", model); inspected["neurons"] != trained["neurons"] || trained["neurons"].(float64) < 1 {
					t.Errorf("train has %v neurons, and inspect %v", trained["neurons"], inspected["neurons"])
				}
				if got := object(t, "eval", model, data)[key].(float64); got < least {
					t.Errorf("%s is %v, want at least %v", key, got, least)
				}
			}
			check(quakes, "r2", 0.65)
			if !strings.Contains(flags, "--model gd") && !strings.Contains(flags, "--model lm") {
				check(iris, "accuracy", 0.85)
			}
		})
	}
}

func TestSettingsReachTheModel(t *testing.T) {
	model := train(t, iris, "--seed 7 --activation tanh --scaling range --weight-scale-grid 0.5 --c 3 --lambda1 0.25 --lambda2 2",
		"--balanced --class-weight setosa=2 --class-weight virginica=3 --max-memory 1.5G --rho auto")
	checkKeys(t, object(t, "inspect", model)["settings"].(map[string]any), map[string]string{
		"seed": "7", "activation": "tanh", "scaling": "range", "weight_scale": "0.5", "c": "3", "lambda1": "0.25", "lambda2": "2",
		"balanced": "true", "class_weights": "map[setosa:2 virginica:3]", "hidden_neurons": "20",
	})
	if text := succeed(t, "inspect", model).out; !strings.Contains(text, "setosa, versicolor, virginica") || !strings.Contains(text, "petal_width") {
		t.Errorf("inspect prints\n%s", text)
	}
}

func TestEveryFieldHasAFlag(t *testing.T) {
	texts := []string{"1", "true", "1G", "a=1", "tanh", "range", "absolute", "rbf", "single", train(t, iris), "f1"}
	for _, model := range methods {
		for _, task := range []table.Task{table.Regression, table.Classification} {
			e := model.estimator(task)
			if e == nil {
				continue
			}
			for _, f := range reflect.VisibleFields(reflect.TypeOf(e).Elem()) {
				if !f.IsExported() || f.Anonymous || f.Name == "SoftScores" {
					continue
				}
				i := slices.IndexFunc(settings, func(s setting) bool { return s.field == f.Name })
				if i < 0 || !slices.ContainsFunc(texts, func(text string) bool {
					v, err := settings[i].parse(text)
					return err == nil && reflect.TypeOf(v) == f.Type
				}) {
					t.Errorf("no flag gives a %v for %s of %T", f.Type, f.Name, e)
				}
			}
		}
	}
	for _, s := range settings {
		if !slices.ContainsFunc(methods, func(m *method) bool { return m.has(s) }) {
			t.Errorf("no estimator has the field of --%s", s.flag)
		}
	}
}

func TestEveryFlagIsDocumented(t *testing.T) {
	page := content("../../docs/command.md")
	commands := regexp.MustCompile(`(?m)^  ([a-z]+)  +[A-Z]`).FindAllStringSubmatch(succeed(t, "help").out, -1)
	if len(commands) < 6 {
		t.Fatalf("the help lists the commands %q", commands)
	}
	for _, match := range commands {
		command := match[1]
		for _, flag := range regexp.MustCompile(`--[a-z][a-z\d-]*`).FindAllString(succeed(t, "help", command).out, -1) {
			if flag != "--help" && !regexp.MustCompile("`"+flag+"[` =]").MatchString(page) {
				t.Errorf("the manual lacks %s of %s", flag, command)
			}
		}
	}
}

func TestEvalClasses(t *testing.T) {
	model := train(t, file(t, lines("x,y", 40, func(i int) string { return fmt.Sprint(i%2, ",", []string{"a", "b"}[i%2]) })), "--model elm")
	data := file(t, "x,y\n0,a\n0,a\n1,a\n1,b\n1,c\n0,\n")
	checkKeys(t, object(t, "eval", model, data), map[string]string{
		"rows": "5", "unlabelled_rows": "1", "accuracy": "0.6", "confusion": "[[2 1 0] [0 1 0] [0 1 0]]",
		"per_class": "[map[f1:0.8 label:a precision:1 recall:0.6666666666666666 rows:3]" +
			" map[f1:0.5 label:b precision:0.3333333333333333 recall:1 rows:1] map[f1:0 label:c precision:<nil> recall:0 rows:1]]",
	})
	if text := succeed(t, "eval", model, data).out; !strings.Contains(text, "60.00%") || !strings.Contains(text, `actual \ predicted`) {
		t.Errorf("eval prints\n%s", text)
	}
}

func TestCV(t *testing.T) {
	e := golearnelm.NewGRELM()
	e.Neurons, e.Seed = 20, 3
	want := must(golearnelm.CrossValidate(t.Context(), e, must(dataset.Load(iris)), 3, 3))
	got, mean := object(t, "cv", iris, "--neurons 20 --folds 3 --seed 3"), 0.0
	for k, f := range got["per_fold"].([]any) {
		checkKeys(t, f.(map[string]any), map[string]string{"accuracy": fmt.Sprint(want.Scores[k]), "neurons": fmt.Sprint(want.Reports[k].Neurons)})
		mean += want.Scores[k] / 3
	}
	if accuracy := got["accuracy"].(float64); math.Abs(accuracy-mean) > 1e-12 || accuracy < 0.85 {
		t.Errorf("the accuracy is %v, and that of the folds %v", accuracy, mean)
	}
	if rmse := object(t, "cv", quakes, "--neurons 20")["rmse"].(float64); rmse < 0.15 || rmse > 0.25 {
		t.Errorf("the RMSE is %v", rmse)
	}
	if text := succeed(t, "cv", quakes, "--model elm --neurons 10").out; !strings.Contains(text, "elm, on 5 folds") {
		t.Errorf("cv prints\n%s", text)
	}
}

func TestTaskIsSaid(t *testing.T) {
	data := file(t, lines("x,y", 30, func(i int) string { return fmt.Sprint(i, ",", i/10) }))
	for flags, want := range map[string]string{
		"":               "note: the task is to classify \"y\", which has 3 classes; for a quantity, give --task regress\n",
		"--model lm":     "note: the task is to regress \"y\"\n",
		"--task regress": "",
	} {
		if got := succeed(t, "train", data, flags, "--neurons 5 --out", data+".elm").err; got != want {
			t.Errorf("with %q, standard error has %q", flags, got)
		}
	}
}

func TestNotesOfAFit(t *testing.T) {
	o := object(t, "train", iris, "--neurons 30 --weight-scale 1 --c 100 --lambda1 1 --max-iterations 1 --out", filepath.Join(t.TempDir(), "m"))
	if o["converged"] != false || !strings.Contains(fmt.Sprint(o["notes"]), "--max-iterations") {
		t.Errorf("got %v", o)
	}
}
