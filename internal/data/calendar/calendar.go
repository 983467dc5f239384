// Package calendar finds the place of a date in the day, the week and the year.
// A date is a number of days since the start of 30 December 1899.
package calendar

import (
	"math"
	"slices"
)

// An Aspect is a number that is read from a cell. Its values are part of the model
// file's format.
type Aspect int

// The aspects.
const (
	Value         Aspect = iota // the cell itself
	TimeOfDay                   // from 0 at midnight to just under 1, in whole seconds
	Weekday                     // from 0 on Monday to 6 on Sunday
	TimeOfYear                  // from 0 at New Year to just under 1, in mean Gregorian years
	DayOfYear                   // the whole days since 1 March, so that no leap day moves a date
	WeekdayInYear               // DayOfYear + LeapYear·Weekday
)

const (
	// Year is the mean length of a year in days.
	Year = 365.2425
	// LeapYear is the most days of a year.
	LeapYear      = 366
	newYear1970   = 25569
	secondsPerDay = 86400
)

// Of returns the aspect of a cell. That of NaN is NaN.
func (a Aspect) Of(cell float64) float64 {
	switch a {
	case TimeOfDay:
		return math.Floor(fraction(cell)*secondsPerDay+0.5) / secondsPerDay
	case Weekday:
		sinceMonday := math.Floor(cell) + 5
		return sinceMonday - 7*math.Floor(sinceMonday/7)
	case TimeOfYear:
		return fraction((cell - newYear1970) / Year)
	case DayOfYear:
		return sinceMarch(cell)
	case WeekdayInYear:
		return sinceMarch(cell) + LeapYear*Weekday.Of(cell)
	}
	return cell
}

// MarchOfYear0 is the cell of 1 March in the year 0.
const MarchOfYear0 = -693899

// Periods are the days of the Gregorian calendar's 400 years, century, four years and year, when they
// start in March. Each has at most so many whole ones of its kind before it in the longer one, whose
// leap day comes last.
var Periods = [...]struct{ Days, Most float64 }{{146097, math.MaxFloat64}, {36524, 3}, {1461, 24}, {365, 3}}

func sinceMarch(cell float64) float64 {
	days := math.Floor(cell) - MarchOfYear0
	for _, p := range Periods {
		days -= p.Days * min(math.Floor(days/p.Days), p.Most)
	}
	return days
}

func fraction(x float64) float64 { return x - math.Floor(x) }

// Resolution returns the least gap between two different dates, which are in ascending order, or 0.
func Resolution(dates []float64) float64 {
	least := dates[len(dates)-1] - dates[0]
	for i, date := range dates[1:] {
		if date > dates[i] {
			least = min(least, date-dates[i])
		}
	}
	return least
}

// Cycles returns the aspects other than Value that some dates, in ascending order,
// are fine enough to show and long enough to repeat. A cycle that is seen only once
// cannot be told from the passing of time.
func Cycles(dates []float64) []Aspect {
	if len(dates) == 0 {
		return nil
	}
	span := dates[len(dates)-1] - dates[0]
	resolution := Resolution(dates)
	differs := func(a Aspect) bool {
		return slices.ContainsFunc(dates, func(date float64) bool { return a.Of(date) != a.Of(dates[0]) })
	}
	var cycles []Aspect
	if span >= 2 && differs(TimeOfDay) {
		cycles = append(cycles, TimeOfDay)
	}
	if span >= 13 && resolution < 7 && differs(Weekday) {
		cycles = append(cycles, Weekday)
	}
	// Twelve monthly dates span eleven months, and show the whole year.
	if span >= 0.9*Year && resolution < Year/2 {
		cycles = append(cycles, TimeOfYear)
	}
	return cycles
}
