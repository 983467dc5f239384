//go:build !cgo

package main

import "github.com/golearnelm/elm/bench/experiment"

func (b *bench) golearn() error {
	experiment.Heading(b.w, "golearn's classifiers", "Left out: they need cgo, and this build has none.")
	return nil
}
