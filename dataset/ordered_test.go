package dataset_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestWholeNumbersAreQuantitiesIfTheyLookOrdered(t *testing.T) {
	from := func(first, step int, counts ...int) map[int]int {
		rows := map[int]int{}
		for k, n := range counts {
			rows[first+k*step] = n
		}
		return rows
	}
	codes, uneven, ages := map[int]int{}, map[int]int{}, map[int]int{}
	for k := range 40 {
		codes[k*37%97], uneven[k], ages[20+k] = 30+k%7, 8+k*k*17%90, 1+min(k, 39-k)*5
	}
	for _, c := range []struct {
		what, name string
		rows       map[int]int
		classes    bool
	}{
		{"marks of wines", "y", from(3, 1, 30, 216, 2138, 2836, 1079, 193, 5), false},
		{"points with favourites", "y", from(80, 1, 41, 61, 170, 164, 309, 389, 487, 638, 692, 448, 602, 427, 323, 229, 109, 41, 7, 3, 0, 0, 1), false},
		{"rare claims", "y", from(0, 1, 900, 80, 5), false},
		{"claims", "y", from(0, 1, 700, 240, 50, 9), false},
		{"counts with excess zeros", "y", from(0, 1, 500, 30, 80, 100, 70, 40, 12, 3), false},
		{"stars", "y", from(1, 1, 100, 40, 80, 200, 570), false},
		{"percentages", "y", from(0, 10, 900, 31, 30, 30, 25, 29, 25, 28, 28, 36, 300), false},
		{"ages", "y", ages, false},
		{"an even score", "TestScore", from(1, 1, 20, 20, 20, 20), false},
		{"two values", "count", from(0, 1, 900, 10), true},
		{"three kinds by size", "y", from(1, 1, 111, 59, 27), true},
		{"three kinds from zero", "y", from(0, 1, 464, 485, 1051), true},
		{"handwritten digits", "y", from(0, 1, 1194, 1005, 731, 658, 652, 556, 664, 645, 542, 644), true},
		{"soils", "y", from(1, 1, 1072, 479, 961, 415, 470, 0, 1038), true},
		{"forests", "y", from(1, 1, 2118, 2833, 357, 27, 94, 173, 205), true},
		{"classes by size", "fault_type", from(1, 1, 463, 244, 163, 51, 20, 5), true},
		{"dozens of codes", "y", codes, true},
		{"dozens of classes of middling size", "y", from(0, 1, 31, 52, 44, 20, 38, 57, 33, 41, 25, 49, 46, 29, 55, 36, 23, 43, 51, 30, 47, 27, 39, 58, 34, 45), true},
		{"dozens of uneven classes", "y", uneven, true},
	} {
		var text strings.Builder
		for value, n := range c.rows {
			text.WriteString(strings.Repeat(fmt.Sprintln("0.5,", value), n))
		}
		if got := len(open(t, "x,"+c.name+"\n"+text.String()).Summary().Classes) > 0; got != c.classes {
			t.Errorf("%s: classes is %v, want %v", c.what, got, c.classes)
		}
	}
}
