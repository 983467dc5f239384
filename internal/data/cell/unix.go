package cell

import (
	"math"
	"slices"
	"strings"
)

// The patterns of numbers that count from the start of 1970 in UTC.
var (
	unixSeconds      = Pattern{text: "unix"}
	unixMilliseconds = Pattern{text: "unix-ms"}
)

// ticks returns the units of a Unix time in a second, or 0 for another pattern.
func (p Pattern) ticks() float64 {
	switch p.text {
	case unixSeconds.text:
		return 1
	case unixMilliseconds.text:
		return 1000
	}
	return 0
}

// IsUnix reports whether the dates are written as Unix times.
func (p Pattern) IsUnix() bool { return p.ticks() > 0 }

// FromUnix returns the date of a Unix time. So that the other unit, or a count of days, is not taken
// for one, seconds must lie between 1973 and 2286. Milliseconds lie between 1653 and 2286, and within
// four months of the start of 1970 they must be midnights.
func (p Pattern) FromUnix(v float64) (days float64, ok bool) {
	seconds := v / p.ticks()
	if p.text == unixMilliseconds.text {
		return daysOf(seconds), math.Abs(seconds) < mostSeconds && (math.Abs(v) >= mostSeconds || isMidnight(v))
	}
	return daysOf(seconds), seconds >= leastSeconds && seconds < mostSeconds
}

const leastSeconds, mostSeconds = 1e8, 1e10

func isMidnight(milliseconds float64) bool { return math.Mod(milliseconds, 1000*secondsPerDay) == 0 }

// ToUnix undoes FromUnix, to the millisecond.
func (p Pattern) ToUnix(days float64) float64 {
	return math.Round((days-daysTo1970)*secondsPerDay*1000) / (1000 / p.ticks())
}

// UnixTimes sums up a column's numbers, for as long as they may be Unix times.
type UnixTimes struct {
	least, most float64
	last        float64
	changes     int
	// These tell that some number is no time in the unit.
	notSeconds, notMilliseconds bool
	// uneven tells that two seconds are not whole minutes apart, or two milliseconds not whole seconds.
	uneven bool
	// notMidnights tells that some number is not one, in milliseconds.
	notMidnights bool
}

// Add takes in a number.
func (u *UnixTimes) Add(v float64) {
	if (!u.notSeconds || !u.notMilliseconds) && (u.changes == 0 || v != u.last) {
		u.add(v)
	}
}

func (u *UnixTimes) add(v float64) {
	if u.changes == 0 {
		u.least, u.most, u.last = v, v, v
	}
	u.least, u.most = min(u.least, v), max(u.most, v)
	_, isSeconds := unixSeconds.FromUnix(v)
	_, isMilliseconds := unixMilliseconds.FromUnix(v)
	u.notSeconds, u.notMilliseconds = u.notSeconds || !isSeconds, u.notMilliseconds || !isMilliseconds
	step := 1000.0
	if isSeconds {
		step = 60
	}
	u.uneven, u.notMidnights = u.uneven || math.Mod(v-u.last, step) != 0, u.notMidnights || !isMidnight(v)
	u.last = v
	u.changes++
}

// unit returns the pattern in which all of the numbers are dates, if there is one.
func (u *UnixTimes) unit() Pattern {
	switch {
	case u.changes > 0 && !u.notSeconds:
		return unixSeconds
	case !u.notMilliseconds && max(-u.least, u.most) >= mostSeconds:
		return unixMilliseconds
	}
	return Pattern{}
}

// InPlaceOf returns the pattern that reads the numbers, in a column where dates of another are
// expected, or the zero pattern. Milliseconds may stand for written dates, as pandas writes them in JSON.
func (u *UnixTimes) InPlaceOf(expected Pattern) Pattern {
	switch p := u.unit(); {
	case expected.IsUnix() && p.text == expected.text:
		return expected
	case !expected.IsUnix() && !expected.IsClock() && p.text == unixMilliseconds.text && !u.spellDates():
		return p
	}
	return Pattern{}
}

// Pattern returns that of the numbers, if they are likely to be Unix times: they are midnights in
// milliseconds, or they lie between 1980 and 2038 and either the column is named like a time or they are not uneven.
func (u *UnixTimes) Pattern(name string) Pattern {
	const (
		from1980, to2038 = 315532800, 1 << 31
		// Amounts that are rounded to thousands are all multiples of 60 apart once in 3 to this power.
		leastChanges = 20
	)
	p := u.unit()
	inRange := !p.IsZero() && u.least >= from1980*p.ticks() && u.most < to2038*p.ticks()
	if !u.notMidnights && p.text == unixMilliseconds.text || inRange && !u.spellDates() && (namesTime(name) || !u.uneven && u.changes >= leastChanges) {
		return p
	}
	return Pattern{}
}

// spellDates reports whether the digits are those of a year, a month and so on, as in 2024013118.
func (u *UnixTimes) spellDates() bool {
	return slices.ContainsFunc([]Pattern{{text: "yyyyMMddHH"}, {text: "yyyyMMddHHmm"}, {text: "yyMMddHHmm"}, {text: "yyMMddHHmmss"}}, func(p Pattern) bool {
		_, first := p.Parse(AppendNumber(nil, u.least))
		_, last := p.Parse(AppendNumber(nil, u.most))
		return first && last
	})
}

var timeWords = strings.Fields("t ts dt at on time date datetime timestamp stamp epoch unix unixtime utc created updated modified mtime ctime")

// namesTime reports whether a name, such as "created_at" or "eventTime", has a word for a time.
func namesTime(name string) bool {
	words := LetterWords(name)
	for i, word := range words {
		// A short word counts only at the end: "revenue_at_risk" is no time.
		if slices.Contains(timeWords, word) && (len(word) > 2 || i == len(words)-1) {
			return true
		}
	}
	return false
}

// NamesYear reports whether a column's name says that its numbers are years.
func NamesYear(name string) bool {
	return slices.Contains([]string{"year", "yr", "fiscal year"}, FoldName(name))
}
