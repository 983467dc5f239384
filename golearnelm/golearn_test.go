package golearnelm_test

import (
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"

	"github.com/sjwhitworth/golearn/base"
	"github.com/sjwhitworth/golearn/evaluation"
	"github.com/sjwhitworth/golearn/filters"
	"github.com/sjwhitworth/golearn/meta"

	"github.com/golearnelm/elm/golearnelm"
)

// This file has the conformance suite's cases on golearn's own tools.

// testViews fits and predicts on a bootstrap of the rows, without one column.
func testViews(t *testing.T, k kind) {
	f, random := k.sample(80, 1), rand.New(rand.NewPCG(1, 2))
	rows := make([]int, 60)
	for i := range rows {
		rows[i] = random.IntN(80)
	}
	g := f.grid()
	attributes := slices.DeleteFunc(g.AllAttributes(), func(a base.Attribute) bool { return a.GetName() == "b" })
	view, copied := base.NewInstancesViewFromVisible(g, rows, attributes), f.pick(rows).without("b").grid()
	got, want := fit(t, k.new(), view), fit(t, k.new(), copied)
	wantSameModel(t, got, want)
	wantScores(t, scores(t, want, view), scores(t, want, copied), 0)
}

func testFilters(t *testing.T, k kind) {
	train := k.sample(60, 1).grid()
	bins, floats, bits := filters.NewBinningFilter(train, 4), filters.NewFloatConvertFilter(), filters.NewBinaryConvertFilter()
	for _, a := range base.NonClassAttributes(train) {
		switch a.GetName() {
		case "a":
			check(t, bins.AddAttribute(a))
		case "colour":
			check(t, floats.AddAttribute(a))
			check(t, bits.AddAttribute(a))
		}
	}
	for _, filter := range []base.Filter{bins, floats, bits} {
		check(t, filter.Train())
		g := base.NewLazilyFilteredInstances(train, filter)
		got, want := fit(t, k.new(fixed), g), fit(t, k.new(fixed), frameOf(g).grid())
		wantScores(t, scores(t, got, g), scores(t, want, frameOf(g).grid()), 0)
	}
}

func testGolearnCrossValidation(t *testing.T, k kind) {
	g, err := base.ParseCSVToInstances(filepath.Join("..", "testdata", "iris.csv"), true)
	check(t, err)
	folds, err := evaluation.GenerateCrossFoldValidationConfusionMatrices(g, k.new(), 3)
	check(t, err)
	mean, _ := evaluation.GetCrossValidatedMetric(folds, evaluation.GetAccuracy)
	wantAtLeast(t, "the accuracy", mean, 0.8)
}

// An ensemble is what golearn's bagging and one-versus-all models share.
type ensemble interface {
	Fit(base.FixedDataGrid)
	Predict(base.FixedDataGrid) (base.FixedDataGrid, error)
	Save(string) error
	Load(string) error
}

// testEnsemble fits, saves and loads an ensemble, and returns both copies' classes.
func testEnsemble(t *testing.T, newEnsemble func() ensemble, g base.FixedDataGrid) (fitted, loaded []string) {
	first, second, path := newEnsemble(), newEnsemble(), filepath.Join(t.TempDir(), "ensemble")
	first.Fit(g)
	check(t, first.Save(path))
	check(t, second.Load(path))
	wantAtLeast(t, "the accuracy", accuracy(t, g, predict(t, second, g)), 0.85)
	return labels(predict(t, first, g)), labels(predict(t, second, g))
}

// testBagging has two classes and three members, since golearn breaks ties at random.
func testBagging(t *testing.T, k kind) {
	fitted, loaded := testEnsemble(t, func() ensemble {
		bag := new(meta.BaggedModel)
		for seed := range 3 {
			bag.AddModel(k.new(fixed, fields{"Seed": seed}))
		}
		return bag
	}, frameOf(load(t, "house-votes.csv")).slice(0, 100).grid())
	if !slices.Equal(fitted, loaded) {
		t.Error("the loaded ensemble predicts otherwise")
	}
}

func testOneVersusAll(t *testing.T, k kind) {
	fitted, loaded := testEnsemble(t, func() ensemble {
		return meta.NewOneVsAllModel(func(string) base.Classifier {
			return k.new(fields{"SoftScores?": true, "WeightScale?": 0.7, "Gamma?": 0.5, "C?": 100, "Lambda1?": 0.05})
		})
	}, load(t, "iris.csv"))
	if !slices.Equal(fitted, loaded) {
		t.Error("the loaded ensemble predicts otherwise")
	}
}

// testCrossValidate repeats each fold as a fit of its own.
func testCrossValidate(t *testing.T, k kind) {
	f, e := k.sample(90, 1), k.new(fixed)
	v, err := golearnelm.CrossValidate(t.Context(), e, f.grid(), 3, 5)
	check(t, err)
	if e.Model() != nil || len(v.Scores) != 3 || len(v.Reports) != 3 {
		t.Fatalf("got %+v, from %v", v, e)
	}
	all := labels(v.Predictions)
	for fold, score := range v.Scores {
		held := f.where(func(i int) bool { return v.Folds[i] == fold })
		rest := f.where(func(i int) bool { return v.Folds[i] != fold })
		test := f.pick(held).grid()
		p := predict(t, fit(t, k.new(fixed), f.pick(rest).grid()), test)
		want, err := golearnelm.RMSE(test, p)
		if k.classifies() {
			want, err = accuracy(t, test, p), nil
			for i, label := range labels(p) {
				if all[held[i]] != label {
					t.Errorf("row %d is predicted as %s, want %s", held[i], all[held[i]], label)
				}
			}
		}
		if check(t, err); len(held) != 30 || math.Abs(score-want) > 1e-6 {
			t.Errorf("fold %d has %d rows and the score %v, want 30 and %v", fold, len(held), score, want)
		}
	}
}
