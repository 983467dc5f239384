package lexicon

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/golearnelm/elm/internal/data/cell"
)

func TestMurmurHasThePublishedValues(t *testing.T) {
	for text, want := range map[string]uint32{"": 0, "hello": 0x248bfa47, "Hello, world!": 0xc0363e43, "The quick brown fox jumps over the lazy dog": 0x2e4ff723} {
		if got := murmur([]byte(text)); got != want {
			t.Errorf("%q has the hash %#x, want %#x", text, got, want)
		}
	}
}

func wordsOf(text string) string {
	var t Tokenizer
	t.Set(text)
	return string(bytes.Join(t.Words(), []byte("|")))
}

func TestWordsOfAnyScript(t *testing.T) {
	for text, want := range map[string]string{
		"  Don't PANIC, 42x!": "don|t|panic|42x",
		"Cafe\u0301\u00a0ÉTÉ": "café|été",
		"Привет, мир":         "привет|мир",
		"東京のタワto go":          "東|京|の|タ|ワ|to|go",
		"हिन्दी भाषा":         "हिन्दी|भाषा",
		"good👍👍":              "good|👍|👍",
		"?!":                  "",
	} {
		if got := wordsOf(text); got != want {
			t.Errorf("%q has the words %q, want %q", text, got, want)
		}
	}
	if n := 1 + strings.Count(wordsOf(strings.Repeat("a 東", MaxWords)), "|"); n != MaxWords {
		t.Errorf("a long text has %d words, want %d", n, MaxWords)
	}
}

func TestSpellingsOfACodeShareItsKey(t *testing.T) {
	if a, b, c := CategoryKey("7123", false), CategoryKey(" 7123.0 ", false), CategoryKey("71230", false); a != b || a == c {
		t.Errorf("the keys are %d, %d and %d; want only the first two equal", a, b, c)
	}
	if Number(0) != Number(math.Copysign(0, -1)) || Number(math.NaN()) != CategoryKey("", false) {
		t.Error("−0 is not 0, or NaN is not a blank")
	}
}

func FuzzTokenizer(f *testing.F) {
	f.Add("Plain words, 東京 \xff and e\u0301")
	f.Add("Only ASCII, a b_c 42")
	f.Fuzz(func(t *testing.T, text string) {
		var tokens Tokenizer
		tokens.Set(text)
		words := slices.Clone(tokens.Words())
		if keys := tokens.Keys(); len(words) > MaxWords || len(keys) != max(2*len(words)-1, 0) {
			t.Fatalf("%d words have %d keys", len(words), len(keys))
		}
		tokens.isASCII = false
		if general := tokens.Words(); !slices.EqualFunc(general, words, bytes.Equal) {
			t.Fatalf("the short way gives %q, and the general one %q", words, general)
		}
		if slices.ContainsFunc(words, func(w []byte) bool { return len(w) == 0 || !utf8.Valid(w) || bytes.ContainsAny(w, " ,") }) {
			t.Fatalf("the words are %q", words)
		}
	})
}

func TestIndexFindsWhatASearchDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, n := range []int{0, 1, 2, 1000} {
		keys := []uint32{0, 1, 2, math.MaxUint32}[:min(n, 4)]
		for len(keys) < n {
			keys = append(keys, random.Uint32())
		}
		slices.Sort(keys)
		index := NewIndex(keys)
		for _, key := range slices.Concat(keys, []uint32{3, 1 << 31, math.MaxUint32}) {
			if got, want := index.Find(key), slices.Index(keys, key); got != want {
				t.Errorf("of %d keys, %d is at %d, want %d", n, key, got, want)
			}
		}
	}
}

// sample scores the word "good" of a text, its value "ok", and that value with the code 7.
func sample() (Lexicon, []Feature) {
	return Lexicon{
		Terms: []Term{
			{Features: []string{"text"}, Words: true, Keys: []uint32{CategoryKey("good", false)}, Width: 1, Weights: []float32{3}},
			{Features: []string{"text"}, Keys: []uint32{CategoryKey("ok", false)}, Width: 1, Weights: []float32{10}},
			{Features: []string{"text", "code"}, Keys: []uint32{Pair(CategoryKey("ok", false), Number(7))}, Width: 1, Weights: []float32{100}},
		},
		Scores: [][]int{{0, 1, 2}},
	}, []Feature{{Name: "text", Categories: []string{"?", "Good"}}, {Name: "code"}}
}

func TestScoresAddUpTheirTokens(t *testing.T) {
	s, err := NewScorer(sample())
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		text               string
		code, index, score float64
	}{
		{"GOOD", 7, 1, 3}, {"NA", 7, 0, 0}, {"ok", 7, math.NaN(), 110}, {"OK", 8, math.NaN(), 10}, {"good, good", 7, math.NaN(), 6 / math.Sqrt(3)},
	} {
		row, wide := []float64{0, c.code, 99}, make([]float64, 3)
		row[0], _ = s.Read(row[2:], 0, c.text, new(cell.Reading))
		err := s.Widen(wide, row)
		if err != nil || math.Abs(wide[2]-c.score) > 1e-12 || wide[0] != c.index && !math.IsNaN(wide[0]+c.index) || math.IsNaN(wide[0]) != math.IsNaN(c.index) {
			t.Errorf("%v gives %v (%v)", c, wide, err)
		}
	}
	for _, row := range [][]float64{{-1, 0, 0}, {2.5, 0, 0}, {1e12, 0, 0}, {5, 0}, {5, 0, math.NaN()}} {
		if s.Widen(make([]float64, 3), row) == nil {
			t.Errorf("the row %v is taken", row)
		}
	}
}

func TestUnsoundLexiconsAreRefused(t *testing.T) {
	for name, spoil := range map[string]func(*Lexicon){
		"no feature":      func(l *Lexicon) { l.Terms[0].Features = nil },
		"unknown feature": func(l *Lexicon) { l.Terms[1].Features[0] = "other" },
		"words of number": func(l *Lexicon) { l.Terms[0].Features[0] = "code" },
		"words twice":     func(l *Lexicon) { l.Terms[1].Words = true },
		"few weights":     func(l *Lexicon) { l.Terms[1].Width = 2 },
		"infinite":        func(l *Lexicon) { l.Terms[1].Weights[0] = float32(math.Inf(1)) },
		"unsorted":        func(l *Lexicon) { l.Terms[1].Keys, l.Terms[1].Weights = []uint32{2, 1}, []float32{0, 0} },
		"absent sum":      func(l *Lexicon) { l.Scores[0][0] = 3 },
		"no scores":       func(l *Lexicon) { l.Scores = nil },
	} {
		l, features := sample()
		spoil(&l)
		if _, err := NewScorer(l, features); err == nil {
			t.Errorf("%s: no error", name)
		}
	}
}
