package main

import (
	"fmt"
	"math/rand/v2"

	"github.com/golearnelm/elm/bench/experiment"
	"github.com/golearnelm/elm/golearnelm"
)

func (b *bench) tuning() error {
	experiment.Heading(b.w, "Tuning", fmt.Sprintf(
		"Default fits, which choose their own settings, against fits at fixed settings.\n"+
			"The default fits on %s are set against the fixed ones on %s.", b.tiny.Name, b.sets[0].Name))
	table := experiment.NewTable(b.w,
		"Set | Default ELM, ms | Fixed, ms | Cost in fixed fits | Default GR-ELM, ms | Fixed, ms | Cost in fixed fits")
	compare := func(tuned, fixed experiment.Set) error {
		ridge, pruned := golearnelm.NewELM(), golearnelm.NewGRELM()
		ridge.Neurons, pruned.Neurons = b.neurons, b.neurons
		t, err := b.race(
			fitting(ridge, tuned.Train), fitting(b.ridge(fixed), fixed.Train),
			fitting(pruned, tuned.Train), fitting(b.pruned(fixed), fixed.Train))
		if err != nil {
			return err
		}
		table.Row("%s | %s | %s | **%.2f** | %s | %s | **%.2f**",
			tuned.Name, ms(t[0]), ms(t[1]), t[0]/t[1], ms(t[2]), ms(t[3]), t[2]/t[3])
		return nil
	}
	for _, s := range b.sets {
		if err := compare(s, s); err != nil {
			return err
		}
	}
	return compare(b.tiny, b.sets[0])
}

func (b *bench) grid() error {
	const folds, samplesPerC = 5, 3
	s := b.searched
	columns, rows := s.Train.Size()
	search := b.pruned(s)
	search.C, search.Lambda1, search.Folds = golearnelm.Auto, golearnelm.Auto, folds
	search.CGrid, search.Lambda1Grid = golearnelm.PaperGrid(rows, columns-1)
	all, sampled := folds*len(search.CGrid)*len(search.Lambda1Grid), samplesPerC*len(search.CGrid)

	// A fit's time depends on both C and λ₁, so each C gets a λ₁ from each equal
	// part of their list.
	sample := timed(func() error {
		rng := rand.New(rand.NewPCG(1, 1))
		for _, c := range search.CGrid {
			for part := range samplesPerC {
				at := (float64(part) + rng.Float64()) / samplesPerC
				one := b.pruned(s)
				one.C, one.Lambda1 = c, search.Lambda1Grid[int(at*float64(len(search.Lambda1Grid)))]
				kept, held := experiment.Split(s.Train, folds, rng.IntN(folds))
				if err := one.Fit(kept); err != nil {
					return err
				}
				if _, err := one.Predict(held); err != nil {
					return err
				}
			}
		}
		return nil
	})

	experiment.Heading(b.w, "The paper's grid", fmt.Sprintf(
		"GR-ELM's search of %d values of C and %d of λ₁ on %d folds, against %d separate fits.\n"+
			"Their time is estimated from %d of them, spread over the grid.",
		len(search.CGrid), len(search.Lambda1Grid), folds, all, sampled))
	t, err := b.race(fitting(search, s.Train), sample)
	if err != nil {
		return err
	}
	each := t[1] / float64(sampled)
	separate := each * float64(all)
	experiment.NewTable(b.w, "Set | Search, s | One fit, ms | Separate fits, s | Speed-up").
		Row("%s | %s | %s | %s | **%.1f**", s.Name, experiment.Digits(t[0]), ms(each), experiment.Digits(separate), separate/t[0])
	return nil
}
