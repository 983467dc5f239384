package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/golearnelm/elm/cmd/elm/internal/chart"
	"github.com/golearnelm/elm/internal/assess/metric"
	"github.com/golearnelm/elm/internal/data/table"
)

// A plotFlag names a file to draw in.
type plotFlag struct {
	name string
	path string // empty if the flag was not given
}

func (p *plotFlag) add(flags *pflag.FlagSet, name, subject string) {
	p.name = name
	flags.StringVar(&p.path, name, "", "draw "+subject+", in a `FILE` that ends in .png or .svg")
}

func (p plotFlag) format() string {
	return strings.ToLower(strings.TrimPrefix(filepath.Ext(p.path), "."))
}

// check returns an error unless the plot can be saved without harm to the others.
func (p plotFlag) check(others ...string) error {
	if p.path == "" {
		return nil
	}
	if format := p.format(); format != "png" && format != "svg" {
		return usagef("--%s %s must end in .png or .svg", p.name, p.path)
	}
	return checkOutput(p.name, p.path, others...)
}

// scorePlots are the plots of eval and cv.
type scorePlots struct {
	plot, curves plotFlag
	timeline     *timeline // if not nil, what --plot draws
}

func (s *scorePlots) add(flags *pflag.FlagSet) {
	s.plot.add(flags, "plot", "the confusion matrix, or predicted against actual values")
	s.curves.add(flags, "curves", "a classifier's ROC, precision-recall and calibration curves")
}

func (s *scorePlots) check(inputs ...string) error {
	return cmp.Or(s.plot.check(inputs...), s.curves.check(append(inputs, s.plot.path)...))
}

func (s *scorePlots) checkTask(task table.Task) error {
	if task == table.MultiLabel && s.plot.path+s.curves.path != "" {
		return usagef("--plot and --curves are not for several labels")
	}
	if s.curves.path != "" && task != table.Classification {
		return usagef("--curves is for a classifier; --plot shows a regressor's errors")
	}
	return nil
}

func (s *scorePlots) save(ctx context.Context, a *app, t *metric.Tally) error {
	names := t.Targets
	if t.Task == table.Classification {
		names = t.Confusion.Labels
	}
	draw := agreement
	if s.timeline != nil {
		draw = s.timeline.figure
	}
	if err := a.savePlot(ctx, s.plot, func() (*chart.Figure, error) { return draw(t) }, names...); err != nil {
		return err
	}
	return a.savePlot(ctx, s.curves, func() (*chart.Figure, error) { return a.curves(t) }, names...)
}

// savePlot draws and saves a figure, if one was asked for. The names are the user's
// texts in it.
func (a *app) savePlot(ctx context.Context, p plotFlag, draw func() (*chart.Figure, error), names ...string) error {
	if p.path == "" {
		return nil
	}
	figure, err := draw()
	if err != nil {
		return err
	}
	if i := slices.IndexFunc(allPrintable(names), chart.LacksLetters); i >= 0 && p.format() == "png" {
		a.note("the font of %s lacks letters of %q; a file that ends in .svg shows them", p.path, names[i])
	}
	return a.save(ctx, p.path, figure.Image(p.format() == "svg"))
}

// figure draws the path of a fit, or its descent.
func (t *training) figure() (*chart.Figure, error) {
	if r := t.estimator.Report(); len(r.Loss) > 0 {
		return chart.Descent(r.Loss, r.HoldoutLoss)
	}
	e, ok := t.estimator.(pruner)
	if !ok || e.Path() == nil {
		return nil, errors.New("the fit made no search for --lambda1, so there is nothing to draw")
	}
	name := cmp.Or(metric.LossOf(t.estimator.Model().Settings()).Name, "RMSE")
	factor, format := 1.0, "%d neurons, "+name+" %.4g"
	switch table.TaskOf(t.estimator.Model()) {
	case table.Classification:
		name, factor, format = "accuracy (%)", 100, "%d neurons, %.1f%%"
	case table.MultiLabel:
		name, format = "micro F1", "%d neurons, micro F1 %.3f"
	}
	var neurons, scores []float64
	for _, point := range e.Path().Points() {
		neurons, scores = append(neurons, float64(point.Neurons)), append(scores, factor*point.Score)
	}
	chosen := e.Path().Chosen()
	caption := fmt.Sprintf("chosen: "+format, int(neurons[chosen]), scores[chosen])
	return chart.Path(neurons, scores, chosen, "held-out "+name, caption)
}

// mostDots is as many rows as a scatter plot can show before it is a blot.
const mostDots = 5000

// agreement draws the confusion matrix, or predicted against actual values.
func agreement(t *metric.Tally) (*chart.Figure, error) {
	if t.Task == table.Classification {
		c := t.Confusion
		title := fmt.Sprintf("Accuracy %s on %s", number(c.Accuracy()).percent(), count(t.Rows, "row"))
		return chart.Confusion(title, allPrintable(c.Labels), c.Matrix()), nil
	}
	panels := make([]chart.Panel, len(t.Targets))
	for k, r := range t.Residuals {
		s := newErrorScores(metric.Summarise(r))
		title := fmt.Sprintf("%s: RMSE %v, R² %v", printable(t.Targets[k]), s.RMSE, s.R2)
		pairs := r.Pairs(mostDots)
		if len(pairs) < r.Rows {
			title += fmt.Sprintf(" (%d of %d rows shown)", len(pairs), r.Rows)
		}
		panels[k] = chart.Panel{Title: title, Pairs: pairs}
	}
	return chart.Agreement(panels)
}

// curves draws those of the positive class, or of the commonest classes.
func (a *app) curves(c *metric.Tally) (*chart.Figure, error) {
	rankings := c.Probabilities.Commonest(chart.MostCurves)
	if len(rankings) == 0 {
		return nil, errors.New("--curves needs rows of at least two classes")
	}
	if classes := len(c.Confusion.Labels); classes > chart.MostCurves {
		a.note("--curves shows the commonest %d of the %d classes", len(rankings), classes)
	}
	return chart.Probabilities(allPrintable(c.Confusion.Labels), rankings, c.Probabilities.Figures()), nil
}

func allPrintable(texts []string) []string {
	printed := make([]string, len(texts))
	for k, text := range texts {
		printed[k] = printable(text)
	}
	return printed
}
