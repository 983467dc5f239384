package cell

import (
	"bytes"
	"math"
	"strings"
	"time"
	"unicode"
)

const secondsPerDay, daysTo1970 = 24 * 60 * 60, 25569

func daysOf(unixSeconds float64) float64 { return unixSeconds/secondsPerDay + daysTo1970 }

// Parse returns the days since 30 December 1899. That is how spreadsheets count, so a date
// that one has saved as a number keeps its value. The hour is the one written, whatever the
// zone, unless the pattern is [Pattern.InUTC].
//
// Package time cannot stand in: it has no quarters, weeks or milliseconds without a point, and
// each of its layouts takes one spelling of a month, a half of the day and a zone.
func (p Pattern) Parse(text []byte) (float64, bool) {
	days, ok := p.parse(text)
	for i := 0; !ok && p.orClear && i < len(clearPatterns); i++ {
		days, ok = Pattern{text: clearPatterns[i], utc: p.utc}.parse(text)
	}
	return days, ok
}

// Time returns what Parse does for the RFC 3339 text of t.
func (p Pattern) Time(t time.Time) float64 {
	_, offset := t.Zone()
	if p.utc {
		offset = 0
	}
	return daysOf(float64(t.Unix()+int64(offset)) + float64(t.Nanosecond())/1e9)
}

func (p Pattern) parse(text []byte) (float64, bool) {
	if p.IsUnix() {
		v, isNumber := ParsePlain(text, '.')
		days, ok := p.FromUnix(v)
		return days, isNumber && ok
	}
	d := date{rest: text, month: 1, day: 1}
	d.read(p)
	switch {
	case d.failed:
		return 0, false
	case !d.hasClock && (d.accept("T") || d.acceptSpaces()):
		d.readClock()
	case d.hasClock && len(d.rest) > 0 && !p.IsClock():
		d.acceptSpaces()
		d.require(d.acceptZone(false))
	}
	if len(d.rest) > 0 && d.rest[0] == ' ' && p.text == iso.text {
		return p.parseGo(text)
	}
	t, exists := d.time()
	if d.failed || len(d.rest) > 0 || !exists {
		return 0, false
	}
	if !p.utc {
		d.offset = 0
	}
	return daysOf(float64(t.Unix()-int64(d.offset)) + d.fraction), true
}

// parseGo reads what [time.Time.String] writes. The zone's name, and the monotonic clock after
// it, say nothing that the offset does not.
func (p Pattern) parseGo(text []byte) (float64, bool) {
	text, _, _ = bytes.Cut(text, []byte(" m="))
	t, err := time.Parse("2006-01-02 15:04:05 -0700", string(text[:max(bytes.LastIndexByte(text, ' '), 0)]))
	return p.Time(t), err == nil
}

// A date is read field by field from the start of rest.
type date struct {
	rest   []byte
	failed bool

	year, month, day     int
	hour, minute, second int
	week                 int     // of ISO 8601, or 0
	fraction             float64 // of a second
	offset               int     // of the zone, in seconds
	half                 int     // 1 for AM, 2 for PM, or 0
	dayOfYear, hasClock  bool
}

// time returns the date without its zone, and whether the calendar has it. A week stands for its Monday.
func (d *date) time() (t time.Time, exists bool) {
	day := d.day
	if d.week > 0 {
		const inFirstWeek = 4 // of January
		sinceMonday := (int(time.Date(d.year, 1, inFirstWeek, 0, 0, 0, 0, time.UTC).Weekday()) + 6) % 7
		day = inFirstWeek - sinceMonday + 7*(d.week-1)
	}
	t = time.Date(d.year, time.Month(d.month), day, d.hour, d.minute, d.second, 0, time.UTC)
	if d.week > 0 {
		_, week := t.ISOWeek()
		return t, week == d.week
	}
	return t, t.Day() == d.day || d.dayOfYear && t.Year() == d.year
}

func (d *date) read(p Pattern) {
	afterField := false
	for part := range parts(p.text) {
		switch {
		case d.failed:
			return
		case part.isField:
			// A field that touches another needs its full width.
			d.readField(part, p.padded || afterField || part.rest != "" && isLetter(part.rest[0]))
		case part.text == " ":
			d.require(strings.HasPrefix(part.rest, " ") || d.acceptSpaces())
		case (part.text == "." || part.text == ",") && strings.HasPrefix(part.rest, "S"):
			d.readFraction()
		default:
			d.require(d.accept(part.text))
		}
		afterField = part.isField
	}
	d.applyHalf()
}

