package refine

import (
	"slices"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/method/trainer"
	"github.com/golearnelm/elm/internal/objective"
)

// centre corrects each point of a path, which is in the units of training, as its objective asks.
func (f *fit) centre(path []Point, trials []*trainer.Trial) error {
	switch {
	case f.job.ScoutsOnly: // a correction would read the held-out rows
	case f.Objective.KeepsTotals:
		return f.balance(path)
	case f.Objective.Level > 0 && len(trials) > 0:
		return f.align(path, trials)
	}
	return nil
}

// balance has each point predict the total of all training rows.
func (f *fit) balance(path []Point) error {
	l, outputs := f.result.Layer, len(f.Objective.Outputs)
	// The points' outputs stand side by side, as those of one network.
	b, totals := dense.New(l.b.Rows, len(path)*outputs), make([]objective.Totals, len(path))
	var intercepts []float64
	for n, p := range path {
		for k, j := range p.Neurons {
			copy(dense.Row(b, j)[n*outputs:], dense.Row(p.B, k))
		}
		intercepts, totals[n] = append(intercepts, p.Intercept...), f.Objective.NewTotals()
	}
	h, scores := dense.New(blockRows, b.Rows), dense.New(blockRows, b.Cols)
	count := func(r *trainer.Rows) error {
		for list := range slices.Chunk(r.Where(func(i int) bool { return i%f.layout.copies() == 0 }), blockRows) {
			l.hidden(h, r, list, func(lo, hi int) {
				strip := dense.Rows(scores, lo, hi)
				affine(strip, dense.Rows(h, lo, hi), b, intercepts)
				for place := lo; place < hi; place++ {
					for own := range slices.Chunk(dense.Row(scores, place), outputs) {
						r.AddOffsets(own, list[place:place+1], outputs)
					}
				}
				f.Objective.Link(strip.Data[:strip.Rows*strip.Cols])
			})
			for place, i := range list {
				row := dense.Row(scores, place)
				for n, t := range totals {
					f.Objective.Count(t, row[n*outputs:], r.Targets[int(i)*outputs:], r.Weights[i])
				}
			}
		}
		return f.Context().Err()
	}
	err := f.windows(count)
	if f.Stream == nil {
		err = count(f.Data)
	}
	for n := 0; n < len(path) && err == nil; n++ {
		err = f.Sum(totals[n])
		f.Objective.Balance(path[n].B, path[n].Intercept, totals[n], f.Data.Offsets != nil)
	}
	return err
}

// abstaining returns how many of the later members leave out the first trial's rows. They fit their
// rows more closely than scouts do, which draws a quantile towards the median. So the rows that
// align it must be new to some of them. The latest rows of a forecast are too valuable for that.
func (f *fit) abstaining(later int) int {
	if f.Objective.Level == 0 || f.job.Plan.Count == 0 || f.job.Plan.Forecast {
		return 0
	}
	return later / 2
}

// align gives each point the shift that puts the right share of the held-out rows below it.
func (f *fit) align(path []Point, trials []*trainer.Trial) error {
	var held []int
	for _, t := range trials {
		for _, i := range t.Held {
			held = append(held, int(i))
		}
	}
	targets := dense.PickRows(dense.Over(f.Data.Targets, len(f.Data.Weights), len(f.Objective.Outputs)), held)
	weights := dense.Pick(f.Sample.W, f.result.Held)
	// The nearer the level is to the median, the more of the shift is the noise of the held-out rows.
	part := max(f.Objective.Level, 1-f.Objective.Level)
	for _, p := range path {
		if err := f.Objective.Align(f.Pool, part, p.Intercept, p.HeldScores, targets, weights); err != nil {
			return err
		}
	}
	return nil
}
