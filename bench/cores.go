package main

import (
	"fmt"
	"runtime"

	"github.com/golearnelm/elm/bench/experiment"
)

// alone returns a contender that runs c on one core.
func alone(c contender) contender {
	return func() (float64, error) {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
		return c()
	}
}

func (b *bench) cores() error {
	experiment.Heading(b.w, "Cores", "Ridge ELM at fixed settings, on one core and on all.")
	table := experiment.NewTable(b.w, fmt.Sprintf(
		"Set | Fit on 1, ms | On %d, ms | Speed-up | Predict on 1, ms | On %[1]d, ms | Speed-up", runtime.GOMAXPROCS(0)))
	var fits, predictions experiment.Sample
	for _, s := range b.sets {
		ridge := b.ridge(s)
		fit, predict := fitting(ridge, s.Train), predicting(ridge, s.Test)
		t, err := b.race(alone(fit), fit, alone(predict), predict)
		if err != nil {
			return err
		}
		fits.Add(t[0] / t[1])
		predictions.Add(t[2] / t[3])
		table.Row("%s | %s | %s | %.2f | %s | %s | %.2f", s.Name, ms(t[0]), ms(t[1]), t[0]/t[1], ms(t[2]), ms(t[3]), t[2]/t[3])
	}
	table.Row("geometric mean | | | **%.2f** | | | **%.2f**", fits.GeometricMean(), predictions.GeometricMean())
	return nil
}
