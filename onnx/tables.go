package onnx

import (
	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/data/calendar"
	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/sparsemodel"
)

// aspects has the operators of each aspect of a cell; see [calendar.Aspect.Of].
var aspects = map[sparsemodel.Aspect]func(g *graph, cell value) value{
	sparsemodel.Value: func(_ *graph, cell value) value { return cell },
	sparsemodel.TimeOfDay: func(g *graph, date value) value {
		const secondsPerDay = 86400
		seconds := g.op("Floor", g.op("Add", g.op("Mul", g.fraction(date), g.scalar(secondsPerDay)), g.scalar(0.5)))
		return g.op("Div", seconds, g.scalar(secondsPerDay))
	},
	sparsemodel.Weekday: (*graph).weekday,
	sparsemodel.TimeOfYear: func(g *graph, date value) value {
		const newYear1970 = 25569
		return g.fraction(g.op("Div", g.op("Sub", date, g.scalar(newYear1970)), g.scalar(calendar.Year)))
	},
	sparsemodel.DayOfYear: (*graph).dayOfYear,
	sparsemodel.WeekdayInYear: func(g *graph, date value) value {
		return g.op("Add", g.dayOfYear(date), g.op("Mul", g.weekday(date), g.scalar(calendar.LeapYear)))
	},
}

func (g *graph) weekday(date value) value {
	sinceMonday := g.op("Add", g.op("Floor", date), g.scalar(5))
	weeks := g.op("Floor", g.op("Div", sinceMonday, g.scalar(7)))
	return g.op("Sub", sinceMonday, g.op("Mul", weeks, g.scalar(7)))
}

func (g *graph) dayOfYear(date value) value {
	days := g.minus(g.op("Floor", date), calendar.MarchOfYear0)
	for _, p := range calendar.Periods {
		whole := g.op("Min", g.op("Floor", g.op("Div", days, g.scalar(p.Days))), g.scalar(p.Most))
		days = g.op("Sub", days, g.op("Mul", whole, g.scalar(p.Days)))
	}
	return days
}

func (g *graph) fraction(x value) value { return g.op("Sub", x, g.op("Floor", x)) }

// interpolation returns the inputs of a numeric feature's table: the weight of each
// knot, and the mark of a missing value. A knot's weight is its step less the next one's.
func (g *graph) interpolation(t sparsemodel.Table, cell value) []value {
	inputs := g.steps(t, cell)
	after := g.op("Slice", g.op("Pad", inputs[0], g.integers(0, 0, 0, 1)), g.integers(1), g.integers(len(t.Knots)+1), g.integers(1))
	inputs[0] = g.op("Sub", inputs[0], after)
	return inputs
}

// steps is interpolation for weights that [layer.toSteps] has changed. The first knot's input is
// 1 for any number, and each other's is a ramp across the gap before it.
func (g *graph) steps(t sparsemodel.Table, cell value) []value {
	isMissing := g.op("IsNaN", cell)
	missing := g.cast(isMissing, doubleType)
	present := g.op("Sub", g.scalar(1), missing)
	gaps := make([]float64, len(t.Knots)-1)
	if len(gaps) == 0 {
		return []value{present, missing}
	}
	for k := range gaps {
		gaps[k] = t.Knots[k+1] - t.Knots[k]
	}
	x := g.op("Where", isMissing, g.scalar(t.Knots[0]), aspects[t.Of](g, cell))
	ramps := g.op("Clip", g.op("Div", g.minus(x, t.Knots[:len(gaps)]...), g.vector(gaps)), g.scalar(0), g.scalar(1))
	return []value{g.across("Concat", present, ramps), missing}
}

// toSteps replaces the weights of so many knots, from the input first on, by the steps from each
// to the next. A sum of steps that all lead one way is monotone however it is rounded.
func (l layer) toSteps(first, knots int) {
	for k := first + knots - 1; k > first; k-- {
		floats.Sub(dense.Row(l.weights, k), dense.Row(l.weights, k-1))
	}
}

// lookUpTable is categoryTable for a feature with tables.
func (l layer) lookUpTable(f sparsemodel.Feature, first int) dense.Matrix {
	table, allOff := dense.New(len(f.Categories)+1, len(l.biases)), make([]float64, len(l.biases))
	for k := range width(f) {
		l.addTerms(allOff, 1, first+k, 0)
	}
	for category := range table.Rows {
		copy(dense.Row(table, category), allOff)
	}
	turnOn := func(category int) {
		l.addTerms(dense.Row(table, category), -1, first, 0)
		l.addTerms(dense.Row(table, category), 1, first, 1)
		first++
	}
	for _, t := range f.Tables {
		for _, category := range t.Knots {
			turnOn(int(category))
		}
		turnOn(len(f.Categories))
	}
	return table
}
