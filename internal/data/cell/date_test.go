package cell

import (
	"math"
	"strings"
	"testing"
	"time"
)

func TestPatterns(t *testing.T) {
	const day = 45322 // 31 January 2024
	for _, test := range []struct {
		pattern, text string
		hours         float64
	}{
		{"yyyy-MM-dd", "2024-01-31", 0},
		{"yyyy-MM-dd", "2024-01-31T14:00:00+02:00", 12},
		{"yyMMdd", "240131", 0},
		{"d/M/yyyy", "31/1/2024 6:00 PM", 18},
		{"yyyy-MM-dd'T'HH:mm", "2024-01-31T06:00", 6},
		{"yyyyMMddHHmmssSSS", "20240131060000360", 6.0001},
		{"yyyy-MM-dd HH:mm:ss.SSS", "2024-01-31 06:00:00.36", 6.0001},
		{"yyyy-MM-dd HH:mm:ss.SSS", "2024-01-31 06:00:00", 6},
		{"dd MMM yyyy", "31 January 2024", 0},
		{"EEEE dd MMMM yyyy", "wed 31 JAN 2024", 0},
		{"yyyy-MM-dd h:mm a", "2024-01-31 1:30 pm", 13.5},
		{"yyyy-MM-dd a h:mm", "2024-01-31 AM 12:30", 0.5},
		{"yyyy-MM-dd HH:mm z", "2024-01-31 10:30 GMT+02:00", 8.5},
		{"yyyy-MM-dd HH:mm z", "2024-01-31 10:30 GMT", 10.5},
		{"yyyy-MM-dd HH:mm Z", "2024-01-31 10:30 PST", 18.5},
		{"yyyy-DDD", "2024-032", 24},
		{"yyyy年M月d日", "2024年1月31日", 0},
		{"yyyy-MM", "2024-02", 24},
	} {
		p, err := NewPattern(test.pattern)
		if err != nil {
			t.Fatal(err)
		}
		got, ok := p.Parse([]byte(test.text))
		if hours := (got - day) * 24; !ok || math.Abs(hours-test.hours) > 1e-9 {
			t.Errorf("%q as %q is hour %v (%v), want %v", test.text, test.pattern, hours, ok, test.hours)
		}
	}
}

func TestCommonPatternsAreRestoredFromTheirText(t *testing.T) {
	for _, common := range CommonPatterns {
		p, err := NewPattern(common.String())
		if got, ok := p.Parse([]byte(common.Epoch())); err != nil || !ok || got != 25569 {
			t.Errorf("%v reads %q as %v (%v, %v)", common, common.Epoch(), got, ok, err)
		}
	}
}

func TestNotDates(t *testing.T) {
	for _, text := range []string{"2024-02-30", "2023-02-29", "2024-13", "4711-01", "1.2.10", "2024-01-31 24:00", "2024-01-31 10:30 XYZ", "2024-01-31x", "May"} {
		if IsDate([]byte(text)) {
			t.Errorf("%q is taken for a date", text)
		}
	}
}

// FuzzISO requires the value that package time gives to RFC 3339.
func FuzzISO(f *testing.F) {
	for _, seed := range []string{"2024-02-29T23:59:59.25-05:30", "0001-01-01T00:00:00Z", "1969-12-31T12:00:00+14:00"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		got, ok := iso.Parse([]byte(text))
		var moment time.Time
		if moment.UnmarshalText([]byte(text)) != nil || strings.HasSuffix(text, ":60") {
			return
		}
		want := (float64(moment.Unix())+float64(moment.Nanosecond())/1e9)/86400 + 25569
		if !ok || math.Abs(got-want) > 1e-9 {
			t.Errorf("%q is %v (%v), want %v", text, got, ok, want)
		}
	})
}
