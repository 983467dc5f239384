package main

import (
	"fmt"
	"math"
	"strings"
	"testing"
)

// policies has a count of claims over the years, of which a town has three times as many.
func policies(t *testing.T) string {
	return file(t, lines("town,years,claims", 120, func(i int) string {
		town, years := i%2, 1+i%3
		return fmt.Sprintf("%d,%d,%d", town, years, (1+2*town)*years*(i%7)/6)
	}))
}

func TestJudgingUsesTheModelsOwnLoss(t *testing.T) {
	data := policies(t)
	const flags = "--loss poisson --exposure years --neurons 16"
	model := train(t, data, flags)
	records := predict(t, model, data, "--keep claims")
	actual, deviance := numbersIn(t, records, "actual(claims)"), 0.0
	for i, p := range numbersIn(t, records, "claims") {
		deviance += 2 * (actual[i]*math.Log(max(actual[i], 1)/p) - actual[i] + p) / 120
	}
	checkFigures(t, object(t, "eval", model, data), map[string]float64{"loss": deviance})
	checkFigures(t, object(t, "importance", model, data), map[string]float64{"error": deviance})

	for _, o := range []map[string]any{object(t, "train", data, flags, "--out", model), object(t, "inspect", model)["origin"].(map[string]any)} {
		if loss, _ := o["validation"].(map[string]any)["loss"].(float64); math.Abs(loss-deviance) > 0.1*deviance {
			t.Errorf("the held-out figure is %v, and the deviance of the training rows %v", o["validation"], deviance)
		}
	}

	o := object(t, "cv", data, flags, "--folds 2")
	folds, mean := o["per_fold"].([]any), 0.0
	for _, f := range folds {
		mean += f.(map[string]any)["loss"].(float64) / 2
	}
	checkFigures(t, o, map[string]float64{"loss": mean})
	if baseline := o["baseline"].(map[string]any)["loss"].(float64); mean > 0.9*baseline {
		t.Errorf("the deviance is %v, and that of a constant rate %v", mean, baseline)
	}
}

func TestLossFlagsThatCannotWork(t *testing.T) {
	data := policies(t)
	for flags, message := range map[string]string{
		"--quantile 0.3":                    "without --loss quantile",
		"--loss poisson --tweedie-power 1":  "without --loss tweedie",
		"--loss quantile --quantile 1.5":    "--quantile is 1.5",
		"--model grelm --exposure years":    "does not use --exposure",
		"--model grelm --loss poisson":      "--loss is poisson",
		"--loss tweedie --exposure town":    `row 1, column "town"`,
		"--loss poisson --task classify":    "--loss is not used",
		"--model refined --loss reweighted": "--loss is not used",
	} {
		if o := elm(t, "cv", data, flags); o.code == 0 || !strings.Contains(o.err, message) {
			t.Errorf("%s gave %+v, want an error with %q", flags, o, message)
		}
	}
}
