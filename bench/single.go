package main

import (
	"fmt"

	"github.com/golearnelm/elm/bench/experiment"
	"github.com/golearnelm/elm/golearnelm"
)

// singleSlack is the percentage points by which rounding to float32 may part the two
// sides' accuracies.
const singleSlack = 0.2

// fitSingle fits a ridge ELM at a set's fixed settings in single precision, and returns
// it with its parts and its accuracy. A fit that fell back would be different work.
func (b *bench) fitSingle(s experiment.Set) (e *golearnelm.ELM, n network, accuracy float64, err error) {
	e = b.ridge(s)
	e.Precision = golearnelm.SinglePrecision
	if n, err = unpack(e, s); err != nil {
		return nil, n, 0, err
	}
	if r := e.Report(); r.Precision != golearnelm.SinglePrecision {
		return nil, n, 0, fmt.Errorf("%s was not fitted in single precision: %q", s.Name, r.Notes)
	}
	accuracy, err = experiment.Score(e, s.Test)
	return e, n, accuracy, err
}

// agreement returns the percentage of a set's test rows on which a fitted ELM has the
// labels of a fit in double precision.
func (b *bench) agreement(e *golearnelm.ELM, s experiment.Set) (float64, error) {
	double := b.ridge(s)
	if err := double.Fit(s.Train); err != nil {
		return 0, err
	}
	labels, err := double.Predict(s.Test)
	if err != nil {
		return 0, err
	}
	predicted, err := e.Predict(s.Test)
	if err != nil {
		return 0, err
	}
	return experiment.Accuracy(labels, predicted)
}

func (b *bench) single() error {
	table, err := b.versus("Single precision",
		"Ridge ELM at fixed settings with `SinglePrecision`. NumPy in float32 has the same scheme: products of H\n"+
			"less a centre, summed and solved in float64. The labels are those of the test rows.",
		"Set | Ours, ms | NumPy float64, ms | Speed-up | NumPy float32, ms | Speed-up | Labels as in double precision, % | NumPy's float32 variant")
	if err != nil {
		return err
	}
	var overDouble, overSingle experiment.Sample
	for _, s := range b.sets {
		ridge, n, accuracy, err := b.fitSingle(s)
		if err != nil {
			return err
		}
		same, err := b.agreement(ridge, s)
		if err != nil {
			return err
		}
		double := n.fitting("fit", s.RidgeC)
		if _, err := b.enter(double, accuracy, singleSlack); err != nil {
			return err
		}
		e, times, err := b.duel(n.fitting("fit_single", s.RidgeC), accuracy, singleSlack, b.python.time(double), fitting(ridge, s.Train))
		if err != nil {
			return err
		}
		theirSingle, theirDouble, ours := times[0], times[1], times[2]
		overDouble.Add(theirDouble / ours)
		overSingle.Add(theirSingle / ours)
		table.Row("%s | %s | %s | %.2f | %s | %.2f | %.2f | %s",
			s.Name, ms(ours), ms(theirDouble), theirDouble/ours, ms(theirSingle), theirSingle/ours, same, e.Choice)
	}
	table.Row("geometric mean | | | **%.2f** | | **%.2f** | |", overDouble.GeometricMean(), overSingle.GeometricMean())
	return nil
}

func (b *bench) onnx() error {
	table, err := b.versus("ONNX Runtime",
		"The classes of the test rows, from the same single-precision ridge model. We start from a golearn grid.\n"+
			"ONNX Runtime is handed float32 rows; its threading, block size and operators are the fastest of those tried.",
		"Set | Ours, ms | ONNX Runtime, ms | Speed-up | Accuracy, % | ONNX Runtime's | Its variant")
	if err != nil {
		return err
	}
	var speedups experiment.Sample
	for _, s := range b.sets {
		ridge, n, accuracy, err := b.fitSingle(s)
		if err != nil {
			return err
		}
		e, times, err := b.duel(n.scoring("onnx_runtime"), accuracy, singleSlack, predicting(ridge, s.Test))
		if err != nil {
			return err
		}
		theirs, ours := times[0], times[1]
		speedups.Add(theirs / ours)
		table.Row("%s | %s | %s | %.2f | %.2f | %.2f | %s", s.Name, ms(ours), ms(theirs), theirs/ours, accuracy, e.Check, e.Choice)
	}
	table.Row("geometric mean | | | **%.2f** | | |", speedups.GeometricMean())
	return nil
}
