package dataset

import (
	"bytes"
	"math"
	"strconv"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// A numeral is a number in its plain form: ±digits × 10^exponent.
type numeral struct {
	digits   uint64 // meaningful if length is at most 19
	length   int
	exponent int
	marked   bool // it has a decimal mark
}

// lexNumeral reads an optional sign, digits with an optional decimal mark, and
// an optional exponent.
func lexNumeral(text []byte, mark byte) (n numeral, ok bool) {
	if len(text) == 0 {
		return n, false
	}
	i := int(bit(text[0] == '-') | bit(text[0] == '+'))
	start := i
	for ; i < len(text) && isDigit(text[i]); i++ {
		n.digits = n.digits*10 + uint64(text[i]-'0')
	}
	n.length = i - start
	if i < len(text) && text[i] == mark {
		i++
		for start = i; i < len(text) && isDigit(text[i]); i++ {
			n.digits = n.digits*10 + uint64(text[i]-'0')
		}
		n.length += i - start
		n.exponent, n.marked = start-i, true
	}
	if i == len(text) || n.length == 0 {
		return n, n.length > 0
	}
	if text[i] != 'e' && text[i] != 'E' {
		return n, false
	}
	exponent, ok := lexExponent(text[i+1:])
	n.exponent += exponent
	return n, ok
}

// lexExponent reads an optional sign and digits. A huge value is cut down to
// one that is still out of any number's range.
func lexExponent(text []byte) (int, bool) {
	digits, negative := bytes.CutPrefix(text, []byte("-"))
	if !negative {
		digits = bytes.TrimPrefix(digits, []byte("+"))
	}
	exponent, ok := parseDigits(digits, 2*maxLineBytes)
	if negative {
		exponent = -exponent
	}
	return exponent, ok
}

// parseDigits reads a whole number, and gives most for any that is larger.
func parseDigits(digits []byte, most int) (int, bool) {
	n := 0
	for _, b := range digits {
		if !isDigit(b) {
			return 0, false
		}
		n = min(n*10+int(b-'0'), most)
	}
	return n, len(digits) > 0
}

// surelyFinite reports whether the numeral is well below the largest float64.
func (n numeral) surelyFinite() bool { return n.length+n.exponent < 300 }

// value converts the text that n was read from, correctly rounded.
func (n numeral) value(text []byte, mark byte) float64 {
	// Up to 15 digits and powers of ten up to 22 are exact as float64s, so one
	// division rounds correctly.
	if n.length > 15 || uint(-n.exponent) >= uint(len(powersOfTen)) {
		return parseLong(text, mark)
	}
	v := float64(int64(n.digits)) / powersOfTen[-n.exponent]
	return math.Float64frombits(math.Float64bits(v) | bit(text[0] == '-')<<63)
}

var powersOfTen = [...]float64{
	1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11,
	1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
}

// bit compiles without a branch, which would be mispredicted at every other sign.
func bit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

func parseLong(text []byte, mark byte) float64 {
	if mark != '.' {
		text = bytes.Replace(text, []byte{mark}, []byte("."), 1)
	}
	v, _ := strconv.ParseFloat(string(text), 64) // Out of range, it is infinite.
	return v
}

// parsePlain converts what lexNumeral accepts.
func parsePlain(text []byte, mark byte) (float64, bool) {
	n, ok := lexNumeral(text, mark)
	if !ok {
		return 0, false
	}
	return n.value(text, mark), true
}

// parseNumber converts a number as people write it: also with grouped
// thousands, with a typographic minus or in full width, or negative in the
// manner of accountants. The result may be infinite.
func parseNumber(text []byte, mark byte) (float64, bool) {
	if v, ok := parsePlain(text, mark); ok || len(text) == 0 {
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
	v, ok := parsePlain(ungroup(text, mark), mark)
	return sign * v, ok
}

func isLetter(b byte) bool { return (b|0x20)-'a' < 26 }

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

// isNumber reports whether text is a number with either decimal mark.
func isNumber(text []byte) bool {
	_, ok := parseNumber(text, '.')
	if !ok {
		_, ok = parseNumber(text, ',')
	}
	return ok
}

// cutUnit splits "$5", "5%" or "5 kg" into what may be a number and its unit,
// which is empty if there is none.
func cutUnit(text []byte) (number, unit []byte) {
	unsigned, negative := bytes.CutPrefix(text, []byte("-"))
	if n := len(text); n > 2 && text[0] == '(' && text[n-1] == ')' {
		unsigned, negative = text[1:n-1], true
	}
	if r, size := utf8.DecodeRune(unsigned); unicode.Is(unicode.Sc, r) {
		number = trim(unsigned[size:])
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
	unit = trim(text[end:])
	if r, _ := utf8.DecodeRune(unit); string(unit) == "%" || r == '°' || unicode.In(r, unicode.Sc, unicode.L) {
		return text[:end], unit
	}
	return text, nil
}

func isQuantity(text []byte) bool {
	number, unit := cutUnit(text)
	return len(unit) > 0 && isNumber(number)
}

// decimalsOf returns the decimals that print v exactly, or atLeast if that is more.
func decimalsOf(v float64, atLeast int) int {
	if scale := math.Pow10(atLeast); math.IsNaN(v) || math.Round(v*scale)/scale == v {
		return atLeast
	}
	var buffer [32]byte
	_, fraction, _ := bytes.Cut(strconv.AppendFloat(buffer[:0], v, 'f', -1, 64), []byte("."))
	return max(atLeast, len(fraction))
}

// numberLabel is the label of a numeric class.
func numberLabel(v float64) string {
	if v == 0 {
		return "0" // Also for -0.
	}
	return strconv.FormatFloat(v, 'f', -1, 64)
}
