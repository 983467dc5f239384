package cell

import (
	"math"
	"slices"
	"strings"
	"unicode"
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

// FromUnix returns the date of a Unix time. It must lie between 1973 and 2286, so that the other
// unit, or a count of days, is not taken for one.
func (p Pattern) FromUnix(v float64) (days float64, ok bool) {
	seconds := v / p.ticks()
	return daysOf(seconds), seconds >= 1e8 && seconds < 1e10
}

// ToUnix undoes FromUnix, to the millisecond.
func (p Pattern) ToUnix(days float64) float64 {
	return math.Round((days-daysTo1970)*secondsPerDay*1000) / (1000 / p.ticks())
}

// UnixTimes sums up a column's numbers, for as long as they may be Unix times.
type UnixTimes struct {
	least, most float64
	last        float64
	changes     int
	// refuted tells that the numbers are not all in one unit's range.
	refuted bool
	// uneven tells that two of them are not whole minutes apart.
	uneven bool
}

// Add takes in a number.
func (u *UnixTimes) Add(v float64) {
	if !u.refuted && (u.changes == 0 || v != u.last) {
		u.add(v)
	}
}

func (u *UnixTimes) add(v float64) {
	if u.changes == 0 {
		u.least, u.most, u.last = v, v, v
	}
	u.least, u.most = min(u.least, v), max(u.most, v)
	p := u.unit()
	u.refuted = p.IsZero()
	u.uneven = u.uneven || math.Mod(v-u.last, 60*p.ticks()) != 0
	u.last = v
	u.changes++
}

// unit returns the pattern in which all of the numbers are dates, if there is one.
func (u *UnixTimes) unit() Pattern {
	for _, p := range [...]Pattern{unixSeconds, unixMilliseconds} {
		_, first := p.FromUnix(u.least)
		if _, last := p.FromUnix(u.most); first && last {
			return p
		}
	}
	return Pattern{}
}

// Fit reports whether there are numbers, and a pattern reads them all.
func (u *UnixTimes) Fit(p Pattern) bool { return p.IsUnix() && u.unit().text == p.text }

// Pattern returns that of the numbers, if they are likely to be Unix times: they lie between
// 1980 and 2038, and either the column is named like a time or they are whole minutes apart.
func (u *UnixTimes) Pattern(name string) Pattern {
	const (
		from1980, to2038 = 315532800, 1 << 31
		// Amounts that are rounded to thousands are all multiples of 60 apart once in 3 to this power.
		leastChanges = 20
	)
	p := u.unit()
	inRange := !p.IsZero() && u.least >= from1980*p.ticks() && u.most < to2038*p.ticks()
	if inRange && !u.spellDates() && (namesTime(name) || !u.uneven && u.changes >= leastChanges) {
		return p
	}
	return Pattern{}
}

// spellDates reports whether the digits are those of a year, a month and so on, as in 2024013118.
func (u *UnixTimes) spellDates() bool {
	return slices.ContainsFunc([]Pattern{{text: "yyyyMMddHH"}, {text: "yyMMddHHmm"}, {text: "yyMMddHHmmss"}}, func(p Pattern) bool {
		_, first := p.Parse(AppendNumber(nil, u.least))
		_, last := p.Parse(AppendNumber(nil, u.most))
		return first && last
	})
}

var timeWords = strings.Fields("t ts dt at on time date datetime timestamp stamp epoch unix unixtime utc created updated modified mtime ctime")

// namesTime reports whether a name, such as "created_at" or "eventTime", has a word for a time.
func namesTime(name string) bool {
	var spaced []rune
	for i, r := range name {
		if i > 0 && unicode.IsUpper(r) && unicode.IsLower(spaced[len(spaced)-1]) {
			spaced = append(spaced, ' ')
		}
		spaced = append(spaced, r)
	}
	words := strings.FieldsFunc(strings.ToLower(string(spaced)), func(r rune) bool { return !unicode.IsLetter(r) })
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
