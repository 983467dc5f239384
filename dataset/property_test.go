package dataset_test

import (
	"encoding/csv"
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/golearnelm/elm/dataset"
)

// randomNumber has 1 to 19 digits, in plain or exponent notation.
func randomNumber(rng *rand.Rand) string {
	v := rng.NormFloat64() * math.Pow10(rng.IntN(30)-15)
	return strconv.FormatFloat(v, "eg"[rng.IntN(2)], rng.IntN(19), 64)
}

func TestRandomTablesSurviveEveryDialect(t *testing.T) {
	words := []string{"red", "dark blue", "a,b", "a;b", `say "hi"`, "two\nlines", "naïve", "#7", "x|y", "50%off"}
	for seed := range uint64(400) {
		rng := rand.New(rand.NewPCG(seed, 0))
		separator := rune(",;\t| "[rng.IntN(5)])
		mark := ".,"[rng.IntN(2):][:1]
		width, rows := 2+rng.IntN(6), 1+rng.IntN(40)

		// The first row starts with a number that shows the decimal mark.
		cells, want := make([][]string, rows+1), make([][]string, rows+1)
		for j := range width {
			cells[0] = append(cells[0], fmt.Sprint("v", j))
			numeric, first := j == 0 || rng.IntN(3) > 0, rng.IntN(len(words))
			for i := 1; i <= rows; i++ {
				cell := words[(first+rng.IntN(3))%len(words)]
				value := "<" + cell + ">"
				if numeric {
					if cell = randomNumber(rng); i == 1 && j == 0 {
						cell = "0.5"
					}
					v, _ := strconv.ParseFloat(cell, 64)
					cell, value = strings.Replace(cell, ".", mark, 1), strconv.FormatFloat(v, 'f', -1, 64)
				}
				cells[i], want[i] = append(cells[i], cell), append(want[i], value)
			}
		}
		lines := []string{strings.Join(cells[0], ",") + "*"}
		for _, row := range want[1:] {
			lines = append(lines, strings.Join(row, ","))
		}

		var text strings.Builder
		w := csv.NewWriter(&text)
		w.Comma, w.UseCRLF = separator, rng.IntN(2) == 0
		if err := w.WriteAll(cells); err != nil {
			t.Fatal(err)
		}
		grid, err := dataset.Read(strings.NewReader(text.String()))
		if err != nil {
			t.Errorf("seed %d: %v\n%.200q", seed, err, text.String())
		} else if got, want := show(grid), strings.Join(lines, " | "); got != want {
			t.Errorf("seed %d:\ngot  %.200q\nwant %.200q", seed, got, want)
		}
	}
}
