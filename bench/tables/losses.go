package main

import (
	"cmp"
	"fmt"
	"os/exec"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/bench/experiment"
)

// A comparison is our fits of one table under one loss, against LightGBM's.
type comparison struct {
	// loss is over LightGBM's, and seconds over those of our squared loss.
	loss, seconds experiment.Sample
	// total is the predicted total of the training rows over the real one. under and atMost are the
	// shares of the test rows that lie below their predictions, and not above.
	total, under, atMost experiment.Sample
}

// compareLoss fits a table with some flags, in turns with the squared loss, and has LightGBM fit it
// with the settings.
func (b *bench) compareLoss(t table, settings map[string]string, flags ...string) (c comparison, err error) {
	peer, err := b.python.trainOn(t, settings)
	if err != nil {
		return c, err
	}
	for seed := range b.seeds {
		common := []string{"--seed", strconv.Itoa(seed + 1), "--model", "refined", "--exposure", t.exposure}
		if t.exposure == "" {
			common = common[:4]
		}
		squared, err := b.elm.train(t, 1, common...)
		if err != nil {
			return c, err
		}
		f, err := b.elm.train(t, 1, slices.Concat(common, flags)...)
		if err != nil {
			return c, err
		}
		c.seconds.Add(f.Seconds / squared.Seconds)
		if err := c.measure(&b.elm, t, peer.Error); err != nil {
			return c, err
		}
	}
	return c, nil
}

// measure adds the figures of the command's last model.
func (c *comparison) measure(elm *command, t table, yardstick float64) error {
	var scores struct{ Loss float64 }
	if _, err := elm.run(&scores, 1, "eval", elm.model, t.test); err != nil {
		return err
	}
	c.loss.Add(scores.Loss / yardstick)
	actual, predicted, err := elm.predict(t.train)
	if err != nil {
		return err
	}
	c.total.Add(floats.Sum(predicted) / floats.Sum(actual))
	actual, predicted, err = elm.predict(t.test)
	if err != nil {
		return err
	}
	floats.Sub(actual, predicted)
	percent := 100 / float64(len(actual))
	c.under.Add(percent * float64(floats.Count(func(e float64) bool { return e < 0 }, actual)))
	c.atMost.Add(percent * float64(floats.Count(func(e float64) bool { return e <= 0 }, actual)))
	return nil
}

// predict returns the targets of a file, and the last model's predictions of them.
func (c *command) predict(path string) (actual, predicted []float64, err error) {
	_, rows, err := readRows(path)
	if err != nil {
		return nil, nil, err
	}
	out, err := exec.Command(c.path, "predict", c.model, path).Output()
	if err != nil {
		return nil, nil, fmt.Errorf("elm predict: %w", err)
	}
	lines := strings.Fields(string(out))
	for i, line := range lines[len(lines)-len(rows):] { // after the header
		y, errActual := strconv.ParseFloat(rows[i][len(rows[i])-1], 64)
		p, err := strconv.ParseFloat(line, 64)
		if err := cmp.Or(errActual, err); err != nil {
			return nil, nil, err
		}
		actual, predicted = append(actual, y), append(predicted, p)
	}
	return actual, predicted, nil
}

func (b *bench) counts() error {
	experiment.Heading(b.w, "Counts and amounts", fmt.Sprintf("Means of %d seeds. The deviance is over that of LightGBM with the same loss, stopped early, "+
		"and the CPU time over that of our squared loss.", b.seeds))
	out := experiment.NewTable(b.w, "Table | Power | Deviance | Training total ÷ real | Time")
	var all experiment.Sample
	for _, t := range b.tables {
		if t.power == "" {
			continue
		}
		c, err := b.compareLoss(t, map[string]string{"power": t.power, "exposure": t.exposure}, "--loss", "tweedie", "--tweedie-power", t.power)
		if err != nil {
			return err
		}
		all.Add(c.loss.GeometricMean())
		out.Row("%s | %s | %.3f | %.4f | %.2f", t.name, t.power, c.loss.GeometricMean(), c.total.Mean(), c.seconds.GeometricMean())
	}
	if len(all) > 0 {
		out.Row("geometric mean | | %.3f | |", all.GeometricMean())
	}
	return nil
}

func (b *bench) quantiles() error {
	experiment.Heading(b.w, "Quantiles", fmt.Sprintf("Means of %d seeds. The pinball loss is over that of LightGBM's quantile objective, "+
		"and the CPU time over that of our squared loss.", b.seeds))
	out := experiment.NewTable(b.w, "Table | Level | Pinball loss | Test rows below, % | Or equal, % | Time")
	var losses, seconds experiment.Sample
	for _, t := range b.tables {
		for _, level := range []string{"0.1", "0.5", "0.9"} {
			if t.task != "regress" {
				break
			}
			c, err := b.compareLoss(t, map[string]string{"level": level}, "--loss", "quantile", "--quantile", level)
			if err != nil {
				return err
			}
			losses.Add(c.loss.GeometricMean())
			seconds.Add(c.seconds.GeometricMean())
			out.Row("%s | %s | %.3f | %.1f | %.1f | %.2f", t.name, level, c.loss.GeometricMean(), c.under.Mean(), c.atMost.Mean(), c.seconds.GeometricMean())
		}
	}
	if len(losses) > 0 {
		out.Row("geometric mean | | %.3f | | | %.2f", losses.GeometricMean(), seconds.GeometricMean())
	}
	return nil
}
