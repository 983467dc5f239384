package golearnelm

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/golearnelm/elm/internal/data/advice"
	"github.com/golearnelm/elm/internal/encode"
	"github.com/golearnelm/elm/internal/survey"
	"github.com/golearnelm/elm/internal/train"
)

// A recipe is an estimator's settings on their way to a job. Each group of settings
// has one function that checks, records and converts it.
type recipe struct {
	train.Job
	err error

	folds      int
	lambda2    float64 // as it was set, for the report
	softScores bool
}

func newRecipe(method string, s Settings) *recipe {
	r := &recipe{Job: train.Job{MaxMemory: s.MaxMemory, Record: train.Record{"method": method}}}
	r.Input.Seed, r.Input.WeightColumn = s.Seed, s.WeightColumn
	r.require(AutoScaling <= s.Scaling && s.Scaling <= NoScaling, setting("Scaling"), int(s.Scaling), "one of the Scaling constants")
	r.Rules.Scaling = encode.Scaling(s.Scaling)
	r.Rules.Calendar = s.Calendar
	r.record("calendar", s.Calendar)
	r.folds = r.count("Folds", s.Folds, 0, 0, 1000)
	r.require(r.folds != 1, setting("Folds"), r.folds, "0, or at least 2")
	if r.MaxMemory == Auto {
		r.MaxMemory = defaultSettings().MaxMemory
	}
	r.require(r.MaxMemory > 0, setting("MaxMemory"), r.MaxMemory, "positive; an estimator's constructor fills in the defaults")
	r.record("seed", s.Seed)
	r.record("weight_column", s.WeightColumn)
	r.recordCount("folds", r.folds)
	r.Input.Split = survey.Split{Group: s.GroupColumn, Time: s.TimeColumn, Parts: r.folds}
	r.require(s.GroupColumn == "" || s.TimeColumn == "", setting("GroupColumn"), strconv.Quote(s.GroupColumn),
		advice.Notef("left out when %v is set", setting("TimeColumn")))
	r.record("group_column", s.GroupColumn)
	r.record("time_column", s.TimeColumn)
	return r
}

// scaling settles what AutoScaling stands for. A fit records "auto" again if it finds
// awkward columns.
func (r *recipe) scaling(auto encode.Scaling) {
	r.Rules.Scaling = cmp.Or(r.Rules.Scaling, auto)
	r.record("scaling", cmp.Or(Scaling(r.Rules.Scaling), StandardScaling))
}

// softScoresKey is where a model file records SoftScores.
const softScoresKey = "soft_scores"

// classify completes a classifier's recipe.
func (r *recipe) classify(s ClassSettings) *recipe {
	for _, label := range slices.Sorted(maps.Keys(s.ClassWeights)) {
		w := s.ClassWeights[label]
		r.require(1e-30 <= w && w <= 1e30, "the weight of class "+strconv.Quote(label), w, "positive, from 1e-30 to 1e+30")
	}
	r.Input.Classify, r.softScores = true, s.SoftScores
	r.Rules.ClassWeights, r.Rules.Balanced = s.ClassWeights, s.Balanced
	r.record("class_weights", quoteLabels(s.ClassWeights))
	r.record("balanced", s.Balanced)
	r.record(softScoresKey, s.SoftScores)
	r.decision(s.Positive, s.Threshold)
	return r
}

// quoteLabels puts in quotes the labels that could be misread in a printed map.
func quoteLabels(weights map[string]float64) map[string]float64 {
	printable := make(map[string]float64, len(weights))
	for label, w := range weights {
		if quoted := strconv.Quote(label); strings.ContainsAny(quoted, ` :\`) {
			label = quoted
		}
		printable[label] = w
	}
	return printable
}

func (r *recipe) decision(positive string, threshold float64) {
	r.Decision = train.Decision{Positive: positive, Threshold: max(threshold, 0), BestF1: threshold == Auto}
	r.require(threshold == Auto || 0 <= threshold && threshold <= 1, setting("Threshold"), threshold, "a probability, from 0 to 1")
	r.require(threshold == 0 || positive != "", setting("Positive"), "not set", advice.Notef("the class that %v is for", setting("Threshold")))
	if positive != "" {
		r.Record["positive"] = positive // even if it reads "false"
	}
	if threshold != 0 {
		r.record("threshold", threshold)
	}
}

// regress completes a regressor's recipe.
func (r *recipe) regress(s TargetSettings) *recipe {
	r.Rules.Intercept, r.Rules.ScaleTargets = s.Intercept, s.ScaleTargets
	r.record("intercept", s.Intercept)
	r.record("scale_targets", s.ScaleTargets)
	return r
}
