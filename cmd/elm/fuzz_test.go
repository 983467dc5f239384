package main

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"
)

func FuzzFlagValues(f *testing.F) {
	for _, text := range []string{"", "auto", "1e-3", "inf", "NaN", "1,2,", "a=b=2", "=", "1.5GiB", "9999999T", "tab", "\xff"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, s := range settings {
			v, err := s.parse(text)
			if _, isNumber := v.(float64); err == nil && (v == nil || isNumber && fmt.Sprint(v) == "NaN") {
				t.Errorf("--%s %q gives %v", s.flag, text, v)
			}
		}
		if size, err := parseSize(text); err == nil && size < 1 {
			t.Errorf("%q is %d bytes", text, size)
		}
		if mark, err := parseMark(text); err == nil && string(mark) != text && markNames[strings.ToLower(text)] != mark {
			t.Errorf("%q is the mark %q", text, mark)
		}
	})
}

func FuzzEscapes(f *testing.F) {
	for _, text := range []string{"=1+1", " =1", "-1", "-1+1", "\t@a", "a;;-b", "\x1b[0m", "\x9b", "\u009b\x7f", `the "skip" option C`} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		cell, encoded := spreadsheetCell(text), printableJSON(string(must(json.Marshal(text))))
		for _, safe := range []string{cell, encoded, printable(text), explain(usagef("%s", text))} {
			if !utf8.ValidString(safe) || strings.ContainsFunc(safe, isControl) {
				t.Errorf("%q becomes %q", text, safe)
			}
		}
		for part := range strings.SplitSeq(cell, ";") {
			if strings.IndexAny(strings.TrimSpace(part), "=+-@") == 0 && !plainNumber.MatchString(cell) {
				t.Errorf("%q becomes the formula %q", text, cell)
			}
		}
		var decoded string
		if err := json.Unmarshal([]byte(encoded), &decoded); err != nil || utf8.ValidString(text) && decoded != text {
			t.Errorf("%q comes back from JSON as %q: %v", text, decoded, err)
		}
	})
}
