// Noise repeats the experiment of Vásquez, Mora, Salazar and Gelvez, "Extreme
// learning machine adapted to noise based on optimization algorithms": it fits
// noisy samples of a polynomial by Moore-Penrose, gradient descent and
// Levenberg-Marquardt. It prints the paper's Table 2 as Markdown, and can draw its
// two figures. docs/results.md explains the method.
//
//	go run ./examples/noise [-images DIR] [-trials N] [-seed N]
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"

	"github.com/golearnelm/elm/bench/experiment"
)

func main() { experiment.Main(run) }

func run(args []string, w io.Writer) error {
	flags := flag.NewFlagSet("noise", flag.ContinueOnError)
	images := flags.String("images", "", "`directory` to write the two figures into (default: draw none)")
	trials := flags.Int("trials", 50, "trials for each set")
	seed := flags.Uint64("seed", 1, "seed of the polynomials, the samples and the hidden layers")
	if err := experiment.Parse(flags, args); err != nil {
		return err
	}
	if *trials < 2 {
		return errors.New("-trials must be at least 2")
	}

	fmt.Fprintf(w, "# ELM on noisy data\n\nThe test RMSE against the clean curve, over %d trials.\n", *trials)
	for _, r := range readings {
		experiment.Heading(w, r.title, r.text)
		table := experiment.NewTable(w, "Set | Neurons | Method | Mean | Deviation | Median | Fit, ms | Paper's mean | Paper's deviation")
		for i, s := range sets {
			results, err := compare(s, r, *trials, *seed)
			if err != nil {
				return err
			}
			for j, result := range results {
				table.Row("%s | %d | %s | %s", s.name, s.neurons, methods[j].name, cells(result, s, j))
			}
			if *images != "" && i == 0 && !r.literal {
				if err := drawFigures(*images, results, *seed); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// cells formats the result of the method at the given index, and the paper's.
func cells(r result, s set, method int) string {
	paper := " | "
	if method < len(s.paper) {
		paper = fmt.Sprintf("%.4f | %.4f", s.paper[method].mean, s.paper[method].deviation)
	}
	return fmt.Sprintf("%.4f | %.4f | %.4f | %s | %s",
		r.rmse.Mean(), r.rmse.Deviation(), r.rmse.Median(), experiment.Digits(1000*r.seconds.Mean()), paper)
}
