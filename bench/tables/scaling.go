package main

import (
	"bufio"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/golearnelm/elm/bench/experiment"
)

func (b *bench) scaling() error {
	experiment.Heading(b.w, "Scaling", "Seconds of elm train --model refined by the clock, as the median of a fit for each seed. "+
		"The machine's limit is the speed-up of two fits at once, on a core each. The serial share is of the work in a trace on two cores.")
	out := experiment.NewTable(b.w, "Table | Rows | One core | Two cores | Speed-up | The machine's limit | Serial, % | A tenth of the rows | All ÷ a tenth")
	var speedUps, limits, growths experiment.Sample
	long := table{name: "generated", task: "regress", train: filepath.Join(b.dir, "long.csv"), rows: b.rows / 30}
	if err := generate(long.train, long.rows, 1); err != nil {
		return err
	}
	for _, t := range append(b.tables, long) {
		w, err := b.wallTimes(t)
		if err != nil {
			return err
		}
		serial, err := b.tracedSerialShare(t)
		if err != nil {
			return err
		}
		one, two, tenth := w.one.Median(), w.two.Median(), w.tenth.Median()
		speedUp, limit := one/two, 2*one/w.atOnce.Median()
		if one > longFit {
			speedUps.Add(speedUp)
			limits.Add(limit)
		}
		growths.Add(one / tenth)
		out.Row("%s | %d | %.3f | %.3f | %.2f | %.2f | %.1f | %.3f | %.1f", t.name, t.rows, one, two, speedUp, limit, 100*serial, tenth, one/tenth)
	}
	out.Row("geometric mean | | | | | | | | %.1f", growths.GeometricMean())
	if len(speedUps) > 0 {
		out.Row("that of %d fits of over %g s | | | | %.2f | %.2f | | |", len(speedUps), longFit, speedUps.GeometricMean(), limits.GeometricMean())
	}
	return nil
}

// longFit is the seconds on one core from which a second is expected to pay.
const longFit = 0.5

// wallTimes are the seconds of a table's fits: on one core, on two, as two processes at once, and of
// a tenth of its rows.
type wallTimes struct{ one, two, atOnce, tenth experiment.Sample }

func (b *bench) wallTimes(t table) (w wallTimes, err error) {
	tenth := table{task: t.task, train: filepath.Join(b.dir, "tenth.csv")}
	if _, err := copyRows(tenth.train, t.train, func(i int) bool { return i%10 == 0 }); err != nil {
		return w, err
	}
	for seed := range b.seeds {
		for _, run := range []struct {
			table
			cores, processes int
			times            *experiment.Sample
		}{{t, 1, 1, &w.one}, {t, 2, 1, &w.two}, {t, 1, 2, &w.atOnce}, {tenth, 1, 1, &w.tenth}} {
			var group errgroup.Group
			start := time.Now()
			for process := range run.processes {
				elm := command{b.elm.path, fmt.Sprint(b.elm.model, process)}
				group.Go(func() error {
					_, err := elm.train(run.table, run.cores, "--model", "refined", "--seed", fmt.Sprint(seed+1))
					return err
				})
			}
			if err := group.Wait(); err != nil {
				return w, err
			}
			run.times.Add(time.Since(start).Seconds())
		}
	}
	return w, nil
}

func (b *bench) stream() error {
	experiment.Heading(b.w, "Streams", "The default model on generated rows of 10 features, whose noise has a deviation of 0.5, on one core.")
	out := experiment.NewTable(b.w, "Run | Rows | RMSE | CPU seconds | Peak MB")
	t := table{task: "regress", train: filepath.Join(b.dir, "long.csv"), test: filepath.Join(b.dir, "long.test.csv")}
	for _, rows := range []int{b.rows / 10, b.rows} {
		if err := errors.Join(generate(t.train, rows, 1), generate(t.test, min(rows, 50000), 2)); err != nil {
			return err
		}
		for _, stream := range []bool{false, true} {
			f, err := b.elm.judge(t, fmt.Sprint("--stream=", stream))
			if err != nil {
				return err
			}
			out.Row("--stream=%t | %d | %.4f | %.1f | %.0f", stream, rows, f.Error, f.Seconds, peakBytes(f.process)/1e6)
		}
	}
	return nil
}

// generate writes rows whose target has a wave, a product, a step and a category.
func generate(path string, rows int, seed uint64) error {
	f, err := os.Create(path)
	if err != nil {
		return err
	}
	w, random := bufio.NewWriter(f), rand.New(rand.NewPCG(seed, 0))
	fmt.Fprintln(w, "x1,x2,x3,x4,x5,x6,x7,x8,x9,kind,y")
	for range rows {
		var x [9]float64
		for j := range x {
			x[j] = random.NormFloat64()
			fmt.Fprintf(w, "%.4f,", x[j])
		}
		kind := random.IntN(20)
		y := math.Sin(2*x[0]+x[1]) + x[2]*x[3] + math.Floor(x[4])*math.Cos(float64(kind)) + math.Abs(x[5]-x[6]) + 0.5*random.NormFloat64()
		fmt.Fprintf(w, "k%d,%.4f\n", kind, y)
	}
	return errors.Join(w.Flush(), f.Close())
}