func (d *date) readField(field part, padded bool) {
	fewest := 1
	if padded {
		fewest = 2
	}
	switch letters := field.text; letters[0] {
	case 'y':
		if letters == "yy" {
			d.year = 1969 + (d.number(2, 2, 0, 99)+31)%100
		} else {
			d.year = d.number(4, 4, 0, 9999)
		}
	case 'M':
		if len(letters) > 2 {
			d.month = d.name(12, func(i int) string { return time.Month(i + 1).String() }) + 1
		} else {
			d.month = d.number(fewest, 2, 1, 12)
		}
	case 'd':
		d.day = d.number(fewest, 2, 1, 31)
	case 'D':
		d.day, d.dayOfYear = d.number(1, 3, 1, 366), true
	case 'Q':
		d.month = 3*d.number(1, 1, 1, 4) - 2
	case 'w':
		d.week = d.number(fewest, 2, 1, 53)
	case 'E':
		d.name(7, func(i int) string { return time.Weekday(i).String() })
	case 'H', 'h':
		d.hour, d.hasClock = d.number(fewest, 2, 0, 23), true
	case 'a':
		d.require(d.acceptHalf())
	case 'm':
		d.minute = d.number(fewest, 2, 0, 59)
	case 's':
		d.readSecond(fewest)
		if !strings.HasPrefix(field.rest, ".") && !strings.HasPrefix(field.rest, ",") {
			d.readFraction()
		}
	case 'S': // After a point, readFraction has left no digits.
		if digits := max(3, len(letters)); d.atDigit() {
			d.fraction = float64(d.number(1, min(digits, 9), 0, 999_999_999)) / math.Pow10(min(digits, 9))
		}
	default:
		d.require(d.acceptZone(letters[0] == 'z'))
	}
}

// readClock reads a time of day that the pattern does not describe.
func (d *date) readClock() {
	d.hour = d.number(1, 2, 0, 23)
	d.require(d.accept(":"))
	d.minute = d.number(2, 2, 0, 59)
	if d.accept(":") {
		d.readSecond(2)
		d.readFraction()
	}
	d.acceptSpaces()
	if d.acceptHalf() {
		d.applyHalf()
		d.acceptSpaces()
	}
	d.require(len(d.rest) == 0 || d.acceptZone(false))
}

// readSecond takes a leap second for the one before it. In some zone, any quarter of an hour may end with one.
func (d *date) readSecond(fewest int) {
	d.second = d.number(fewest, 2, 0, 60)
	d.require(d.second < 60 || d.minute%15 == 14)
	d.second = min(d.second, 59)
}

func (d *date) readFraction() {
	if len(d.rest) < 2 || d.rest[0] != '.' && d.rest[0] != ',' || !isDigit(d.rest[1]) {
		return
	}
	rest := bytes.TrimLeft(d.rest[1:], "0123456789")
	d.fraction, _ = ParsePlain(d.rest[:len(d.rest)-len(rest)], d.rest[0])
	d.rest = rest
}

func (d *date) acceptHalf() bool {
	switch {
	case d.accept("AM"):
		d.half = 1
	case d.accept("PM"):
		d.half = 2
	}
	return d.half > 0
}

func (d *date) applyHalf() {
	if d.half > 0 {
		d.require(d.hour <= 12 || d.half == 2)
		d.hour = d.hour%12 + 12*(d.half-1)
	}
}

// zoneHours has the zones of RFC 822, and the European ones, whose names are not in doubt.
var zoneHours = map[string]int{
	"Z": 0, "UT": 0, "UTC": 0, "GMT": 0, "WET": 0, "WEST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3,
	"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7,
}

// acceptZone reads a name, an offset such as "+0200" or "-05:30", or both, as in
// "GMT+2". With anyName, an unknown name stands for UTC.
func (d *date) acceptZone(anyName bool) bool {
	if string(d.rest) == "z" { // as RFC 3339 allows
		return d.accept("z")
	}
	rest := bytes.TrimLeft(d.rest, "ABCDEFGHIJKLMNOPQRSTUVWXYZ")
	name := d.rest[:len(d.rest)-len(rest)]
	hours, known := zoneHours[string(name)]
	d.rest, d.offset = rest, hours*3600
	sign := 1
	switch {
	case len(name) > 0 && !known:
		return anyName
	case d.accept("-"):
		sign = -1
	case !d.accept("+"):
		return known
	}
	minutes := 60 * d.number(1, 2, 0, 24)
	if d.accept(":") || d.atDigit() {
		minutes += d.number(2, 2, 0, 59)
	}
	d.offset += sign * minutes * 60
	return true
}

// number reads from fewest to most digits, whose value must be from low to high.
func (d *date) number(fewest, most, low, high int) (v int) {
	n := 0
	for ; n < most && d.atDigit(); n++ {
		v, d.rest = v*10+int(d.rest[0]-'0'), d.rest[1:]
	}
	d.require(n >= fewest && low <= v && v <= high)
	return v
}

// name reads one of n English names, or its first three letters, and returns its index.
func (d *date) name(n int, nameOf func(int) string) int {
	for i := range n {
		if name := nameOf(i); d.accept(name) || d.accept(name[:3]) {
			return i
		}
	}
	d.failed = true
	return 0
}

// accept passes over a word, in either letter case, if it comes next.
func (d *date) accept(word string) bool {
	found := len(d.rest) >= len(word) && (string(d.rest[:len(word)]) == word || isLetter(word[0]) && strings.EqualFold(string(d.rest[:len(word)]), word))
	if found {
		d.rest = d.rest[len(word):]
	}
	return found
}

// acceptSpaces also takes the narrow space that newer systems put before "PM".
func (d *date) acceptSpaces() bool {
	before := len(d.rest)
	d.rest = bytes.TrimLeftFunc(d.rest, unicode.IsSpace)
	return len(d.rest) < before
}

func (d *date) atDigit() bool { return len(d.rest) > 0 && isDigit(d.rest[0]) }

func (d *date) require(ok bool) { d.failed = d.failed || !ok }
