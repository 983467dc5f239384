package refine

import (
	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/parallel"
)

// A stream may be in any order, even sorted by class, but steps need rows at random. So each
// pass over it takes an even part of the rows into a window, and trains on that. A stream too
// long for mostPasses fills several windows in a pass, which may then be unlike each other.
// Against that the sample, which is at random, has some of all steps and the last ones.
const (
	windowSamples = 3 // the size of a window over that of the sample
	mostPasses    = 16
	sampleEvery   = 8 // steps
	lastShare     = 0.1
)

// stream trains on every row of a stream that the sample does not hold whole. until
// trains up to a step.
func (f *fit) stream(trainees []*trainee, until func(step int) error) error {
	sampled := len(f.Sample.Weights)
	if sampled == f.Rows {
		return nil
	}
	size := windowSamples * sampled
	passes := min((f.Rows+size-1)/size, mostPasses)
	window, used := f.newRows(min(size, f.Rows/passes+1)), 0
	held := func() int { return len(window.weights) / f.layout.copies() }
	flush := func() error {
		scale := floats.Sum(window.weights) / float64(held()) * float64(sampled) / f.sampleWeight
		used += held()
		for _, t := range trainees {
			t.window = newDeck(window, window.list(func(int) bool { return true }), t.deck.random)
			t.window.scale = scale
		}
		err := until(int((1 - lastShare) * float64(trainees[0].stop) * float64(used) / float64(f.Rows)))
		for _, t := range trainees {
			t.window = nil
		}
		window.reset()
		return err
	}
	for pass := range passes {
		first := 0
		for block, err := range f.Stream {
			if err == nil && f.Rows > passes*size && held() > 0 && held()+len(block.Weights)/passes+2 > size {
				err = flush()
			}
			if err == nil {
				err = window.add(block, func(i int) bool { return parallel.Shard(first+i, passes, f.Seed) == pass })
			}
			if err != nil {
				return err
			}
			first += len(block.Weights)
		}
		if held() == 0 {
			continue
		}
		if err := flush(); err != nil {
			return err
		}
	}
	return nil
}
