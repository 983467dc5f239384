package main

import (
	"cmp"
	"fmt"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/bench/experiment"
)

// search compares the default fits of the papers' methods, which are mostly their
// search, with those of another build. This build scores the models of both.
func (b *bench) search() error {
	builds := []command{b.elm, {cmp.Or(b.earlier, b.elm.path), b.elm.model}}
	experiment.Heading(b.w, "Against an earlier build", fmt.Sprintf("Default fits of %d tables with %d seeds, in turn, on one thread. "+
		"Each figure is divided by that of %s; all but the total are geometric means.", len(b.tables), b.seeds, builds[1].path))
	out := experiment.NewTable(b.w, "Model | Total CPU time | CPU time | Slowest table | Error | Worst table | Neurons")
	for _, model := range []string{"elm", "grelm"} {
		var sides [2]contender
		var totals [2]float64
		for _, t := range b.tables {
			for k, build := range builds {
				fits := make([]fit, b.seeds)
				for seed := range fits {
					f, err := build.train(t, 1, "--model", model, "--seed", strconv.Itoa(seed+1))
					if err == nil {
						err = b.elm.score(&f, t)
					}
					if err != nil {
						return err
					}
					fits[seed], totals[k] = f, totals[k]+f.Seconds
				}
				sides[k].fits = append(sides[k].fits, fits)
			}
		}
		seconds, errors := sides[0].ratios(sides[1], secondsOf), sides[0].ratios(sides[1], errorOf)
		neurons := sides[0].ratios(sides[1], func(f fit) float64 { return f.Neurons })
		out.Row("%s | **%.3f** | **%.3f** | %.2f | **%.4f** | %.3f | %.2f", model, totals[0]/totals[1],
			seconds.GeometricMean(), floats.Max(seconds), errors.GeometricMean(), floats.Max(errors), neurons.GeometricMean())
	}
	return nil
}
