package main

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/golearnelm/elm/cmd/elm/internal/chart"
	"github.com/golearnelm/elm/internal/assess/metric"
	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/sparsemodel"
)

// A timeline sums the actual and the predicted values of a model with levels, by time.
type timeline struct {
	name   string
	cell   int
	isDate bool
	// sums has, for each time, the weight of its rows, and the weighted sums of their times, targets
	// and predictions. If width is not 0, the times are periods so wide.
	sums  map[float64][]float64
	width float64
}

// newTimeline returns nil for a model without levels.
func newTimeline(m *sparsemodel.Model) *timeline {
	levels := m.Levels()
	if levels == nil {
		return nil
	}
	cell := slices.IndexFunc(m.Features(), func(f sparsemodel.Feature) bool { return f.Name == levels.Date })
	return &timeline{name: levels.Date, cell: cell, isDate: m.Reading().Dates[levels.Date] != "", sums: map[float64][]float64{}}
}

// mostTimes is as many as a line can show.
const mostTimes = 2000

// add takes in some rows. t may be nil.
func (t *timeline) add(x mat.Matrix, truth metric.Truth, predicted dense.Matrix) {
	if t == nil {
		return
	}
	for _, i := range truth.Counted() {
		if time := x.At(i, t.cell); !math.IsNaN(time) {
			row := slices.Concat([]float64{1, time}, dense.Row(truth.Numbers, i), dense.Row(predicted, i))
			floats.Scale(truth.Weights[i], row)
			t.merge(time, row)
		}
		if len(t.sums) > mostTimes {
			t.coarsen()
		}
	}
}

func (t *timeline) merge(time float64, sums []float64) {
	if t.width > 0 {
		time = math.Floor(time/t.width) * t.width
	}
	if earlier := t.sums[time]; earlier != nil {
		floats.Add(sums, earlier)
	}
	t.sums[time] = sums
}

// coarsen merges the times into periods, which leave room for as many again.
func (t *timeline) coarsen() {
	fine, times := t.sums, slices.Sorted(maps.Keys(t.sums))
	t.sums, t.width = map[float64][]float64{}, math.Exp2(math.Ceil(math.Log2(2*(times[len(times)-1]-times[0])/mostTimes)))
	for _, time := range times {
		t.merge(time, fine[time])
	}
}

// figure draws the means at each time.
func (t *timeline) figure(tally *metric.Tally) (*chart.Figure, error) {
	if len(t.sums) == 0 {
		return agreement(tally)
	}
	var times []float64
	courses := make([]chart.Course, len(tally.Targets))
	for _, time := range slices.Sorted(maps.Keys(t.sums)) {
		sums := t.sums[time]
		times = append(times, sums[1]/sums[0])
		for k := range courses {
			c := &courses[k]
			c.Actual, c.Predicted = append(c.Actual, sums[2+k]/sums[0]), append(c.Predicted, sums[2+len(courses)+k]/sums[0])
		}
	}
	for k, r := range tally.Residuals {
		s, name := newErrorScores(metric.Summarise(r)), printable(tally.Targets[k])
		courses[k].Title, courses[k].Label = fmt.Sprintf("%s over time: RMSE %v, R² %v", name, s.RMSE, s.R2), name
		if r.Rows > len(times) {
			courses[k].Label = "mean of the rows at each time"
		}
	}
	return chart.OverTime(printable(t.name), times, t.isDate, courses)
}
