package train

import (
	"slices"

	"github.com/golearnelm/elm/internal/data/advice"
	"github.com/golearnelm/elm/internal/data/cell"
	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/data/table"
	"github.com/golearnelm/elm/internal/encode"
	"github.com/golearnelm/elm/internal/memory"
	"github.com/golearnelm/elm/internal/method/refine"
	"github.com/golearnelm/elm/internal/method/series"
	"github.com/golearnelm/elm/internal/survey"
)

// This file decides whether a refined regressor has levels. levels.go applies them.

// mayHaveSeries reports whether the run is a regression with a column of times.
func (r *run) mayHaveSeries() bool {
	isYear := func(f encode.Feature) bool { return cell.NamesYear(f.Name) }
	hasTimes := r.Input.Split.Time != "" || len(r.schema.Readings.Dates) > 0 || slices.ContainsFunc(r.schema.Encoder.Features(), isYear)
	return hasTimes && r.schema.Task() == table.Regression
}

// trySeries returns the method with levels, if the rows form series whose levels help to predict the
// latest of them, and otherwise as it is. The backtest is that of the returned method on the latest
// horizon. It is nil unless the rows have times.
func (m Refined) trySeries(r *run, job refine.Job) (Refined, *backtest, error) {
	if !m.Calendar || !r.mayHaveSeries() {
		return m, nil, nil
	}
	nonNegative, err := r.survey.NonNegative(r.ctx, r.schema)
	if err != nil {
		return m, nil, err
	}
	job.Columns = slices.Clone(job.Columns)
	if _, err := m.keepDirections(r, &job); err != nil { // a level keeps no direction
		return m, nil, err
	}
	found, span, err := r.findSeries(job, nonNegative)
	if err != nil || span == nil {
		return m, nil, err
	}
	if found == nil {
		b, err := m.backtestHorizon(r, job, span)
		return m, b, err
	}

	levelled := m
	levelled.series = found
	var tests [2]*backtest
	var losses [2]float64
	for k, method := range []Refined{m, levelled} {
		tests[k], err = method.backtestHorizon(r, job, span)
		if err == nil {
			losses[k], err = levelled.lossOf(r, job.Set, tests[k], nonNegative)
		}
		if err != nil {
			return m, nil, err
		}
	}
	if !(losses[1] < tolerance(found)*losses[0]) {
		return m, tests[0], nil
	}
	r.noteSeries(found)
	return levelled, tests[1], nil
}

// tolerance returns how many times the loss without levels they may have. One period is a noisy
// test, and a flat forecast wins it by luck whenever growth pauses. So a panel of several series keeps
// its levels unless they fail badly, as they do where other columns drive the target. Any table may
// have one row at each time, so that is spared less, unless it is too young for the test to see its growth.
// Other rows get levels only if those clearly win.
func tolerance(found *series.Found) float64 {
	switch {
	case found.IsPanel && (len(found.Keys) > 0 || found.IsYoung()):
		return 2.5
	case found.IsPanel:
		return 1.1
	}
	return 0.97
}

// findSeries returns the series by the first column of times that shows some, and their span. If none
// does, the span is that of the first column, unless that is a mere year.
func (r *run) findSeries(job refine.Job, nonNegative []bool) (*series.Found, *series.Span, error) {
	times := r.timeColumns(job.Columns)
	if len(times) == 0 {
		return nil, nil, nil
	}
	rates, _, err := r.rates(job.Set)
	if err != nil {
		return nil, nil, err
	}
	pool, err := rates.Pool(r.ctx)
	if err != nil {
		return nil, nil, err
	}
	search := func(j int) series.Search {
		c := job.Columns[j]
		return series.Search{
			Pool: pool, Columns: job.Columns, Time: j, Relative: nonNegative, Afford: r.affordSeries,
			OnlyPanels: !c.Date && c.Name != r.Input.Split.Time, // a year may be that of a car's make
			Keyless:    job.Set.Folds != nil,                    // a key could give away a held-out group
		}
	}
	for _, j := range times {
		found, err := search(j).Find()
		if err != nil {
			return nil, nil, err
		}
		if found != nil {
			return found, &found.Span, nil
		}
	}
	first := search(times[0])
	if first.OnlyPanels {
		return nil, nil, nil
	}
	span, err := first.Span()
	return nil, span, err
}

// affordSeries refuses sums that would take the fit past its limit. Its plan cannot foresee them.
func (r *run) affordSeries(bytes float64) error {
	const what = "a fit with a level for each series"
	fewer := advice.Errorf("turn %v off", advice.Setting("Calendar"))
	return memory.Check(what, r.report.Memory+bytes, r.MaxMemory, advice.Errorf("raise %v, or %w", advice.Setting("MaxMemory"), fewer), fewer)
}

// timeColumns lists the columns that may order series: that of a split by time, or else the first
// dates, or else a year.
func (r *run) timeColumns(columns []refine.Column) []int {
	const mostDates = 3
	var dates, years []int
	for j, c := range columns {
		switch {
		case len(c.Categories) > 0 || c.Direction != 0:
		case c.Name == r.Input.Split.Time:
			return []int{j}
		case c.Date && !r.schema.Readings.Of(c.Name).Dates.IsClock():
			dates = append(dates, j)
		case cell.NamesYear(c.Name):
			years = append(years, j)
		}
	}
	if len(dates) == 0 {
		return years
	}
	return dates[:min(len(dates), mostDates)]
}

// lossOf returns the job's loss on the forecastable rows of all ranks' backtests, in units
// that suit the set's targets.
func (m Refined) lossOf(r *run, set *survey.Set, b *backtest, nonNegative []bool) (float64, error) {
	pool, err := set.Pool(r.ctx)
	if err != nil {
		return 0, err
	}
	scaled, err := m.regression(nonNegative).Start(pool)
	if err != nil {
		return 0, err
	}
	held, _ := b.at(len(b.path))
	loss, predictions, targets := []float64{0}, make([]float64, held.T.Cols), make([]float64, held.T.Cols)
	for _, i := range m.series.Forecastable(held.X) {
		for k, o := range scaled.Outputs {
			predictions[k], targets[k] = o.Encode(dense.Row(held.Scores, i)[k]), o.Encode(dense.Row(held.T, i)[k])
		}
		loss[0] += held.W[i] * scaled.Value(predictions, targets)
	}
	err = pool.Sum(loss)
	return loss[0], err
}

func (r *run) noteSeries(found *series.Found) {
	const decided = "is continued past the last %q, as the latest rows bore that out; validation is on those rows"
	if len(found.Keys) == 0 {
		r.note("the rows form a series, whose level "+decided, found.Time)
	} else {
		r.note("the rows form %d series by %s, and the level of each "+decided, found.Count(), cell.QuoteList(found.Keys), found.Time)
	}
}
