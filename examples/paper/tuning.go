package main

import (
	"fmt"
	"slices"

	"github.com/golearnelm/elm/bench/experiment"
)

// The goals of the classifiers that tune themselves.
const (
	// These three are for the mean over all the paper's sets.
	ridgeAccuracy  = 87.3
	prunedAccuracy = 87.0
	prunedNeurons  = 400
	paperSets      = 22

	neuronBudget = 50

	calibrationBins  = 10
	calibrationLimit = 0.03
)

// budgetAccuracy has the least test accuracies within neuronBudget, in percent.
var budgetAccuracy = map[string]float64{"satimage": 86.5, "usps": 85, "dna": 89, "spambase": 91, "segment": 92}

func (s *study) defaults() error {
	experiment.Heading(s.w, "Default settings",
		"Test accuracy of NewELM() and NewGRELM(), which tune themselves on the training rows, and of a tuned RBF SVM.")
	table := experiment.NewTable(s.w, "Set | ELM, % | GR-ELM, % | Neurons | SVM, % | ELM's fit, s | GR-ELM's fit, s")
	var ridge, pruned, neurons, svm experiment.Sample
	err := s.each(s.sets, []method{defaultELM, defaultGRELM}, func(set experiment.Set, o []*outcome) {
		table.Row("%s | %s | %s | %.0f | %.2f | %.2f | %.2f", set.Name,
			o[0].test.Spread(2), o[1].test.Spread(2), o[1].neurons.Mean(), set.SVM, o[0].fit.Mean(), o[1].fit.Mean())
		ridge.Add(o[0].test.Mean())
		pruned.Add(o[1].test.Mean())
		neurons.Add(o[1].neurons.Mean())
		svm.Add(set.SVM)
	})
	if err != nil {
		return err
	}
	table.Row("**Mean** | %.2f | %.2f | %.0f | %.2f | |", ridge.Mean(), pruned.Mean(), neurons.Mean(), svm.Mean())
	if len(s.sets) == paperSets {
		table.Row("Goal | ≥ %.1f, %s | ≥ %.1f, %s | ≤ %d, %s | | |",
			ridgeAccuracy, verdict(ridge.Mean() >= ridgeAccuracy),
			prunedAccuracy, verdict(pruned.Mean() >= prunedAccuracy),
			prunedNeurons, verdict(neurons.Mean() <= prunedNeurons))
	}
	return nil
}

func (s *study) budget() error {
	experiment.Heading(s.w, "A neuron budget", fmt.Sprintf("NewGRELM() with MaxNeurons = %d.", neuronBudget))
	table := experiment.NewTable(s.w, "Set | Test, % | Most neurons | Fit, s | Goal")
	sets := s.only(func(set experiment.Set) bool { return budgetAccuracy[set.Name] > 0 })
	return s.each(sets, []method{budgetGRELM}, func(set experiment.Set, outcomes []*outcome) {
		o, goal := outcomes[0], "none"
		most := slices.Max(o.neurons)
		if least, ok := budgetAccuracy[set.Name]; ok {
			goal = fmt.Sprintf("≥ %.1f, %s", least, verdict(o.test.Mean() >= least && most <= neuronBudget))
		}
		table.Row("%s | %s | %.0f | %.2f | %s", set.Name, o.test.Spread(2), most, o.fit.Mean(), goal)
	})
}

func (s *study) calibration() error {
	experiment.Heading(s.w, "Calibration", fmt.Sprintf(
		"The expected calibration error of the default classifiers on the test rows, in %d bins.\n"+
			"The goal is at most %g for both.", calibrationBins, calibrationLimit))
	table := experiment.NewTable(s.w, "Set | ELM | GR-ELM | Goal")
	hasGoal := among("satimage", "magic", "spambase")
	return s.each(s.only(hasGoal), []method{defaultELM, defaultGRELM}, func(set experiment.Set, o []*outcome) {
		ridge, pruned := o[0].calibration, o[1].calibration
		met := max(ridge.Mean(), pruned.Mean()) <= calibrationLimit
		table.Row("%s | %s | %s | %s", set.Name, ridge.Spread(4), pruned.Spread(4), verdictIf(hasGoal(set), met))
	})
}
