package lexicon

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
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

// lowerCase has each byte with the letters of ASCII in lower case, and inWord has 1 for those
// and the digits.
var lowerCase, inWord = func() (lower, word [256]byte) {
	for b := range lower {
		lower[b] = byte(b)
		if b < utf8.RuneSelf {
			lower[b], word[b] = byte(unicode.ToLower(rune(b))), byte(count(unicode.IsLetter(rune(b)) || unicode.IsDigit(rune(b))))
		}
	}
	return lower, word
}()

// A Tokenizer turns texts into keys, one text at a time. It reuses its memory, so what it
// returns lasts until the next text. The zero value is ready.
type Tokenizer struct {
	composed, folded []byte
	isASCII          bool
	bounds           []int32 // the start and the end of each word
	keys             []uint32
}

// Set makes a text the present one. Letter case, padding and the way in which accents are
// composed make no difference.
func (t *Tokenizer) Set(text string) {
	t.folded = append(t.folded[:0], strings.TrimSpace(text)...)
	var all byte
	for i, b := range t.folded {
		all |= b
		t.folded[i] = lowerCase[b]
	}
	t.isASCII = all < utf8.RuneSelf
	if t.isASCII {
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

// CasedKey is [Tokenizer.Value] for a code whose letter case counts.
func CasedKey(text string) uint32 {
	return murmur([]byte(strings.TrimSuffix(strings.TrimSpace(text), ".0")))
}

// CategoryKey returns the key of a category's whole text.
func CategoryKey(category string, cased bool) uint32 {
	switch {
	case category == "": // golearn's loader keeps blanks as they are
		return Missing
	case cased:
		return CasedKey(category)
	}
	var t Tokenizer
	t.Set(category)
	return t.Value()
}

// Words returns the text's words in lower case: its runs of letters, marks and digits, and its
// solitary characters.
func (t *Tokenizer) Words() (words [][]byte) {
	for word := range slices.Chunk(t.split(), 2) {
		words = append(words, t.folded[word[0]:word[1]])
	}
	return words
}

// split returns the start and the end of each word.
func (t *Tokenizer) split() []int32 {
	if t.isASCII && len(t.folded) < 2*MaxWords {
		return t.splitASCII()
	}
	bounds, text, start := t.bounds[:0], t.folded, 0
	add := func(lo, hi int) {
		if lo < hi {
			bounds = append(bounds, int32(lo), int32(hi))
		}
	}
	for i := 0; i < len(text) && len(bounds) < 2*MaxWords; {
		size, joins, alone := 1, inWord[text[i]] == 1, false
		if text[i] >= utf8.RuneSelf {
			size, joins, alone = classify(text[i:])
		}
		if !joins {
			add(start, i)
			start = i + size
		}
		if alone {
			add(i, i+size)
		}
		i += size
	}
	add(start, len(text))
	t.bounds = bounds
	return bounds[:min(len(bounds), 2*MaxWords)]
}

// splitASCII is split with no branch at the ends of words, which a processor cannot foresee.
func (t *Tokenizer) splitASCII() []int32 {
	t.bounds = slices.Grow(t.bounds[:0], len(t.folded)+1)
	bounds, n := t.bounds[:len(t.folded)+1], 0
	var before byte
	for i, b := range t.folded {
		bounds[n] = int32(i)
		n += int(inWord[b] ^ before)
		before = inWord[b]
	}
	bounds[n] = int32(len(t.folded))
	return bounds[:n+int(before)]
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
	t.folded = slices.Grow(t.folded, 4) // for murmur's short way
	bounds, keys := t.split(), t.keys[:0]
	for i := 1; i < len(bounds); i += 2 {
		keys = append(keys, murmur(t.folded[bounds[i-1]:bounds[i]]))
	}
	for i := range len(keys) - 1 {
		keys = append(keys, Pair(keys[i], keys[i+1]))
	}
	t.keys = keys
	return keys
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
	if cap(data) >= 4 {
		tail = binary.LittleEndian.Uint32(data[:4]) & (1<<(8*len(data)) - 1)
	} else {
		for i, b := range data {
			tail |= uint32(b) << (8 * i)
		}
	}
	h ^= scramble(tail) ^ n
	h = (h ^ h>>16) * 0x85ebca6b
	h = (h ^ h>>13) * 0xc2b2ae35
	return h ^ h>>16
}
