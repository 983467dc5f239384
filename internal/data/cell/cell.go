// Package cell reads the text of one cell: as a number, a quantity, a date, a
// category or a missing value. Files and a model's records share it, so it does
// not import golearn.
package cell

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Trim removes padding: white space of any script, zero bytes and the
// end-of-file mark of DOS.
func Trim(text []byte) []byte {
	if n := len(text); n == 0 || isGraphicASCII(text[0]) && isGraphicASCII(text[n-1]) {
		return text
	}
	return bytes.TrimSpace(bytes.Trim(text, " \t\x00\x1a"))
}

func isGraphicASCII(b byte) bool { return ' ' < b && b < utf8.RuneSelf }

const (
	// Unknown is the category that stands for a missing cell.
	Unknown = "?"
	// QuestionMark is how Weka, and a grid, write a category that really is "?".
	// Like "NA", it is missing unless it is declared or known to the model.
	QuestionMark = "'?'"
)

// IsMissing reports whether text is one of the usual words for a missing value.
func IsMissing(text []byte) bool {
	switch string(text) {
	case "", Unknown, QuestionMark, "NA", "na", "N/A", "n/a", "N/a", "#N/A", "<NA>", "null", "NULL", "Null", "<null>", `\N`,
		"NaN", "nan", "NAN", "-nan", "NaT":
		return true
	}
	return false
}

// IsCode reports whether text is one of the user's words for a missing value. A number
// may have further zeros after its decimal mark, as programs write -999 as "-999.0".
func IsCode(codes []string, text []byte) bool {
	for _, code := range codes {
		if string(text) == code {
			return true
		}
		// The copy lets the caller's text stay on its stack.
		hasMark := bytes.ContainsAny(text, ".,") || strings.ContainsAny(code, ".,")
		if hasMark && len(text) > 0 && code != "" && text[0] == code[0] && bytes.Equal(cutZeros(bytes.Clone(text)), cutZeros([]byte(code))) {
			return true
		}
	}
	return false
}

// cutZeros removes the zeros that end a number's fraction, and then a bare mark. Three
// digits are left alone, since "999.000" may count thousands.
func cutZeros(text []byte) []byte {
	if !bytes.HasSuffix(text, []byte("0")) {
		return text
	}
	mark := bytes.LastIndexAny(text, ".,")
	if mark < 0 || len(text)-mark == len(".000") || bytes.ContainsAny(text, "eE") || !IsNumber(text) {
		return text
	}
	return bytes.TrimRight(bytes.TrimRight(text, "0"), ".,")
}

// Quote makes text from a file safe and short enough for a message.
func Quote[T string | []byte](text T) string {
	const longest = 60
	characters := 0
	for i := range string(text) {
		characters++
		if characters > longest {
			return strconv.Quote(string(text[:i])) + "..."
		}
	}
	return strconv.Quote(string(text))
}

// QuoteList shows the first few of some words.
func QuoteList(words []string) string {
	const most = 12
	var quoted []string
	for _, word := range words[:min(len(words), most)] {
		quoted = append(quoted, Quote(word))
	}
	if len(words) > most {
		quoted = append(quoted, fmt.Sprint("and ", len(words)-most, " more"))
	}
	return strings.Join(quoted, ", ")
}
