package cell

import (
	"math"
	"slices"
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
		{"yyyy-MM-dd", "2024-01-31T14:00:00+02:00", 14},
		{"yyyy-MM-dd (UTC)", "2024-01-31T14:00:00+02:00", 12},
		{"yyyy-M-d", "2024-01-31t14:00:00z", 14},
		{"yyyy-M-d", "2024-01-31T23:59:60Z", 24 - 1.0/3600},
		{"yyyy-M-d", "2024-01-31 14:00:00 +0000 UTC", 14},
		{"yyyy-M-d", "2024-01-31 14:00:00.36 +0530 IST m=+0.000104", 14.0001},
		{"yyyy-M-d (UTC)", "2024-01-31 14:00:00 -0300 -03", 17},
		{"unix", "1706709600", 14},
		{"unix-ms", "1706709600360", 14.0001},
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
		{"yyyy-MM-dd HH:mm z (UTC)", "2024-01-31 10:30 GMT+02:00", 8.5},
		{"yyyy-MM-dd HH:mm z", "2024-01-31 10:30 GMT", 10.5},
		{"yyyy-MM-dd HH:mm Z (UTC)", "2024-01-31 10:30 PST", 18.5},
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
		want := 25569.0
		if strings.Contains(common.text, "w") {
			want -= 3 // the week began on the Monday before
		}
		if got, ok := p.Parse([]byte(common.Epoch())); err != nil || !ok || got != want {
			t.Errorf("%v reads %q as %v (%v, %v)", common, common.Epoch(), got, ok, err)
		}
	}
}

func TestSpellingsOfPeriods(t *testing.T) {
	for want, texts := range map[string][]string{
		"1998-04-01": {"1998 Q2", "1998-Q2", "1998Q2", "Q2 1998", "Q2-1998", "1998 Apr", "19980401T000000", "19980401T000000Z", "Wed, 01 Apr 1998 00:00:00 GMT"},
		"1991-02-04": {"1991 W06", "1991-W06", "1991W06"},
		"2019-12-30": {"2020-W01"},
		"2020-12-28": {"2020-W53"},
	} {
		day, _ := time.Parse(time.DateOnly, want)
		for _, text := range texts {
			i := slices.IndexFunc(CommonPatterns[:], func(p Pattern) bool {
				got, ok := p.Parse([]byte(text))
				return ok && got == p.Time(day)
			})
			if i < 0 || !IsDate([]byte(text)) {
				t.Errorf("%q is not read as %s", text, want)
			}
		}
	}
}

func TestUnixTimesNeedANameOrASpacing(t *testing.T) {
	for _, test := range []struct {
		name        string
		first, step float64
		want        string
	}{
		{"x", 1.6e9, 3600, "unix"}, {"x", 1.6e12, 864e5, "unix-ms"}, {"createdAt", 1.6e9, 17.5, "unix"}, {"event_time", 1.6e12, 17, "unix-ms"},
		{"order", 1.6e9, 1, ""}, {"revenue_at_risk", 1.6e9, 1000, ""}, {"time", 0, 3600, ""}, {"time", 1.6e9, 1e9, ""}, {"date", 2024010100, 100, ""},
	} {
		var u UnixTimes
		for i := range 30 {
			u.Add(test.first + float64(i)*test.step)
		}
		p := u.Pattern(test.name)
		if days, _ := p.FromUnix(test.first); p.String() != test.want || test.want != "" && p.ToUnix(days) != test.first {
			t.Errorf("%+v has the pattern %q", test, p)
		}
	}
}

func TestNotDates(t *testing.T) {
	for _, text := range []string{"2024-02-30", "2023-02-29", "2024-13", "4711-01", "1.2.10", "2024-01-31 24:00", "2024-01-31 10:30 XYZ", "2024-01-31x", "May",
		"1998 Q5", "1991-W53", "4711 Q1", "Q1 4711", "2024-01-31 10:30:60", "2024-01-31 10:30:00 +0100 CET or so"} {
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
		got, ok := iso.InUTC().Parse([]byte(text))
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
