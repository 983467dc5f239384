package cell

import (
	"bytes"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
)

// A Pattern is a way of writing dates, in the notation of ARFF and of Java's
// SimpleDateFormat. A date may be followed by a time of day that its pattern does
// not have. The zero value means that there is no pattern.
type Pattern struct {
	text    string
	padded  bool // "MM" and "dd" need both their digits
	orClear bool // the clear patterns are tried too
	utc     bool // an offset is applied
}

// inUTC ends the text of a pattern that applies offsets. The files of versions 1 and 2 have only such.
const inUTC = " (UTC)"

// patternOf undoes [Pattern.String].
func patternOf(text string) Pattern {
	text, utc := strings.CutSuffix(text, inUTC)
	return Pattern{text: text, utc: utc}
}

// InUTC returns the pattern that gives a time with an offset the hour of UTC.
func (p Pattern) InUTC() Pattern {
	p.utc = !p.IsZero()
	return p
}

// IsUTC reports whether the pattern applies offsets.
func (p Pattern) IsUTC() bool { return p.utc }

// CommonPatterns are recognised without being asked for. The first is ISO 8601's.
var CommonPatterns = [...]Pattern{
	iso, {text: "yyyy/M/d"}, {text: "yyyy.M.d"},
	{text: "d/M/yyyy"}, {text: "M/d/yyyy"}, {text: "d-M-yyyy"}, {text: "M-d-yyyy"}, {text: "d.M.yyyy"},
	{text: "d/M/yy"}, {text: "M/d/yy"}, {text: "dd.MM.yy", padded: true},
	{text: "d MMM yyyy"}, {text: "d-MMM-yyyy"}, {text: "d-MMM-yy"}, {text: "MMM d, yyyy"},
	{text: "yyyy-MM", padded: true}, {text: "yyyy/MM", padded: true}, {text: "MM/yyyy", padded: true}, {text: "MMM yyyy"}, {text: "MMM-yyyy"},
	{text: "yyyy MMM"}, {text: "yyyy-MMM"}, {text: "EEE, d MMM yyyy"}, {text: "yyyyMMdd'T'HHmmss"},
	{text: "yyyy 'Q'Q"}, {text: "yyyy-'Q'Q"}, {text: "yyyy'Q'Q"}, {text: "'Q'Q yyyy"}, {text: "'Q'Q-yyyy"},
	{text: "yyyy 'W'ww"}, {text: "yyyy-'W'ww"}, {text: "yyyy'W'ww", padded: true},
}

// ClockOf returns the pattern of a time of day without a date, or none if text is not one.
func ClockOf(text []byte) Pattern {
	for _, p := range []Pattern{{text: "H:mm"}, {text: "H:mm:ss"}, {text: "h:mm a"}, {text: "h:mm:ss a"}} {
		if _, ok := p.Parse(text); ok {
			return p
		}
	}
	return Pattern{}
}

// IsClock reports whether a pattern has only a time of day.
func (p Pattern) IsClock() bool {
	return !p.IsZero() && !p.IsUnix() && !strings.ContainsAny(p.text, "yMdD")
}

// iso reads ISO 8601's dates, and so those of RFC 3339.
var iso = Pattern{text: "yyyy-M-d"}

// NewPattern checks a pattern such as "yyyy-MM-dd'T'HH:mm". 'Q'Q is the quarter, and 'W'ww the week
// of ISO 8601. The patterns "unix" and "unix-ms" are seconds and milliseconds since 1970.
func NewPattern(text string) (Pattern, error) {
	p, fields := patternOf(text), 0
	if p.IsUnix() {
		return p, nil
	}
	for part := range parts(p.text) {
		switch {
		case part.isField && (epochField(part.text) == "" || lacksItsLetter(part.text[0], text)):
			return Pattern{}, fmt.Errorf("%s is not supported in a date pattern", Quote(part.text))
		case part.isField:
			fields++
		case isDigit(part.text[0]):
			return Pattern{}, errors.New("digits are not supported in a date pattern")
		}
	}
	if fields == 0 {
		return Pattern{}, errors.New("the date pattern has no fields")
	}
	return p, nil
}

