package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/golearnelm/elm/bench/experiment"
)

// The goals of the solvers at the paper's settings.
const (
	accuracyMargin = 0.5 // points, beyond the reference's deviation
	neuronMargin   = 0.2 // of the reference's neurons

	shardRows   = 1000 // the sets with more training rows have the goal
	shardMargin = 1.0  // points

	consensusShards = 4
	consensusRounds = 150
	consensusExcess = 1e-3 // of the optimal objective
)

func (s *study) reference() error {
	experiment.Heading(s.w, "GR-ELM against an independent implementation", fmt.Sprintf(
		"Both have the paper's settings and the same rows. The goal is a test accuracy within %g points\n"+
			"plus the reference's deviation, and neurons within %g%%.", accuracyMargin, 100*neuronMargin))
	table := experiment.NewTable(s.w, "Set | Test, % | Reference | Neurons | Reference | Iterations | Goal")
	return s.each(s.sets, []method{paperGRELM}, func(set experiment.Set, outcomes []*outcome) {
		o := outcomes[0]
		met := within(o.test.Mean(), set.Accuracy, accuracyMargin+set.Deviation) &&
			within(o.neurons.Mean(), set.Neurons, neuronMargin*set.Neurons)
		table.Row("%s | %s | %.2f ± %.2f | %.0f | %.0f | %.0f | %s", set.Name,
			o.test.Spread(2), set.Accuracy, set.Deviation, o.neurons.Mean(), set.Neurons, o.iterations.Mean(), verdict(met))
	})
}

func (s *study) shards() error {
	experiment.Heading(s.w, "DGR-ELM against GR-ELM", fmt.Sprintf(
		"Test accuracy in percent, with the rounds in brackets, on the training rows as they come and sorted\n"+
			"by class. On sets of over %d training rows, the goal is to be within %g point of GR-ELM.", shardRows, shardMargin))
	methods, header := []method{paperGRELM}, "Set | GR-ELM"
	for _, sorted := range []bool{false, true} {
		for _, shards := range []int{2, 4} {
			m := convergedDGRELM(shards, sorted)
			methods, header = append(methods, m), header+" | "+m.name
		}
	}
	table := experiment.NewTable(s.w, header+" | Goal")
	large := func(set experiment.Set) bool { return experiment.Rows(set.Train) > shardRows }
	return s.each(s.only(large), methods, func(set experiment.Set, outcomes []*outcome) {
		whole, met := outcomes[0].test.Mean(), true
		var cells []string
		for _, o := range outcomes[1:] {
			cells = append(cells, fmt.Sprintf("%.2f (%.0f)", o.test.Mean(), o.iterations.Mean()))
			met = met && within(o.test.Mean(), whole, shardMargin)
		}
		table.Row("%s | %.2f | %s | %s", set.Name, whole, strings.Join(cells, " | "), verdictIf(large(set), met))
	})
}

func (s *study) consensus() error {
	experiment.Heading(s.w, "Consensus against the optimum", fmt.Sprintf(
		"How far the objective is above GR-ELM's, as a share of it, after at most %d rounds on %d shards.\n"+
			"The goal is at most %g for every seed.", consensusRounds, consensusShards, consensusExcess))
	table := experiment.NewTable(s.w, "Set | Rounds | Mean excess | Largest | Goal")
	limited := consensus{shards: consensusShards, rounds: consensusRounds}.method("limited consensus")
	hasGoal := among("satimage", "magic", "usps")
	return s.each(s.only(hasGoal), []method{optimum, limited}, func(set experiment.Set, o []*outcome) {
		var excess experiment.Sample
		for seed, least := range o[0].objective {
			excess.Add(o[1].objective[seed]/least - 1)
		}
		largest := slices.Max(excess)
		table.Row("%s | %.0f | %.1e | %.1e | %s",
			set.Name, o[1].iterations.Mean(), excess.Mean(), largest, verdictIf(hasGoal(set), largest <= consensusExcess))
	})
}
