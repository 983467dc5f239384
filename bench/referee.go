package main

import (
	"fmt"
	"math"
	"runtime"
	"time"

	"github.com/sjwhitworth/golearn/base"

	"github.com/golearnelm/elm/bench/experiment"
)

// A contender does its work once, and returns the seconds that count.
type contender func() (float64, error)

// timed returns the contender for which all of f counts.
func timed(f func() error) contender {
	return func() (float64, error) { return experiment.Time(f) }
}

func fitting(l experiment.Learner, g base.FixedDataGrid) contender {
	return timed(func() error { return l.Fit(g) })
}

func predicting(l experiment.Learner, g base.FixedDataGrid) contender {
	return timed(func() error {
		_, err := l.Predict(g)
		return err
	})
}

// A referee times contenders in alternation, so that a drift in the machine's
// speed falls on all alike.
type referee struct {
	reps  int           // turns for each contender
	limit time.Duration // no round of turns starts after this
	pause time.Duration // before each turn
}

// race returns the median seconds of each contender.
func (r referee) race(contenders ...contender) ([]float64, error) {
	turns := make([]experiment.Sample, len(contenders))
	start := time.Now()
	for range r.reps {
		for i, c := range contenders {
			seconds, err := r.turn(c)
			if err != nil {
				return nil, err
			}
			turns[i].Add(seconds)
		}
		if time.Since(start) > r.limit {
			break
		}
	}
	medians := make([]float64, len(turns))
	for i, t := range turns {
		medians[i] = t.Median()
	}
	return medians, nil
}

// turn waits for the last contender's threads to stop spinning, since they
// would take cores from this one. The wait also lets this one's threads fall
// asleep, so short work is repeated for half as long, and its median counts.
func (r referee) turn(c contender) (float64, error) {
	runtime.GC()
	time.Sleep(r.pause)
	var calls experiment.Sample
	for start := time.Now(); len(calls) == 0 || time.Since(start) < r.pause/2; {
		seconds, err := c()
		if err != nil {
			return 0, err
		}
		calls.Add(seconds)
	}
	return calls.Median(), nil
}

// agree returns an error unless the two sides' results are within a tolerance.
// Their times would otherwise be those of different work.
func agree(what string, ours, theirs, tolerance float64) error {
	if math.Abs(ours-theirs) <= tolerance {
		return nil
	}
	return fmt.Errorf("%s is %g here, but %g in the baseline", what, ours, theirs)
}

// ms formats seconds as milliseconds.
func ms(seconds float64) string { return experiment.Digits(1e3 * seconds) }
