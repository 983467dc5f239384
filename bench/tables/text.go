package main

import (
	"errors"
	"slices"

	"github.com/golearnelm/elm/bench/experiment"
)

// text prints the error on each table with texts or scored codes, and the time that those take.
func (b *bench) text() error {
	var ratios experiment.Sample
	var out experiment.Table
	for _, t := range b.tables {
		with, err := b.elm.judge(t)
		if err != nil {
			return err
		}
		ignored, others, err := b.elm.ignoringTexts()
		if err != nil {
			return err
		}
		if ignored == nil {
			continue
		}
		without, errFit := with, error(nil)
		if others {
			without, errFit = b.elm.judge(t, ignored...)
		}
		peer, errPeer := b.recorded(t.name, "lightgbm")
		if err := errors.Join(errFit, errPeer); err != nil {
			return err
		}
		if len(ratios) == 0 {
			experiment.Heading(b.w, "Texts and codes", "Errors are over LightGBM's. A table of nothing else cannot be fitted without them.")
			out = experiment.NewTable(b.w, "Table | Error | Without them | CPU seconds | Without them | kB")
		}
		ratios.Add(with.Error / peer)
		if others {
			out.Row("%s | %.3f | %.3f | %.2f | %.2f | %.0f", t.name, with.Error/peer, without.Error/peer, with.Seconds, without.Seconds, with.Bytes/1000)
		} else {
			out.Row("%s | %.3f | | %.2f | | %.0f", t.name, with.Error/peer, with.Seconds, with.Bytes/1000)
		}
	}
	if len(ratios) > 0 {
		out.Row("all | %.3f | | | |", ratios.GeometricMean())
	}
	return nil
}

// ignoringTexts returns the flags that leave out the last model's texts, and whether it has other features.
func (c *command) ignoringTexts() (flags []string, others bool, err error) {
	type column struct{ Name, Type string }
	var model struct{ Columns []column }
	_, err = c.run(&model, 1, "inspect", c.model)
	for _, f := range model.Columns {
		if f.Type == "text" {
			flags = append(flags, "--ignore", f.Name)
		}
	}
	return flags, slices.ContainsFunc(model.Columns, func(f column) bool { return f.Type != "text" }), err
}