// lacksItsLetter reports whether a field is a week or a quarter without the W or the Q before it.
// Those alone are not in doubt: other weeks depend on the country.
func lacksItsLetter(field byte, pattern string) bool {
	return field == 'w' && !strings.Contains(pattern, "W'w") || field == 'Q' && !strings.Contains(pattern, "Q'Q")
}

// String returns the pattern as [NewPattern] takes it.
func (p Pattern) String() string {
	if p.utc {
		return p.text + inUTC
	}
	return p.text
}

// OrClear returns a pattern that also reads dates that start with their year, as in
// RFC 3339, or name their month: those cannot be misunderstood. They are no
// times of day, so the pattern of those stays as it is.
func (p Pattern) OrClear() Pattern {
	p.orClear = !p.IsClock()
	return p
}

var clearPatterns = [...]string{iso.text, "yyyy/M/d", "yyyy.M.d", "d MMM yyyy", "d-MMM-yyyy", "MMM d, yyyy"}

// IsZero reports whether there is no pattern.
func (p Pattern) IsZero() bool { return p.text == "" }

// HasShortYear reports whether years have two digits.
func (p Pattern) HasShortYear() bool {
	return strings.Contains(p.text, "yy") && !strings.Contains(p.text, "yyy")
}

// Epoch returns the start of 1970 in the pattern.
func (p Pattern) Epoch() (text string) {
	for part := range parts(p.text) {
		if part.isField {
			part.text = epochField(part.text)
		}
		text += part.text
	}
	return text
}

// epochField returns a field of the start of 1970, or "" for an unknown field.
func epochField(letters string) string {
	switch {
	case letters == "yy":
		return "70"
	case strings.HasPrefix(letters, "MMM"):
		return "Jan"
	case letters[0] == 'S':
		return strings.Repeat("0", len(letters))
	}
	return epochFields[letters[0]]
}

var epochFields = map[byte]string{
	'y': "1970", 'M': "01", 'd': "01", 'D': "001", 'Q': "1", 'w': "01", 'E': "Thu",
	'H': "00", 'h': "12", 'a': "AM", 'm': "00", 's': "00", 'z': "Z", 'Z': "Z", 'X': "Z",
}

// A part of a pattern is a field, which is a run of one letter, or else one byte
// that stands for itself.
type part struct {
	text    string
	isField bool
	rest    string // of the pattern
}

func parts(pattern string) iter.Seq[part] {
	return func(yield func(part) bool) {
		for rest, quoted := pattern, false; rest != ""; {
			n, isField := 1, !quoted && isLetter(rest[0])
			for isField && n < len(rest) && rest[n] == rest[0] {
				n++
			}
			if rest[0] == '\'' {
				quoted = !quoted
			} else if !yield(part{rest[:n], isField, rest[n:]}) {
				return
			}
			rest = rest[n:]
		}
	}
}

// MayBeDate is a quick test that every date of CommonPatterns passes.
func MayBeDate(text []byte) bool {
	const shortest, longest = len("1/2/06"), 64
	switch {
	case len(text) < shortest || len(text) > longest:
		return false
	case len(text) == len("2020-01") && (text[4] == '-' || text[4] == '/') && isDigit(text[1]) && isDigit(text[2]):
		return isRecent(text) // "4711-01" is a code.
	case len(text) <= len("2020-W01") && bytes.ContainsAny(text, "QWqw"):
		return isRecent(text) || isRecent(text[len(text)-len("2020"):])
	}
	return bytes.ContainsAny(text, "-/. ") || len(text) >= len("20200131T000000") && text[len("20200131")] == 'T'
}

func isRecent(year []byte) bool { return string(year[:2]) == "19" || string(year[:2]) == "20" }

// IsDate reports whether text fits one of CommonPatterns.
func IsDate(text []byte) bool {
	return MayBeDate(text) && slices.ContainsFunc(CommonPatterns[:], func(p Pattern) bool {
		_, ok := p.Parse(text)
		return ok
	})
}
