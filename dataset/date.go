package dataset

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// A dateLayout is a layout of package time. If it has no time of day, a date
// may still be followed by one.
type dateLayout string

// A datePattern is a layout with its text in ARFF's notation. The zero value
// means that there is none.
type datePattern struct {
	text   string
	layout dateLayout
}

func newDatePattern(text string) (datePattern, error) {
	layout, err := newDateLayout(text)
	return datePattern{text, layout}, err
}

// pattern returns the pattern of one of commonDates.
func (l dateLayout) pattern() datePattern {
	fields := strings.NewReplacer("2006", "yyyy", "06", "yy", "January", "MMMM", "Jan", "MMM", "01", "MM", "02", "dd", "1", "M", "2", "d")
	return datePattern{fields.Replace(string(l)), l}
}

// commonDates are recognised without being asked for.
var commonDates = [...]dateLayout{
	"2006-1-2", "2006/1/2", "2006.1.2",
	"2/1/2006", "1/2/2006", "2-1-2006", "1-2-2006", "2.1.2006", "2/1/06", "1/2/06", "02.01.06",
	"2 Jan 2006", "2-Jan-2006", "2-Jan-06", "2 January 2006", "Jan 2, 2006", "January 2, 2006",
}

var commonClocks = []string{
	"15:04:05", "15:04:05Z07:00", "15:04", "15:04:05Z0700", "15:04:05Z07", "15:04Z07:00",
	"15:04:05 Z0700", "15:04:05 Z07:00", "15:04:05 UTC", "3:04:05 PM", "3:04 PM", "3:04:05 pm", "3:04 pm",
}

// parse returns the days since 30 December 1899 in UTC. That is how
// spreadsheets count, so a date that one has saved as a number keeps its value.
func (l dateLayout) parse(text []byte) (float64, bool) {
	const secondsPerDay, daysTo1970 = 24 * 60 * 60, 25569
	seconds, ok := l.secondsSince1970(text)
	return seconds/secondsPerDay + daysTo1970, ok
}

func (l dateLayout) secondsSince1970(text []byte) (float64, bool) {
	colon := bytes.IndexByte(text, ':')
	if colon < 0 || strings.Contains(string(l), ":") {
		return parseTime(string(l), text)
	}
	gap := bytes.LastIndexAny(text[:colon], " T")
	if gap < 0 {
		return 0, false
	}
	day, ok := parseTime(string(l), text[:gap])
	if !ok {
		return 0, false
	}
	for _, clock := range commonClocks {
		if seconds, ok := parseTime(clock, text[gap+1:]); ok {
			return day + (seconds - yearZero), true
		}
	}
	return 0, false
}

// yearZero is the midnight from which package time counts a time without a date.
var yearZero = float64(time.Date(0, 1, 1, 0, 0, 0, 0, time.UTC).Unix())

func parseTime(layout string, text []byte) (float64, bool) {
	t, err := time.ParseInLocation(layout, string(text), time.UTC)
	return float64(t.Unix()) + float64(t.Nanosecond())/1e9, err == nil
}

func (l dateLayout) hasShortYear() bool {
	return strings.Contains(strings.ReplaceAll(string(l), "2006", ""), "06")
}

// mayBeDate is a quick test that every one of commonDates passes.
func mayBeDate(text []byte) bool {
	const shortest, longest = len("1/2/06"), 48
	return len(text) >= shortest && len(text) <= longest &&
		(isDigit(text[0]) || bytes.Contains(text, []byte(", ")))
}

func isDate(text []byte) bool {
	return mayBeDate(text) && slices.ContainsFunc(commonDates[:], func(l dateLayout) bool {
		_, ok := l.parse(text)
		return ok
	})
}

// dateFields translates the fields of Java's SimpleDateFormat, which ARFF uses.
var dateFields = map[string]string{
	"y": "2006", "yy": "06", "yyy": "2006", "yyyy": "2006",
	"M": "1", "MM": "1", "MMM": "Jan", "MMMM": "January",
	"d": "2", "dd": "2", "DDD": "002",
	"E": "Mon", "EE": "Mon", "EEE": "Mon", "EEEE": "Monday",
	"H": "15", "HH": "15", "h": "3", "hh": "3", "a": "PM", "aa": "PM",
	"m": "4", "mm": "4", "s": "5", "ss": "5", "S": "999", "SS": "999", "SSS": "999", "SSSSSS": "999999",
	"Z": "Z0700", "X": "Z07", "XX": "Z0700", "XXX": "Z07:00", "z": "MST", "zzz": "MST",
}

// newDateLayout translates a pattern such as "yyyy-MM-dd'T'HH:mm".
func newDateLayout(pattern string) (dateLayout, error) {
	var layout strings.Builder
	quoted, afterField, fields := false, false, 0
	for rest := pattern; rest != ""; {
		b := rest[0]
		if quoted || !isLetter(b) {
			switch {
			case isDigit(b):
				return "", errors.New("digits are not supported in a date pattern")
			case b == '\'':
				quoted = !quoted
			default:
				layout.WriteByte(b)
			}
			rest, afterField = rest[1:], false
			continue
		}
		letters := rest[:len(rest)-len(strings.TrimLeft(rest, rest[:1]))]
		rest = rest[len(letters):]
		field, ok := dateFields[letters]
		if !ok {
			return "", fmt.Errorf("%s is not supported in a date pattern", quote(letters))
		}
		// A field that touches another needs its full width, and "_2" would be a field of its own.
		touches := afterField || rest != "" && isLetter(rest[0]) || strings.HasSuffix(layout.String(), "_")
		if len(field) == 1 && touches {
			field = "0" + field
		}
		layout.WriteString(field)
		afterField = true
		fields++
	}
	if fields == 0 {
		return "", errors.New("the date pattern has no fields")
	}
	return dateLayout(layout.String()), nil
}
