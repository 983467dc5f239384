package main

import (
	"fmt"

	"github.com/golearnelm/elm/bench/experiment"
)

// paperRounds is the number of rounds for which the paper runs DGR-ELM.
const paperRounds = 100

func (s *study) gr() error {
	experiment.Heading(s.w, "Tables 3 and 4: ELM and GR-ELM",
		"The paper's layer and settings. GR-ELM stops on the duality gap, and is scored after pruning.\n"+
			"The paper's times are from MATLAB on a 3.6 GHz Core i7.")
	return s.beside(paperELM, paperGRELM)
}

func (s *study) dgr() error {
	experiment.Heading(s.w, "Tables 7 to 10: DGR-ELM", fmt.Sprintf(
		"On 1, 2 and 4 shards, each with the whole of λ₂ as in the paper, for at most %d rounds.\n"+
			"The paper's times are from C and MPI on a 3.6 GHz Core i7.", paperRounds))
	return s.beside(paperDGRELM(1), paperDGRELM(2), paperDGRELM(4))
}

// beside writes the accuracy and the times of methods beside the paper's.
func (s *study) beside(methods ...method) error {
	table := experiment.NewTable(s.w,
		"Set | Model | Train, % | Paper | Test, % | Paper | Fit, ms | Paper | Predict, ms | Paper")
	ms := func(seconds float64) string { return experiment.Digits(1000 * seconds) }
	means := make([]struct{ train, paperTrain, test, paperTest experiment.Sample }, len(methods))
	err := s.each(s.sets, methods, func(set experiment.Set, outcomes []*outcome) {
		for i, o := range outcomes {
			paper := s.published[subject{set.Name, methods[i].name}]
			table.Row("%s | %s | %s | %.2f ± %.2f | %s | %.2f ± %.2f | %s | %.1f | %s | %.1f", set.Name, methods[i].name,
				o.train.Spread(2), paper.train, paper.trainDeviation, o.test.Spread(2), paper.test, paper.testDeviation,
				ms(o.fit.Mean()), 1000*paper.fit, ms(o.predict.Mean()), 1000*paper.predict)
			means[i].train.Add(o.train.Mean())
			means[i].paperTrain.Add(paper.train)
			means[i].test.Add(o.test.Mean())
			means[i].paperTest.Add(paper.test)
		}
	})
	if err != nil {
		return err
	}
	for i, m := range means {
		table.Row("**Mean** | %s | %.2f | %.2f | %.2f | %.2f | | | |",
			methods[i].name, m.train.Mean(), m.paperTrain.Mean(), m.test.Mean(), m.paperTest.Mean())
	}
	return nil
}

func (s *study) survivors() error {
	experiment.Heading(s.w, "Tables 5 and 6: settings and neurons",
		"The settings are the paper's, with λ₂ = 0.1. ELM keeps all its neurons.")
	table := experiment.NewTable(s.w, "Set | ELM's C | GR-ELM's C | λ₁ | GR-ELM's neurons | Paper")
	var ours, theirs experiment.Sample
	err := s.each(s.sets, []method{paperGRELM}, func(set experiment.Set, o []*outcome) {
		neurons, paper := o[0].neurons.Mean(), s.published[subject{set.Name, paperGRELM.name}].neurons
		table.Row("%s | %g | %g | %g | %.1f | %.1f", set.Name, set.RidgeC, set.C, set.Lambda1, neurons, paper)
		ours.Add(neurons)
		theirs.Add(paper)
	})
	if err != nil {
		return err
	}
	table.Row("**Mean** | | | | %.1f | %.1f", ours.Mean(), theirs.Mean())
	return nil
}
