package main

import (
	"math"

	"github.com/golearnelm/elm/bench/experiment"
	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/shim/lapack"
)

// Both sides have the same layer, so only rounding parts their accuracies. These
// are the percentage points allowed for that, and for the choice of rank when H
// is nearly singular.
const (
	roundingSlack = 0.1
	rankSlack     = 1
)

// versus starts a section that needs the baseline, and its table.
func (b *bench) versus(title, text, header string) (experiment.Table, error) {
	if err := b.python.start(); err != nil {
		return experiment.Table{}, err
	}
	experiment.Heading(b.w, title, text)
	return experiment.NewTable(b.w, header), nil
}

// enter prepares a job, and checks that its result is within a tolerance of ours.
func (b *bench) enter(j job, ours, tolerance float64) (entry, error) {
	e, err := b.python.prepare(j)
	if err != nil {
		return e, err
	}
	return e, agree("the result of "+j.name, ours, e.Check, tolerance)
}

// duel enters a job, and races it. Its time comes before those of the contenders.
func (b *bench) duel(j job, ours, tolerance float64, contenders ...contender) (entry, []float64, error) {
	e, err := b.enter(j, ours, tolerance)
	if err != nil {
		return e, nil, err
	}
	times, err := b.race(append([]contender{b.python.time(j)}, contenders...)...)
	return e, times, err
}

func (b *bench) fit() error {
	table, err := b.versus("Fit",
		"Ridge ELM at fixed settings, from a golearn grid. NumPy starts from an array and is handed the layer;\n"+
			"its sigmoid, block size and triangle are the fastest of those tried. GR-ELM stops at a gap of 1e-4.",
		"Set | Ours, ms | NumPy, ms | Speed-up | Our share of peak | NumPy's | Accuracy, % | NumPy's | NumPy's variant | GR-ELM, ms | GR-ELM ÷ ridge")
	if err != nil {
		return err
	}
	var speedups, costs experiment.Sample
	for _, s := range b.sets {
		ridge := b.ridge(s)
		n, err := unpack(ridge, s)
		if err != nil {
			return err
		}
		accuracy, err := experiment.Score(ridge, s.Test)
		if err != nil {
			return err
		}
		e, times, err := b.duel(n.fitting("fit", s.RidgeC), accuracy, roundingSlack, fitting(ridge, s.Train), fitting(b.pruned(s), s.Train))
		if err != nil {
			return err
		}
		theirs, ours, pruned := times[0], times[1], times[2]
		speedups.Add(theirs / ours)
		costs.Add(pruned / ours)
		table.Row("%s | %s | %s | %.2f | %.0f%% | %.0f%% | %.2f | %.2f | %s | %s | %.2f",
			s.Name, ms(ours), ms(theirs), theirs/ours, b.share(n.fitFlops(), ours), b.share(n.fitFlops(), theirs),
			accuracy, e.Check, e.Choice, ms(pruned), pruned/ours)
	}
	table.Row("geometric mean | | | **%.2f** | | | | | | | **%.2f**", speedups.GeometricMean(), costs.GeometricMean())
	return nil
}

func (b *bench) predict() error {
	table, err := b.versus("Predict",
		"The classes of the test rows, from the same ridge model. The share of peak counts the two products only.",
		"Set | Ours, ms | NumPy, ms | Speed-up | Our share of peak | NumPy's | Accuracy, % | NumPy's | NumPy's variant")
	if err != nil {
		return err
	}
	var speedups experiment.Sample
	for _, s := range b.sets {
		ridge := b.ridge(s)
		n, err := unpack(ridge, s)
		if err != nil {
			return err
		}
		accuracy, err := experiment.Score(ridge, s.Test)
		if err != nil {
			return err
		}
		e, times, err := b.duel(n.scoring("predict"), accuracy, roundingSlack, predicting(ridge, s.Test))
		if err != nil {
			return err
		}
		theirs, ours, flops := times[0], times[1], n.layerFlops(n.test.x.Rows)
		speedups.Add(theirs / ours)
		table.Row("%s | %s | %s | %.2f | %.0f%% | %.0f%% | %.2f | %.2f | %s",
			s.Name, ms(ours), ms(theirs), theirs/ours, b.share(flops, ours), b.share(flops, theirs), accuracy, e.Check, e.Choice)
	}
	table.Row("geometric mean | | | **%.2f** | | | | |", speedups.GeometricMean())
	return nil
}

func (b *bench) row() error {
	table, err := b.versus("One row",
		"The scores of one test row at a time, from a model of 100 neurons. Both sides reuse their buffers.",
		"Set | Ours, ns | NumPy, ns | Speed-up | Accuracy, % | NumPy's | NumPy's variant")
	if err != nil {
		return err
	}
	s := b.sets[0]
	small := s.ELM()
	small.Neurons = 100
	n, err := unpack(small, s)
	if err != nil {
		return err
	}
	model, scores := small.Model(), dense.New(n.test.x.Rows, n.beta.Cols)
	scoreRows := func() error {
		for i := range scores.Rows {
			if err := model.Scores(dense.Row(scores, i), dense.Row(n.test.x, i)); err != nil {
				return err
			}
		}
		return nil
	}
	if err := scoreRows(); err != nil {
		return err
	}
	accuracy := n.test.accuracy(scores)
	e, times, err := b.duel(n.scoring("row"), accuracy, roundingSlack, timed(scoreRows))
	if err != nil {
		return err
	}
	theirs, ours := 1e9*times[0]/float64(scores.Rows), 1e9*times[1]/float64(scores.Rows)
	table.Row("%s | %.0f | %.0f | **%.2f** | %.2f | %.2f | %s", s.Name, ours, theirs, theirs/ours, accuracy, e.Check, e.Choice)
	return nil
}

func (b *bench) lstsq() error {
	table, err := b.versus("Moore-Penrose",
		"`lapack.MinNorm` against `scipy.linalg.lstsq`, on the same H and with the same cut-off for the rank.\n"+
			"The whole fit, with an infinite C, also builds H and calibrates the model.",
		"Set | Ours, ms | SciPy, ms | Speed-up | Training accuracy, % | SciPy's | SciPy's driver | Our whole fit, ms")
	if err != nil {
		return err
	}
	var speedups experiment.Sample
	for _, s := range b.sets {
		whole := b.ridge(s)
		n, err := unpack(whole, s)
		if err != nil {
			return err
		}
		whole.C = math.Inf(1)
		h, t := n.system()
		var beta dense.Matrix
		solve := func() (float64, error) {
			h, t := dense.Clone(h), dense.Clone(t)
			return experiment.Time(func() (err error) {
				beta, _, err = lapack.MinNorm(h, t, 0)
				return err
			})
		}
		if _, err := solve(); err != nil {
			return err
		}
		scores := dense.New(t.Rows, t.Cols)
		dense.Mul(scores, h, beta)
		accuracy := n.train.accuracy(scores)
		e, times, err := b.duel(job{name: "lstsq", arrays: map[string]dense.Matrix{"h": h, "t": t, "y": n.train.y}},
			accuracy, rankSlack, solve, fitting(whole, s.Train))
		if err != nil {
			return err
		}
		theirs, ours := times[0], times[1]
		speedups.Add(theirs / ours)
		table.Row("%s | %s | %s | %.2f | %.2f | %.2f | %s | %s",
			s.Name, ms(ours), ms(theirs), theirs/ours, accuracy, e.Check, e.Choice, ms(times[2]))
	}
	table.Row("geometric mean | | | **%.2f** | | | |", speedups.GeometricMean())
	return nil
}
