package calendar

import (
	"testing"
	"time"
)

func TestDayOfYearCountsFromMarch(t *testing.T) {
	for cell := -40000; cell < 80000; cell++ {
		day := time.Date(1899, 12, 30+cell, 0, 0, 0, 0, time.UTC)
		march := time.Date(day.Year(), time.March, 1, 0, 0, 0, 0, time.UTC)
		if day.Before(march) {
			march = march.AddDate(-1, 0, 0)
		}
		if got, want := DayOfYear.Of(float64(cell)+0.75), day.Sub(march).Hours()/24; got != want {
			t.Fatalf("%v is day %v, want %v", day, got, want)
		}
	}
}
