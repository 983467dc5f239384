package main

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"

	"github.com/sjwhitworth/golearn/base"

	"github.com/golearnelm/elm/bench/experiment"
	"github.com/golearnelm/elm/dataset"
	"github.com/golearnelm/elm/golearnelm"
)

const (
	outlierSet   = "concrete"
	outlierShare = 0.2 // of the training rows
	outlierSize  = 10  // standard deviations of the target
)

// A regressionTrial is the default regressor with some loss, on a set in which a
// share of the training targets are outliers.
type regressionTrial struct {
	set      string
	loss     golearnelm.Loss
	outliers float64
}

func (s *study) regression() error {
	experiment.Heading(s.w, "Regression",
		"NewELMRegressor(), tested on every third row. The goals are level with a tuned support vector regressor.")
	table := experiment.NewTable(s.w, "Set | Test RMSE | Fit, s | Goal")
	for _, goal := range []struct {
		set  string
		rmse float64
	}{{"concrete", 6.4}, {"airfoil", 2.45}, {"abalone", 2.13}} {
		rmse, fit, err := s.regress(regressionTrial{set: goal.set})
		if err != nil {
			return err
		}
		table.Row("%s | %s | %.2f | ≤ %g, %s", goal.set, rmse.Spread(3), fit.Mean(), goal.rmse, verdict(rmse.Mean() <= goal.rmse))
	}
	return nil
}

func (s *study) outliers() error {
	experiment.Heading(s.w, "Outliers", fmt.Sprintf(
		"NewELMRegressor() on %s, with %g%% of the training targets raised by %d standard deviations.\n"+
			"The test rows, every third, stay clean.", outlierSet, 100*outlierShare, outlierSize))
	table := experiment.NewTable(s.w, "Loss | Test RMSE | Share of the squared loss's | Fit, s | Goal")
	squared, fit, err := s.regress(regressionTrial{outlierSet, golearnelm.SquaredLoss, outlierShare})
	if err != nil {
		return err
	}
	table.Row("%v | %s | 1 | %.2f | none", golearnelm.SquaredLoss, squared.Spread(2), fit.Mean())
	for _, goal := range []struct {
		loss  golearnelm.Loss
		share float64
	}{{golearnelm.AbsoluteLoss, 0.5}, {golearnelm.ReweightedLoss, 0.75}} {
		rmse, fit, err := s.regress(regressionTrial{outlierSet, goal.loss, outlierShare})
		if err != nil {
			return err
		}
		share := rmse.Mean() / squared.Mean()
		table.Row("%v | %s | %.2f | %.2f | < %g, %s", goal.loss, rmse.Spread(2), share, fit.Mean(), goal.share, verdict(share < goal.share))
	}
	return nil
}

// regress returns a trial's test RMSE, and the seconds of its fit, for each seed.
func (s *study) regress(t regressionTrial) (rmse, fit experiment.Sample, err error) {
	for i := range s.seeds {
		// Outliers are written into the grid, so each seed needs its own.
		all, err := dataset.Load(filepath.Join(s.regressionDir, t.set+".csv"), dataset.Task("regress"))
		if err != nil {
			return nil, nil, err
		}
		kept, held := experiment.Partition(experiment.Rows(all), 3, 2)
		if err := raise(all, kept, t.outliers, uint64(i)); err != nil {
			return nil, nil, err
		}
		e := golearnelm.NewELMRegressor()
		e.Seed, e.Neurons, e.Loss = i+1, s.neurons, t.loss
		score, seconds, err := experiment.TryRegressor(e, experiment.View(all, kept), experiment.View(all, held))
		if err != nil {
			return nil, nil, fmt.Errorf("the %v loss on %s: %w", t.loss, t.set, err)
		}
		rmse.Add(score)
		fit.Add(seconds)
	}
	return rmse, fit, nil
}

// raise turns the targets of a random share of the listed rows into outliers.
func raise(g *base.DenseInstances, rows []int, share float64, seed uint64) error {
	target, err := g.GetAttribute(g.AllClassAttributes()[0])
	if err != nil {
		return err
	}
	var values experiment.Sample
	for _, row := range rows {
		values.Add(base.UnpackBytesToFloat(g.Get(target, row)))
	}
	step := outlierSize * values.Deviation()
	order := rand.New(rand.NewPCG(seed, 0)).Perm(len(rows))
	for _, i := range order[:int(share*float64(len(rows)))] {
		g.Set(target, rows[i], base.PackFloatToBytes(values[i]+step))
	}
	return nil
}
