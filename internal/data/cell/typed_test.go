package cell

import (
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"time"
)

func TestWidenGivesWhatIsPrinted(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	values := []float32{0, 0.1, -999.9, 1 << 24, 99999.99, 1e-12, math.MaxFloat32, float32(math.Inf(-1))}
	for range 20_000 {
		values = append(values, float32(rng.NormFloat64()*math.Pow10(rng.IntN(30)-16)), float32(rng.IntN(1e6))/1000)
	}
	for _, f := range values {
		want, _ := strconv.ParseFloat(strconv.FormatFloat(float64(f), 'g', -1, 32), 64)
		if got := Widen(f); got != want {
			t.Fatalf("Widen(%v) = %v", want, got)
		}
	}
}

func TestAppendTime(t *testing.T) {
	for want, moment := range map[string]time.Time{
		"":                          {},
		"1960-03-01":                time.Date(1960, 3, 1, 0, 0, 0, 0, time.UTC),
		"2024-03-01T00:00:00.5Z":    time.Date(2024, 3, 1, 0, 0, 0, 5e8, time.UTC),
		"2024-03-01T01:00:00+01:00": time.Date(2024, 3, 1, 1, 0, 0, 0, time.FixedZone("", 3600)),
	} {
		if got := string(AppendTime(nil, moment)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestNamesMatchWithoutSeparators(t *testing.T) {
	names := NewNames([]string{"SepalLength", "x11", "a_b", "ab", "UserID"})
	for name, want := range map[string]int{"sepal.length": 0, "x_11": 1, "x1_1": -1, "A B": 2, "AB": 3, "user_id": 4} {
		if got := names.Find(name); got != want {
			t.Errorf("Find(%q) = %d, want %d", name, got, want)
		}
	}
}

func TestATimeHasTheValueOfItsText(t *testing.T) {
	rng, r := rand.New(rand.NewPCG(1, 2)), Reading{Dates: CommonPatterns[0]}
	for range 1000 {
		moment := time.Unix(rng.Int64N(8e9)-4e9, rng.Int64N(1e9)).In(time.FixedZone("", 1800*(rng.IntN(49)-24)))
		if want, err := r.Number(AppendTime(nil, moment)); err != nil || r.Dates.Time(moment) != want {
			t.Fatalf("%v is %v, but its text %v, %v", moment, r.Dates.Time(moment), want, err)
		}
	}
}

func FuzzAppendFolded(f *testing.F) {
	for _, seed := range []string{"", "São PAULO.", "ＡＢ", "007", "12345678901234567890", "1.50", "1e3", "a\u00a0b", "İ", "\xff"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		text = strings.TrimSpace(text)
		if got, want := string(appendFolded(nil, text)), FoldCategory(text); got != want {
			t.Errorf("%q is folded to %q, want %q", text, got, want)
		}
	})
}
