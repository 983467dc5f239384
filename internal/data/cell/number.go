package cell

import (
	"bytes"
	"errors"
	"math"
	"slices"
	"strconv"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// ParsePlain converts an optional sign, digits with an optional decimal mark,
// and an optional exponent. Out of range, the result is infinite.
func ParsePlain(text []byte, mark byte) (float64, bool) {
	digits, sign := text, 1.0
	if len(text) > 0 && text[0] == '-' {
		digits, sign = text[1:], -1
	}
	whole, count, decimals := int64(0), len(digits), 0
	for i, b := range digits {
		switch {
		case isDigit(b):
			whole = whole*10 + int64(b-'0')
		case b == mark && count == len(digits):
			count, decimals = count-1, count-1-i
		default:
			return parseLong(text, mark)
		}
	}
	// Up to 15 digits are exact, so one division rounds correctly (Clinger, "How
	// to Read Floating Point Numbers Accurately"). Without this case, loading
	// would not be twice as fast as golearn's.
	if count >= len(powersOfTen) {
		return parseLong(text, mark)
	}
	return sign * float64(whole) / powersOfTen[decimals], count > 0
}

var powersOfTen = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}

// parseLong is ParsePlain for any text.
func parseLong(text []byte, mark byte) (float64, bool) {
	// ParseFloat would also read "nan", "0x1p4" and "1_000", and it is slow to refuse a date or a word.
	for i, b := range text {
		isSign := (b == '-' || b == '+') && (i == 0 || text[i-1]|0x20 == 'e')
		isExponent := b|0x20 == 'e' && i > 0
		if !isDigit(b) && b != mark && !isSign && !isExponent {
			return 0, false
		}
	}
	if mark != '.' {
		text = bytes.ReplaceAll(text, []byte{mark}, []byte("."))
	}
	v, err := strconv.ParseFloat(string(text), 64)
	return v, err == nil || errors.Is(err, strconv.ErrRange)
}

// ParseNumber converts a number as people write it: also with grouped
// thousands, with a typographic minus or in full width, or negative in the
// manner of accountants. The result may be infinite.
func ParseNumber(text []byte, mark byte) (float64, bool) {
	if v, ok := ParsePlain(text, mark); ok || len(text) == 0 {
		return v, ok
	}
	if isLetter(text[0]) {
		return math.Inf(1), isInfinity(text)
	}
	text, sign := cutSign(bytes.ReplaceAll(norm.NFKC.Bytes(text), []byte("’"), []byte("'")))
	if isInfinity(text) {
		return math.Inf(int(sign)), true
	}
	if len(text) == 0 || text[0] == '-' || text[0] == '+' {
		return 0, false
	}
	v, ok := ParsePlain(ungroup(text, mark), mark)
	return sign * v, ok
}

func isLetter(b byte) bool { return (b|0x20)-'a' < 26 }

func isDigit(b byte) bool { return b-'0' <= 9 }

func isInfinity(text []byte) bool {
	return bytes.EqualFold(text, []byte("inf")) || bytes.EqualFold(text, []byte("infinity")) || string(text) == "∞"
}

func cutSign(text []byte) (rest []byte, sign float64) {
	for _, minus := range [][2]string{{"-", ""}, {"−", ""}, {"–", ""}, {"(", ")"}, {"", "-"}} {
		rest, before := bytes.CutPrefix(text, []byte(minus[0]))
		rest, after := bytes.CutSuffix(rest, []byte(minus[1]))
		if before && after {
			return rest, -1
		}
	}
	return bytes.TrimPrefix(text, []byte("+")), 1
}

// ungroup removes the marks between thousands, if they are all in place.
func ungroup(text []byte, mark byte) []byte {
	first := bytes.IndexAny(text, ".,' ")
	if first < 1 || first > 3 || text[first] == mark || text[0] == '0' {
		return text
	}
	plain, rest := bytes.Clone(text[:first]), text[first:]
	for len(rest) >= 4 && rest[0] == text[first] {
		plain, rest = append(plain, rest[1:4]...), rest[4:]
	}
	if len(rest) > 0 && rest[0] != mark || bytes.ContainsFunc(plain, func(r rune) bool { return r < '0' || r > '9' }) {
		return text
	}
	return append(plain, rest...)
}

// IsNumber reports whether text is a number with either decimal mark.
func IsNumber(text []byte) bool {
	_, ok := ParseNumber(text, '.')
	if !ok {
		_, ok = ParseNumber(text, ',')
	}
	return ok
}

// CutUnit splits "$5", "5%" or "5 kg" into what may be a number and its unit,
// which is empty if there is none.
func CutUnit(text []byte) (number, unit []byte) {
	unsigned, negative := bytes.CutPrefix(text, []byte("-"))
	if n := len(text); n > 2 && text[0] == '(' && text[n-1] == ')' {
		unsigned, negative = text[1:n-1], true
	}
	if r, size := utf8.DecodeRune(unsigned); unicode.Is(unicode.Sc, r) {
		number = Trim(unsigned[size:])
		if negative {
			number = append([]byte("-"), number...)
		}
		return number, unsigned[:size]
	}
	if len(text) == 0 || isLetter(text[0]) {
		return text, nil
	}
	end := bytes.LastIndexAny(text, "0123456789") + 1
	// Letters that touch the digits make a code, such as "3a".
	if end == 0 || end == len(text) || isLetter(text[end]) {
		return text, nil
	}
	unit = Trim(text[end:])
	if r, _ := utf8.DecodeRune(unit); string(unit) == "%" || r == '°' || unicode.In(r, unicode.Sc, unicode.L) {
		return text[:end], unit
	}
	return text, nil
}

// IsQuantity reports whether text is a number with a unit.
func IsQuantity(text []byte) bool {
	number, unit := CutUnit(text)
	return len(unit) > 0 && IsNumber(number)
}

// NumberLabel is the label of a numeric class.
func NumberLabel(v float64) string {
	if v == 0 {
		return "0" // Also for -0.
	}
	return strconv.FormatFloat(v, 'f', -1, 64)
}

// AllWhole reports whether no value has a fraction.
func AllWhole(values []float64) bool {
	return !slices.ContainsFunc(values, func(v float64) bool { return v != math.Trunc(v) })
}
