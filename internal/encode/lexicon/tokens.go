package lexicon

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/bits"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// MaxWords is the number of a text's words that are read. Later ones are passed over.
const MaxWords = 2000

// UnspacedScripts are written without spaces, so each of their characters is a word.
var UnspacedScripts = []string{"Han", "Hiragana", "Katakana", "Thai", "Lao", "Khmer", "Myanmar"}

// solitary has the characters that are words by themselves, which symbols such as emoji are too.
var solitary = func() []*unicode.RangeTable {
	tables := []*unicode.RangeTable{unicode.So}
	for _, name := range UnspacedScripts {
		tables = append(tables, unicode.Scripts[name])
	}
	return tables
}()

// A Tokenizer turns texts into keys, one text at a time. It reuses its memory, so what it
// returns lasts until the next text. The zero value is ready.
type Tokenizer struct {
	composed, folded []byte
	words            [][]byte
	keys             []uint32
}

// Set makes a text the present one. Letter case, padding and the way in which accents are
// composed make no difference.
func (t *Tokenizer) Set(text string) {
	t.folded = append(t.folded[:0], strings.TrimSpace(text)...)
	var all byte
	for i, b := range t.folded {
		all |= b
		if b-'A' < 26 {
			t.folded[i] = b + 'a' - 'A'
		}
	}
	if all < utf8.RuneSelf {
		return
	}
	t.composed = norm.NFC.Append(t.composed[:0], t.folded...)
	t.folded = t.folded[:0]
	for rest := t.composed; len(rest) > 0; {
		r, size := utf8.DecodeRune(rest)
		if r == '\u00a0' {
			r = ' '
		}
		t.folded, rest = utf8.AppendRune(t.folded, unicode.ToLower(r)), rest[size:]
	}
}

// Value returns the key of the whole text, less a final ".0", which a code gets when a program
// takes it for a number.
func (t *Tokenizer) Value() uint32 { return murmur(bytes.TrimSuffix(t.folded, []byte(".0"))) }

// CategoryKey returns the key of a category's whole text.
func CategoryKey(category string) uint32 {
	if category == "" { // golearn's loader keeps blanks as they are
		return Missing
	}
	var t Tokenizer
	t.Set(category)
	return t.Value()
}

// Words returns the text's words in lower case: its runs of letters, marks and digits, and its
// solitary characters.
func (t *Tokenizer) Words() [][]byte {
	words, text, start := t.words[:0], t.folded, 0
	for i := 0; i < len(text) && len(words) < MaxWords; {
		if b := text[i]; b-'a' < 26 || b-'0' < 10 {
			i++
			continue
		}
		size, joins, alone := 1, false, false
		if text[i] >= utf8.RuneSelf {
			size, joins, alone = classify(text[i:])
		}
		if !joins {
			if start < i {
				words = append(words, text[start:i])
			}
			if alone {
				words = append(words, text[i:i+size])
			}
			start = i + size
		}
		i += size
	}
	if start < len(text) {
		words = append(words, text[start:])
	}
	t.words = words[:min(len(words), MaxWords)]
	return t.words
}

// classify tells whether the first character of a text is part of a word, or a word alone.
func classify(text []byte) (size int, joins, alone bool) {
	r, size := utf8.DecodeRune(text)
	if unicode.In(r, solitary...) {
		return size, false, true
	}
	return size, unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r), false
}

// Keys returns those of the text's n words, and then those of its n − 1 pairs of neighbours.
func (t *Tokenizer) Keys() []uint32 {
	t.keys = t.keys[:0]
	for _, word := range t.Words() {
		t.keys = append(t.keys, murmur(word))
	}
	for i := range len(t.keys) - 1 {
		t.keys = append(t.keys, Pair(t.keys[i], t.keys[i+1]))
	}
	return t.keys
}

// PairFactor is the multiplier of [Pair].
const PairFactor = 1_000_003

// Pair returns the key of two keys in their order.
func Pair(first, second uint32) uint32 { return first*PairFactor + second }

// Missing is the key of a missing value, which is that of the text "?".
var Missing = murmur([]byte("?"))

// Number returns the key of a number that is a code.
func Number(v float64) uint32 {
	if math.IsNaN(v) {
		return Missing
	}
	var b [8]byte
	binary.LittleEndian.PutUint64(b[:], math.Float64bits(v+0)) // −0 is 0
	return murmur(b[:])
}

// murmur is Appleby's MurmurHash3 of 32 bits with the seed 0, which ONNX Runtime has too.
func murmur(data []byte) uint32 {
	scramble := func(k uint32) uint32 { return bits.RotateLeft32(k*0xcc9e2d51, 15) * 0x1b873593 }
	var h, tail uint32
	n := uint32(len(data))
	for ; len(data) >= 4; data = data[4:] {
		h = bits.RotateLeft32(h^scramble(binary.LittleEndian.Uint32(data)), 13)*5 + 0xe6546b64
	}
	for i, b := range data {
		tail |= uint32(b) << (8 * i)
	}
	h ^= scramble(tail) ^ n
	h = (h ^ h>>16) * 0x85ebca6b
	h = (h ^ h>>13) * 0xc2b2ae35
	return h ^ h>>16
}
