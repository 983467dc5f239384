package main

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/golearnelm/elm/golearnelm"
)

func mustBe(what string) error { return errors.New("it must be " + what) }

// either gives "a, b or c".
func either(choices []string) string {
	last := len(choices) - 1
	if last == 0 {
		return choices[0]
	}
	return strings.Join(choices[:last], ", ") + " or " + choices[last]
}

// enum returns the parser of the names of some constants.
func enum[T fmt.Stringer](values ...T) func(string) (T, error) {
	names := make([]string, len(values))
	for i, v := range values {
		names[i] = v.String()
	}
	return func(text string) (v T, err error) {
		if i := slices.Index(names, strings.ToLower(text)); i >= 0 {
			return values[i], nil
		}
		return v, mustBe(either(names))
	}
}

// orAuto returns a parser that also takes the word auto.
func orAuto[T int | float64](parse func(string) (T, error)) func(string) (T, error) {
	return func(text string) (T, error) {
		if strings.EqualFold(text, "auto") {
			return golearnelm.Auto, nil
		}
		v, err := parse(text)
		if err == nil && v < 0 { // no setting is, and one such number stands for Auto
			err = mustBe("zero or more")
		}
		return v, err
	}
}

func parseText(text string) (string, error) { return text, nil }

func parseBool(text string) (bool, error) {
	v, err := strconv.ParseBool(text)
	if err != nil {
		return false, mustBe("true or false")
	}
	return v, nil
}

func parseInt(text string) (int, error) {
	v, err := strconv.ParseInt(text, 10, 32)
	if errors.Is(err, strconv.ErrRange) {
		return 0, errors.New("it is out of range")
	}
	if err != nil {
		return 0, mustBe("a whole number")
	}
	return int(v), nil
}

func parseSeed(text string) (int64, error) {
	v, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		return 0, mustBe("a whole number")
	}
	return v, nil
}

func parseFloat(text string) (float64, error) {
	v, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil || math.IsNaN(v) {
		return 0, mustBe("a number, such as 0.5 or 1e-3")
	}
	return v, nil
}

func parseFloats(text string) ([]float64, error) {
	var values []float64
	for part := range strings.SplitSeq(text, ",") {
		v, err := parseFloat(part)
		if err != nil {
			return nil, mustBe("a list of numbers, such as 0.1,1,10")
		}
		values = append(values, v)
	}
	return values, nil
}

func parseThreshold(text string) (float64, error) {
	if strings.EqualFold(text, "f1") || strings.EqualFold(text, "auto") {
		return golearnelm.Auto, nil
	}
	v, err := parseShare(text)
	if err != nil {
		return 0, mustBe("a probability between 0 and 1, or f1")
	}
	return v, nil
}

func parseShare(text string) (float64, error) {
	v, err := parseFloat(text)
	if err != nil || v <= 0 || v >= 1 {
		return 0, mustBe("between 0 and 1, such as 0.9")
	}
	return v, nil
}

// parseClassWeight reads LABEL=WEIGHT. The label may have equals signs too.
func parseClassWeight(text string) (map[string]float64, error) {
	i := strings.LastIndex(text, "=")
	weight, err := parseFloat(text[i+1:])
	if i < 1 || err != nil {
		return nil, mustBe("a class and its weight, such as fraud=10")
	}
	return map[string]float64{text[:i]: weight}, nil
}

var sizeText = regexp.MustCompile(`^([\d.]+) ?([MGT])(?:I?B)?$`)

// parseSize reads a number of bytes, such as 512M or 1.5GiB, in powers of 1024.
func parseSize(text string) (int64, error) {
	if m := sizeText.FindStringSubmatch(strings.ToUpper(text)); m != nil {
		v, err := parseFloat(m[1])
		if v = math.Ldexp(v, 20+10*strings.Index("MGT", m[2])); err == nil && 1 <= v && v < 1<<62 {
			return int64(v), nil
		}
	}
	return 0, mustBe("a size such as 512M or 8G")
}
