package calendar

import (
	"math"
	"slices"
	"testing"
	"time"
)

func cell(t time.Time) float64 { return float64(t.Unix())/86400 + 25569 }

func TestAspectsAgreeWithPackageTime(t *testing.T) {
	for when := time.Date(1850, 1, 1, 0, 0, 0, 0, time.UTC); when.Year() < 2150; when = when.Add(1237*time.Hour + 431*time.Second) {
		hour, minute, second := when.Clock()
		if got, want := TimeOfDay.Of(cell(when)), float64(3600*hour+60*minute+second)/86400; got != want {
			t.Fatalf("%v has the time of day %v, want %v", when, got, want)
		}
		if got, want := Weekday.Of(cell(when)), float64((when.Weekday()+6)%7); got != want {
			t.Fatalf("%v has the weekday %v, want %v", when, got, want)
		}
		if days := math.Remainder(Year*TimeOfYear.Of(cell(when))-float64(when.YearDay())+0.5, Year); math.Abs(days) > 2 {
			t.Fatalf("the time of year of %v is out by %v days", when, days)
		}
	}
}

func TestCyclesFollowResolutionAndRange(t *testing.T) {
	for _, c := range []struct {
		name                       string
		count, months, days, hours int
		want                       []Aspect
	}{
		{"hours of a day", 24, 0, 0, 1, nil},
		{"hours of a week", 168, 0, 0, 1, []Aspect{TimeOfDay}},
		{"hours of two years", 17000, 0, 0, 1, []Aspect{TimeOfDay, Weekday, TimeOfYear}},
		{"days of a quarter", 90, 0, 1, 0, []Aspect{Weekday}},
		{"days of a year", 365, 0, 1, 0, []Aspect{Weekday, TimeOfYear}},
		{"weeks", 150, 0, 7, 0, []Aspect{TimeOfYear}},
		{"months", 40, 1, 0, 0, []Aspect{TimeOfYear}},
		{"years", 30, 12, 0, 0, nil},
		{"no dates", 0, 0, 0, 0, nil},
	} {
		var dates []float64
		for i := range c.count {
			dates = append(dates, cell(time.Date(2020, time.Month(1+i*c.months), 1+i*c.days, 9+i*c.hours, 0, 0, 0, time.UTC)))
		}
		if got := Cycles(dates); !slices.Equal(got, c.want) {
			t.Errorf("%s show %v, want %v", c.name, got, c.want)
		}
	}
}
