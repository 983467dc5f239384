package chart

import (
	"image/color"
	"time"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
)

// A Course is the actual and the predicted values of one target, at ascending times.
type Course struct {
	Title, Label      string
	Actual, Predicted []float64
}

// OverTime draws the courses of the first 16 targets. If isDate is set, the times are days since
// 30 December 1899.
func OverTime(name string, times []float64, isDate bool, courses []Course) (*Figure, error) {
	f := &Figure{width: 640, height: 320}
	for _, c := range courses[:min(len(courses), 16)] {
		p := newGriddedPlot(c.Title, name, c.Label)
		for _, curve := range []struct {
			name   string
			values []float64
			color  color.Color
		}{{"actual", c.Actual, blue}, {"predicted", c.Predicted, orange}} {
			points := make(plotter.XYs, len(times))
			for i, t := range times {
				points[i] = plotter.XY{X: t, Y: curve.values[i]}
			}
			line, dots, err := plotter.NewLinePoints(points)
			if err != nil {
				return nil, err
			}
			line.Color, line.Width, dots.Color = curve.color, 1.2, curve.color
			p.Add(line)
			p.Legend.Add(curve.name, line)
			if len(times) == 1 { // a line needs two
				p.Add(dots)
			}
		}
		p.X.Tick.Marker, p.Y.Tick.Marker = roundTicks{whole: true}, roundTicks{}
		if isDate {
			p.X.Tick.Marker = dateTicks{}
		}
		widen(&p.X)
		widen(&p.Y)
		p.Legend.Top, p.Y.Max = true, p.Y.Max+(p.Y.Max-p.Y.Min)/6 // above the curves
		f.plots = append(f.plots, p)
	}
	return f, nil
}

// dateTicks marks the starts of years, months, days or hours: the finest that leave room for their labels.
type dateTicks struct{}

func (dateTicks) Ticks(lo, hi float64) (ticks []plot.Tick) {
	const most, daysTo1970, secondsPerDay, daysPerMonth = 7, 25569, 86400, 30.44
	start := time.Unix(int64((lo-daysTo1970)*secondsPerDay), 0).UTC()
	var at func(k int) time.Time
	layout := "2006-01"
	switch days := hi - lo; {
	case days < 3:
		hours := roundStep(24*days/most, 1, 3, 6, 12)
		layout, at = "01-02 15:04", func(k int) time.Time {
			return time.Date(start.Year(), start.Month(), start.Day(), k*hours, 0, 0, 0, time.UTC)
		}
	case days < 100:
		step := roundStep(days/most, 1, 2, 7, 14)
		layout, at = time.DateOnly, func(k int) time.Time {
			return time.Date(start.Year(), start.Month(), start.Day()+k*step, 0, 0, 0, 0, time.UTC)
		}
	default:
		months := roundStep(days/daysPerMonth/most, 1, 2, 3, 6, 12, 24, 60, 120, 600, 6000)
		at = func(k int) time.Time { return time.Date(start.Year(), time.Month(1+k*months), 1, 0, 0, 0, 0, time.UTC) }
	}
	for k := range 24 + 2*most { // from the start of the day or the year
		if v := float64(at(k).Unix())/secondsPerDay + daysTo1970; v >= lo && v <= hi {
			ticks = append(ticks, plot.Tick{Value: v, Label: at(k).Format(layout)})
		}
	}
	return ticks
}

// roundStep returns the first of some ascending steps that is at least so long, or the last.
func roundStep(least float64, steps ...int) int {
	for _, step := range steps {
		if float64(step) >= least {
			return step
		}
	}
	return steps[len(steps)-1]
}
