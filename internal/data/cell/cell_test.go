package cell

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func TestNumbers(t *testing.T) {
	for text, want := range map[string]float64{
		"1.5": 1.5, "+2": 2, "1e3": 1000, "1,234.5": 1234.5, "1 234": 1234, "(12)": -12, "12-": -12, "−12": -12, "１２": 12,
	} {
		if got, ok := ParseNumber([]byte(text), '.'); !ok || got != want {
			t.Errorf("%q is %v (%v), want %v", text, got, ok, want)
		}
	}
	for _, text := range []string{"", "-", ".", "1.2.3", "1,23", "0x10", "1_000", "nan", "1e", "2024-01-31", "--1"} {
		if got, ok := ParseNumber([]byte(text), '.'); ok {
			t.Errorf("%q is read as %v", text, got)
		}
	}
}

func TestCutUnit(t *testing.T) {
	for text, want := range map[string]string{"$5": "5|$", "-€5": "-5|€", "5%": "5|%", "5 kg": "5|kg", "3a": "3a|", "kg": "kg|"} {
		if number, unit := CutUnit([]byte(text)); string(number)+"|"+string(unit) != want {
			t.Errorf("%q is cut into %q and %q, want %q", text, number, unit, want)
		}
	}
}

func TestMatchPrefersExactNames(t *testing.T) {
	got := Match([]string{"unit size", "A", "a", "b", "1"}, []string{"a", "UNIT.SIZE", "B", "b_", "x"})
	if want := []int{1, -1, 0, -1, -1}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// FuzzParsePlain compares the conversion, with either mark, with strconv's.
func FuzzParsePlain(f *testing.F) {
	for _, seed := range []string{"-0", ".5", "1.", "-", "1-", "123456789012345.6", "9007199254740993", "1e-22", "1e999", "0.000000000000001"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if strings.Trim(text, "0123456789+-.eE") != "" || strings.ContainsAny(text, "xX_,") {
			return
		}
		want, err := strconv.ParseFloat(text, 64)
		for _, mark := range ".," {
			got, ok := ParsePlain([]byte(strings.ReplaceAll(text, ".", string(mark))), byte(mark))
			if ok != (err == nil || math.IsInf(want, 0)) || ok && math.Float64bits(got) != math.Float64bits(want) {
				t.Errorf("%q with %q is %v (%v), want %v (%v)", text, mark, got, ok, want, err)
			}
		}
	})
}

func TestLongCodesInOtherSpellings(t *testing.T) {
	known := NewCategories([]string{"71234567890120", "12345678901234567890", "12345678901234567891", "-0.12345678901234567"})
	for text, want := range map[string]int{
		"71234567890120.0": 0, "7.123456789012E+13": 0, "0071234567890120": 0, "71234567890120.000000": 0, "7123456789012.0": -1,
		"12345678901234567891.0": 2, "+12345678901234567890.00": 1, "12345678901234567892.0": -1, "-.123456789012345670": 3,
	} {
		if got := known.Find(text); got != want {
			t.Errorf("%s is category %d, want %d", text, got, want)
		}
	}
}
