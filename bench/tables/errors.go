package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/golearnelm/elm/bench/experiment"
)

// A contender has its fits of each table.
type contender struct {
	name string
	fits [][]fit
}

// mean returns the geometric mean of a measure over the fits of table i.
func (c contender) mean(i int, measure func(fit) float64) float64 {
	var values experiment.Sample
	for _, f := range c.fits[i] {
		values.Add(measure(f))
	}
	return values.GeometricMean()
}

// ratios returns, for each table, a measure over that of another contender.
func (c contender) ratios(other contender, measure func(fit) float64) (ratios experiment.Sample) {
	for i := range c.fits {
		ratios.Add(c.mean(i, measure) / other.mean(i, measure))
	}
	return ratios
}

func errorOf(f fit) float64   { return f.Error }
func secondsOf(f fit) float64 { return f.Seconds }
func bytesOf(f fit) float64   { return f.Bytes }

// contenders fits every table with the default model, that within each budget, and the
// peers. They take turns, so that a drift in the machine's speed falls on all alike.
func (b *bench) contenders() (ours, peers []contender, err error) {
	flags := [][]string{nil}
	for _, budget := range slices.DeleteFunc(b.budgets, func(budget string) bool { return budget == "" }) {
		flags = append(flags, []string{"--max-neurons", budget})
	}
	ours, peers = make([]contender, len(flags)), make([]contender, len(b.peers))
	for _, t := range b.tables {
		for k := range ours {
			fits := make([]fit, b.seeds)
			for seed := range fits {
				fits[seed], err = b.elm.judge(t, append([]string{"--seed", strconv.Itoa(seed + 1)}, flags[k]...)...)
				if err != nil {
					return nil, nil, err
				}
			}
			ours[k] = contender{strings.Join(append([]string{"elm train"}, flags[k]...), " "), append(ours[k].fits, fits)}
		}
		for k, peer := range b.peers {
			f, err := b.python.train(peer, t, filepath.Join(b.dir, peer))
			if err != nil {
				return nil, nil, err
			}
			peers[k] = contender{peer + " " + f.Version, append(peers[k].fits, []fit{f.fit})}
		}
	}
	return ours, peers, nil
}

func (b *bench) errors() error {
	ours, peers, err := b.contenders()
	if err != nil {
		return err
	}
	yardstick := peers[0]
	experiment.Heading(b.w, "Against gradient boosting", fmt.Sprintf("Geometric means over %d tables and %d seeds, divided by those of %s. "+
		"Times are CPU time on one thread: of the whole command, and of a peer's fit alone.", len(b.tables), b.seeds, yardstick.name))
	out := experiment.NewTable(b.w, "Defaults of | Error | Tables won | Worst table | Training time | File size | Neurons")
	for _, c := range slices.Concat(ours, peers) {
		errors := c.ratios(yardstick, errorOf)
		won := slices.DeleteFunc(slices.Clone(errors), func(ratio float64) bool { return ratio >= 1 })
		var neurons experiment.Sample
		for _, f := range slices.Concat(c.fits...) {
			neurons.Add(f.Neurons)
		}
		out.Row("%s | %.3f | %d | %.3f | %.2f | %.2f | %.0f", c.name, errors.GeometricMean(), len(won), slices.Max(errors),
			c.ratios(yardstick, secondsOf).GeometricMean(), c.ratios(yardstick, bytesOf).GeometricMean(), neurons.Mean())
	}

	experiment.Heading(b.w, "Each table", "The default model's error is divided by each peer's.")
	out = experiment.NewTable(b.w, "Table | Rows | Error ÷ "+strings.Join(b.peers, " | Error ÷ ")+" | Seconds | Seconds of "+b.peers[0]+" | Neurons | kB")
	for i, t := range b.tables {
		var ratios []string
		for _, peer := range peers {
			ratios = append(ratios, fmt.Sprintf("%.3f", ours[0].ratios(peer, errorOf)[i]))
		}
		out.Row("%s | %d | %s | %.3f | %.3f | %.0f | %.0f", t.name, t.rows, strings.Join(ratios, " | "), ours[0].mean(i, secondsOf), yardstick.mean(i, secondsOf),
			ours[0].mean(i, func(f fit) float64 { return f.Neurons }), ours[0].mean(i, bytesOf)/1000)
	}
	return nil
}

func (b *bench) accuracy() error {
	paths, err := filepath.Glob(filepath.Join(b.paper, "*.train.csv"))
	if err != nil || len(paths) == 0 {
		return fmt.Errorf("%s has no file NAME.train.csv", b.paper)
	}
	experiment.Heading(b.w, "Accuracy", fmt.Sprintf("The default model's test accuracy in percent, as a mean of %d seeds.", b.seeds))
	out := experiment.NewTable(b.w, "Set | Model | Accuracy")
	var all experiment.Sample
	for _, path := range paths {
		stem := strings.TrimSuffix(path, ".train.csv")
		var accuracies experiment.Sample
		var f fit
		for seed := range b.seeds {
			f, err = b.elm.judge(table{task: "classify", train: path, test: stem + ".test.csv"}, "--seed", strconv.Itoa(seed+1))
			if err != nil {
				return err
			}
			accuracies.Add(100 * f.accuracy)
		}
		all.Add(accuracies.Mean())
		out.Row("%s | %s | %.2f", filepath.Base(stem), f.Model, accuracies.Mean())
	}
	out.Row("mean | | %.2f", all.Mean())
	return nil
}
