package main

import (
	"bufio"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"

	"github.com/golearnelm/elm/bench/experiment"
)

func (b *bench) scaling() error {
	experiment.Heading(b.w, "Scaling", "Seconds of elm train --model refined by the clock, as the median of a fit for each seed.")
	out := experiment.NewTable(b.w, "Table | Rows | One core | Two cores | Speed-up | A tenth of the rows | All ÷ a tenth")
	var speedUps, growths experiment.Sample
	long := table{name: "generated", task: "regress", train: filepath.Join(b.dir, "long.csv"), rows: b.rows / 30}
	if err := generate(long.train, long.rows, 1); err != nil {
		return err
	}
	for _, t := range append(b.tables, long) {
		tenth := table{task: t.task, train: filepath.Join(b.dir, "tenth.csv")}
		if _, err := copyRows(tenth.train, t.train, func(i int) bool { return i%10 == 0 }); err != nil {
			return err
		}
		var one, two, few experiment.Sample
		for seed := range b.seeds {
			for _, run := range []struct {
				table
				cores int
				times *experiment.Sample
			}{{t, 1, &one}, {t, 2, &two}, {tenth, 1, &few}} {
				f, err := b.elm.train(run.table, run.cores, "--model", "refined", "--seed", fmt.Sprint(seed+1))
				if err != nil {
					return err
				}
				run.times.Add(f.wall)
			}
		}
		speedUp, growth := one.Median()/two.Median(), one.Median()/few.Median()
		speedUps.Add(speedUp)
		growths.Add(growth)
		out.Row("%s | %d | %.3f | %.3f | %.2f | %.3f | %.1f", t.name, t.rows, one.Median(), two.Median(), speedUp, few.Median(), growth)
	}
	out.Row("geometric mean | | | | %.2f | | %.1f", speedUps.GeometricMean(), growths.GeometricMean())
	return nil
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
