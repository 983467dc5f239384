package main

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/sjwhitworth/golearn/base"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/golearnelm/elm/bench/experiment"
)

// A study is one run of the command.
type study struct {
	w             io.Writer
	seeds         int64
	neurons       int
	regressionDir string

	sets      []experiment.Set
	named     bool // whether the user chose the sets
	published map[subject]figures
	outcomes  map[subject]*outcome
}

// A subject names a set and a method.
type subject struct{ set, method string }

// An outcome has a measurement for each seed, in the seeds' order.
type outcome struct {
	train, test                    experiment.Sample // accuracy, in percent
	fit, predict                   experiment.Sample // seconds
	neurons, iterations, objective experiment.Sample
	calibration                    experiment.Sample
}

// load reads the named sets from a directory, or all of them without names.
func (s *study) load(dir string, names []string) (err error) {
	if s.published, err = readPublished(); err != nil {
		return err
	}
	references, err := experiment.References(dir, names)
	if err != nil {
		return err
	}
	s.named = len(names) > 0
	for _, r := range references {
		if _, ok := s.published[subject{r.Name, paperELM.name}]; !ok {
			return fmt.Errorf("the paper has no set named %q", r.Name)
		}
		set, err := r.Load(dir)
		if err != nil {
			return err
		}
		s.sets = append(s.sets, set)
	}
	return nil
}

// only returns the sets that pass a test, or all those that the user named.
func (s *study) only(keep func(experiment.Set) bool) []experiment.Set {
	return slices.DeleteFunc(slices.Clone(s.sets), func(set experiment.Set) bool { return !s.named && !keep(set) })
}

// among returns the test that a set has one of the given names.
func among(names ...string) func(experiment.Set) bool {
	return func(set experiment.Set) bool { return slices.Contains(names, set.Name) }
}

// each calls row for each set, with the outcome of each method on it.
func (s *study) each(sets []experiment.Set, methods []method, row func(experiment.Set, []*outcome)) error {
	for _, set := range sets {
		outcomes := make([]*outcome, len(methods))
		for i, m := range methods {
			key := subject{set.Name, m.name}
			if s.outcomes[key] == nil {
				o, err := s.measure(set, m)
				if err != nil {
					return fmt.Errorf("%s on %s: %w", m.name, set.Name, err)
				}
				s.outcomes[key] = o
			}
			outcomes[i] = s.outcomes[key]
		}
		row(set, outcomes)
	}
	return nil
}

// measure fits a method to a set once for each seed.
func (s *study) measure(set experiment.Set, m method) (*outcome, error) {
	if m.sorted {
		set.Train = sortedByClass(set.Train)
	}
	truth := labels(set.Test)
	o := new(outcome)
	for i := range s.seeds {
		e := m.build(set.Reference, draw{seed: i + 1, neurons: s.neurons})
		trial, err := set.Try(e)
		if err != nil {
			return nil, err
		}
		train, err := experiment.Score(e, set.Train)
		if err != nil {
			return nil, err
		}
		probabilities, err := e.Probabilities(set.Test)
		if err != nil {
			return nil, err
		}
		report := e.Report()
		o.train.Add(train)
		o.test.Add(trial.Accuracy)
		o.fit.Add(trial.Fit)
		o.predict.Add(trial.Predict)
		o.neurons.Add(float64(report.Neurons))
		o.iterations.Add(float64(report.Iterations))
		o.objective.Add(report.Objective)
		o.calibration.Add(calibrationError(probabilities, e.Model().Classes(), truth))
	}
	return o, nil
}

func labels(g base.FixedDataGrid) []string {
	all := make([]string, experiment.Rows(g))
	for i := range all {
		all[i] = base.GetClass(g, i)
	}
	return all
}

func sortedByClass(g base.FixedDataGrid) base.FixedDataGrid {
	class := labels(g)
	order := make([]int, len(class))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(class[a], class[b]) })
	return experiment.View(g, order)
}

// calibrationError returns the expected calibration error. It puts the rows into
// bins of equal width by their largest probability, and averages over the rows
// the distance between their bin's mean probability and its accuracy.
func calibrationError(probabilities *mat.Dense, classes, truth []string) float64 {
	var excess [calibrationBins]float64
	for i, label := range truth {
		row := probabilities.RawRowView(i)
		best := floats.MaxIdx(row)
		bin := min(int(row[best]*calibrationBins), calibrationBins-1)
		excess[bin] += row[best]
		if classes[best] == label {
			excess[bin]--
		}
	}
	return floats.Norm(excess[:], 1) / float64(len(truth))
}

// verdict words whether a goal is met.
func verdict(met bool) string {
	if met {
		return "met"
	}
	return "**missed**"
}

// verdictIf is verdict for a goal that only some sets have.
func verdictIf(applies, met bool) string {
	if !applies {
		return "none"
	}
	return verdict(met)
}

// within reports whether v is at most margin away from centre.
func within(v, centre, margin float64) bool { return math.Abs(v-centre) <= margin }
