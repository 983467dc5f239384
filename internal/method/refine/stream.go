package refine

import (
	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/method/trainer"
	"github.com/golearnelm/elm/parallel"
)

// A stream may be in any order, even sorted by class, but steps need rows at random. So each
// pass over it takes an even part of the rows into a window, and trains on that. A stream too
// long for mostPasses fills several windows in a pass, which may then be unlike each other.
// Against that the sample, which is at random, has some of all steps and the last ones.
const (
	windowSamples = 3 // the size of a window over that of the sample
	streamRows    = 1024
	mostPasses    = 16
	lastShare     = 0.1
)

// stream trains on every row of a stream that the sample does not hold whole. until
// trains up to a step, of which stop is the last.
func (f *fit) stream(trainers []*trainer.Trainer, stop int, until func(step int) error) error {
	used := 0
	return f.windows(func(window *trainer.Rows) error {
		rows := len(window.Weights) / f.layout.copies()
		used += rows
		for _, t := range trainers {
			t.SetWindow(window, floats.Sum(window.Weights)/float64(rows)*float64(f.Sample.Len())/f.Weight)
			defer t.SetWindow(nil, 0)
		}
		return until(int((1 - lastShare) * float64(stop) * float64(used) / float64(f.Rows)))
	})
}

// windows uses each row of such a stream once, in a window that lasts until the next.
func (f *fit) windows(use func(*trainer.Rows) error) error {
	if f.Stream == nil {
		return nil
	}
	size := windowSamples * f.Sample.Len()
	passes := min((f.Rows+size-1)/size, mostPasses)
	window := f.newRows(min(size, f.Rows/passes+1))
	held := func() int { return len(window.Weights) / f.layout.copies() }
	flush := func() error {
		defer window.Reset()
		return use(window)
	}
	for pass := range passes {
		first := 0
		for block, err := range f.Stream(f.Context(), streamRows) {
			if err == nil && f.Rows > passes*size && held() > 0 && held()+block.Len()/passes+2 > size {
				err = flush()
			}
			if err == nil {
				err = f.encode(window, block, func(i int) bool { return parallel.Shard(first+i, passes, f.Seed) == pass })
			}
			if err != nil {
				return err
			}
			first += block.Len()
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
